from itertools import chain
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Annotated

import typer
from wasabi import table

from ..export.files import check_not_an_input
from .shared import (
    CorpusFile,
    GpuId,
    ModelName,
    check_plot_format,
    load_pipeline,
    messages,
    use_gpu,
)
lazy from ..batch.tasks import find_model
lazy from ..benchmark import report
lazy from ..benchmark.parts import time_parts
lazy from ..benchmark.suite import Suite


def benchmark(
    model: ModelName,
    corpus: CorpusFile,
    also: Annotated[list[str] | None, typer.Option(help="Another pipeline. Repeatable.")] = None,
    inputs: Annotated[
        list[Path] | None,
        typer.Option("--input", exists=True, help="A file or folder for `label`. Repeatable."),
    ] = None,
    papers: Annotated[bool, typer.Option(help="Download and time the papers' models.")] = False,
    plot: Annotated[Path | None, typer.Option(help="Draw accuracy against speed here.")] = None,
    gpu_id: GpuId = -1,
) -> None:
    """Time pipelines on the corpus's raw text, and on any other inputs. Use an idle machine."""
    models = [model, *(also or [])]
    for name in models:
        find_model(name)
    if plot:
        check_plot_format(plot)
        check_not_an_input(plot, [corpus, *(inputs or [])])
    use_gpu(gpu_id)
    timings = []
    with TemporaryDirectory() as scratch:
        suite = Suite(corpus, inputs or [], gpu_id, Path(scratch))
        ours = chain.from_iterable(map(suite.pipeline, models))
        for timing in chain(suite.papers() if papers else [], ours, suite.reading()):
            messages.good(f"{timing.system}, {timing.work}: {timing.seconds:.1f} seconds")
            timings.append(timing)
    typer.echo(table(report.rows(timings), report.HEADER, divider=True))
    for line in time_parts(load_pipeline(model, gpu_id)[0], suite.texts):
        typer.echo(line)
    if plot:
        report.plot(timings, plot)
