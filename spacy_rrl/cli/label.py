import json
import os
from collections.abc import Iterator
from pathlib import Path
from typing import Annotated

import typer

from ..export.records import Record, label_file
from ..export.terminal import render
from .shared import GpuId, load_pipeline, messages, open_output


def label(
    inputs: Annotated[list[str], typer.Argument(help="Judgments, as plain text files.")],
    output: Annotated[
        Path | None,
        typer.Option("--output", "-o", help="Write one record a judgment to this .jsonl file."),
    ] = None,
    model: Annotated[
        str, typer.Option("--model", "-m", help="An installed pipeline, or its folder.")
    ] = "en_rrl_legal",
    color: Annotated[
        bool | None, typer.Option(help="By default, colour is used on a terminal only.")
    ] = None,
    gpu_id: GpuId = -1,
) -> None:
    """Show each judgment's passages and their roles, or write them to a file."""
    failed = []

    def records() -> Iterator[Record]:
        nlp, roles = load_pipeline(model, gpu_id)
        for source in inputs:
            record = label_file(nlp, source, roles.spans_key, roles.sentences_key)
            if record["status"] != "ok":
                failed.append(source)
                messages.fail(record["message"])
            yield record

    if output is None:
        if color is None and os.environ.get("NO_COLOR"):
            color = False
        for record in records():
            if record["status"] == "ok":
                typer.echo(render(record), color=color)
    else:
        with open_output(output, suffix=".jsonl", inputs=map(Path, inputs)) as file:
            for record in records():
                file.write(f"{json.dumps(record)}\n".encode())
        report = messages.warn if failed else messages.good
        report(f"Labelled {len(inputs) - len(failed)} of {len(inputs)}; records are in {output}")
    if failed:
        raise typer.Exit(1)
