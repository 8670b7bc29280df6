"""The `spacy-rrl` command. Commands import spaCy only when they run, so that --help is quick."""

import sys

import typer

from ..errors import RRLError
from . import benchmark, evaluate, experiment, label, project, teaching
from .shared import TAKES_OVERRIDES, messages

app = typer.Typer(
    help="Split court judgments into passages and name the role of each.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
)
app.command()(label.label)
app.command()(label.export)
app.command()(evaluate.evaluate)
app.command()(benchmark.benchmark)
app.command(context_settings=TAKES_OVERRIDES)(experiment.experiment)
app.command(context_settings=TAKES_OVERRIDES)(experiment.chunks)
app.command()(experiment.translate)
project.app.command()(teaching.calibrate)
project.app.command()(teaching.teach)
project.app.command()(teaching.robustness)
app.add_typer(project.app, name="project")


def main() -> None:
    # A console or pipe may not be able to show every character of a judgment.
    sys.stdout.reconfigure(errors="replace")  # type: ignore[union-attr]
    try:
        app(prog_name="spacy-rrl")
    except RRLError as error:
        messages.fail(str(error))
        sys.exit(1)
