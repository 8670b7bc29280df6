from typing import Annotated, Any

import typer

from ..errors import InputError
from ..export.brief import WORDS
from ..export.labelling import DEFAULT_MODEL
from ..export.loading import load
from ..export.passages import MAX_CHARS
from ..export.records import only
from ..export.writing import SUFFIXES
from .delivery import SHARD_MB, Delivery
from .shared import GpuId
lazy from ..batch.job import Job
lazy from ..batch.tasks import Settings, Task, find_model

TIMEOUT = 120

Output = Annotated[
    str | None,
    typer.Option(
        "--output", "-o", help="Write to this .jsonl, .parquet, .csv, .spacy, .json, .md or .html."
    ),
]
Format = Annotated[
    str | None,
    typer.Option("--format", "-f", help=f"{', '.join(SUFFIXES)}. By default, the output's suffix."),
]
RoleNames = Annotated[
    list[str] | None,
    typer.Option("--role", "--roles", "-r", help="Keep only these roles: facts,RPC."),
]
MaxChars = Annotated[
    int | None, typer.Option(min=1, help=f"The size of passages. By default, {MAX_CHARS}.")
]
Words = Annotated[
    int | None, typer.Option(min=1, help=f"The length of a brief. By default, {WORDS}.")
]
Color = Annotated[bool | None, typer.Option(help="By default, colour is used on a terminal only.")]


def _for_collections(help: str, *names: str, **limits: Any) -> Any:
    return typer.Option(*names, help=help, rich_help_panel="Collections", **limits)


def label(
    inputs: Annotated[
        list[str],
        typer.Argument(help="PDF, HTML, DOCX, text or JSON; folders, tar or zip; URLs; or -."),
    ],
    output: Output = None,
    format: Format = None,
    role: RoleNames = None,
    max_chars: MaxChars = None,
    words: Words = None,
    as_given: Annotated[
        bool, typer.Option("--as-given", help="Label the text as it is, with no cleaning.")
    ] = False,
    any_language: Annotated[
        bool, typer.Option("--any-language", help="Label text that does not look like English.")
    ] = False,
    model: Annotated[
        str, typer.Option("--model", "-m", help="An installed pipeline, or its folder.")
    ] = DEFAULT_MODEL,
    color: Color = None,
    gpu_id: GpuId = -1,
    workers: Annotated[
        int | None, _for_collections("Processes. By default, one for each core.", min=1)
    ] = None,
    scheduler: Annotated[str | None, _for_collections("A Dask scheduler's address.")] = None,
    timeout: Annotated[
        float, _for_collections("Seconds to read a file. A long one gets more.", min=1, max=1e6)
    ] = TIMEOUT,
    retry: Annotated[
        bool, _for_collections("Try again what crashed or timed out.", "--retry")
    ] = False,
    shard_mb: Annotated[
        float, _for_collections("Megabytes of records, as JSON, in each shard.", min=0.001)
    ] = SHARD_MB,
) -> None:
    """Show each judgment's passages and their roles, or write them to a file or a folder/.

    If it is stopped, run it again: it goes on where it was.
    """
    if workers and scheduler:
        raise InputError("--workers is for this machine. A cluster runs one for each Dask thread.")
    delivery = Delivery(inputs, output, format, max_chars, words, color, shard_mb)
    found = find_model(model)
    settings = Settings(found.digest, tuple(sorted(role)) if role else None, as_given, any_language)
    job = Job(inputs, Task(settings, found.name, timeout, gpu_id), workers, scheduler)
    delivery.carry_out(job, retry=retry)


def export(
    inputs: Annotated[list[str], typer.Argument(help="Files or folders that `label` wrote.")],
    output: Output = None,
    format: Format = None,
    role: RoleNames = None,
    max_chars: MaxChars = None,
    words: Words = None,
    color: Color = None,
) -> None:
    """Turn saved records into another format, without labelling again."""
    delivery = Delivery(inputs, output, format, max_chars, words, color)
    delivery.send(only(record, role) for path in inputs for record in load(path))
