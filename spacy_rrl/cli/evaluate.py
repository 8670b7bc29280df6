import json
from contextlib import nullcontext
from pathlib import Path
from typing import Annotated

import typer
from wasabi import table

from ..errors import InputError
from ..export.files import check_not_an_input, open_output
from .shared import CorpusFile, GpuId, ModelName, load_pipeline
lazy from ..training.evaluation import compare, reliability_rows, rows


def evaluate(
    model: ModelName,
    corpus: CorpusFile,
    output: Annotated[
        Path | None, typer.Option("--output", "-o", help="Also write the scores to a .json file.")
    ] = None,
    gpu_id: GpuId = -1,
) -> None:
    """Score a pipeline with gold sentences, as the papers do, and from raw text."""
    if output:
        check_not_an_input(output, [corpus])
        if output.suffix.lower() != ".json":
            raise InputError(f"--output must be a file whose name ends in .json; got {output}.")
    with open_output(output) if output else nullcontext() as file:
        nlp, roles = load_pipeline(model, gpu_id)
        scores = compare(nlp, corpus)
        if file:
            file.write(f"{json.dumps(scores, indent=2)}\n".encode())
    for title, cells in (("F1", rows(scores, roles.spans_key)), ("", reliability_rows(scores))):
        header = (title, "gold sentences", "raw text")
        typer.echo(table(cells, header, divider=True, aligns=("l", "r", "r")))
