"""What the commands have in common: messages, the GPU and the pipeline."""

import sys
from pathlib import Path
from typing import Annotated, Any

import typer
from wasabi import Printer
lazy from spacy.cli._util import parse_config_overrides
lazy from spacy.language import Language

from ..errors import InputError
lazy from ..pipeline import loading
lazy from ..pipeline.loading import last_role_pipe, load_model
lazy from ..pipeline.role_pipe import RolePipe
lazy from ..progress import Bar

PLOT_FORMATS = (".png", ".svg", ".pdf")
TAKES_OVERRIDES = {"allow_extra_args": True, "ignore_unknown_options": True}

CorpusFile = Annotated[Path, typer.Argument(help="Labelled judgments, as a .spacy file.")]
ModelName = Annotated[str, typer.Argument(help="An installed pipeline, or its folder.")]
GpuId = Annotated[int, typer.Option("--gpu-id", "-g", help="A GPU's number, or -1 for the CPU.")]


class _Messages(Printer):
    """To standard error and unwrapped, so that results can be piped and paths copied."""

    def text(self, *args: Any, **kwargs: Any) -> None:
        # On a terminal, above any progress bar.
        write = Bar.write if sys.stderr.isatty() else print
        write(super().text(*args, **kwargs), file=sys.stderr)


messages = _Messages(no_print=True, line_max=sys.maxsize, pretty=sys.stderr.isatty())


def config_overrides(context: typer.Context) -> dict[str, Any]:
    """A command's unknown options, read as `spacy train` reads them."""
    return parse_config_overrides(context.args)


def check_plot_format(plot: Path) -> None:
    if plot.suffix.lower() not in PLOT_FORMATS:
        raise InputError(f"--plot must end in one of {', '.join(PLOT_FORMATS)}; got {plot}.")


def use_gpu(gpu_id: int) -> None:
    if gpu_id >= 0:
        loading.use_gpu(gpu_id)


def load_pipeline(name: str, gpu_id: int) -> tuple[Language, RolePipe]:
    """The pipeline, and its component that has the last word on roles."""
    use_gpu(gpu_id)
    nlp = load_model(name)
    return nlp, last_role_pipe(nlp)
