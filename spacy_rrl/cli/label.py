import os
import sys
from collections import Counter
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Annotated

import typer

from ..errors import InputError
from ..export import labelling, writing
from ..export.brief import WORDS
from ..export.files import check_not_an_input
from ..export.passages import MAX_CHARS
from ..export.records import Record, load, only
from ..export.terminal import printable, render
from ..progress import progress_bar
from .shared import GpuId, messages, use_gpu

Output = Annotated[
    Path | None,
    typer.Option(
        "--output", "-o", help="Write to this .jsonl, .csv, .spacy, .json, .md or .html file."
    ),
]
Format = Annotated[
    str | None,
    typer.Option(
        "--format", "-f", help=f"{', '.join(writing.SUFFIXES)}. By default, the output's suffix."
    ),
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


def label(
    inputs: Annotated[
        list[str],
        typer.Argument(help="PDF, HTML, DOCX, text or JSON files; folders; or - for stdin."),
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
    ] = labelling.DEFAULT_MODEL,
    color: Color = None,
    gpu_id: GpuId = -1,
) -> None:
    """Show each judgment's passages and their roles, or write them to a file."""
    delivery = _Delivery(inputs, output, format, max_chars, words, color)
    use_gpu(gpu_id)
    delivery.send(
        labelling.label(inputs, model, roles=role, as_given=as_given, any_language=any_language)
    )


def export(
    inputs: Annotated[list[str], typer.Argument(help="Records that `label` wrote, as .jsonl.")],
    output: Output = None,
    format: Format = None,
    role: RoleNames = None,
    max_chars: MaxChars = None,
    words: Words = None,
    color: Color = None,
) -> None:
    """Turn saved records into another format, without labelling again."""
    delivery = _Delivery(inputs, output, format, max_chars, words, color)
    delivery.send(only(record, role) for path in inputs for record in load(path))


class _Delivery:
    """Where results go. Every mistake in the options is found before any work is done."""

    def __init__(
        self,
        inputs: list[str],
        output: Path | None,
        format: str | None,
        max_chars: int | None,
        words: int | None,
        color: bool | None,
    ) -> None:
        if output == Path("-"):
            output, format = None, format or "jsonl"
        if output:
            check_not_an_input(output, inputs)
        self._output = output
        self._format = writing.choose_format(format, output) if format or output else None
        for option, value, own in (("max-chars", max_chars, "passages"), ("words", words, "brief")):
            if value and self._format != own:
                raise InputError(f"--{option} needs --format {own}.")
        self._sizes = {"max_chars": max_chars or MAX_CHARS, "words": words or WORDS}
        self._color = False if color is None and os.environ.get("NO_COLOR") else color
        self._statuses: Counter[str] = Counter()
        self._partly_read = 0

    def send(self, records: Iterable[Record]) -> None:
        records = self._reported(records)
        if self._output:
            counted = progress_bar(records, unit=" judgments", quiet_for=15)
            writing.write(counted, self._output, self._format, roles=None, **self._sizes)
        elif self._format:
            sys.stdout.buffer.writelines(writing.encode(records, self._format, **self._sizes))
            sys.stdout.flush()
        else:
            for record in records:
                if record["status"] == "ok":
                    typer.echo(render(record), color=self._color)
        self._summarize()

    def _reported(self, records: Iterable[Record]) -> Iterator[Record]:
        for record in records:
            self._statuses[record["status"]] += 1
            if "message" in record:
                messages.fail(printable(record["message"]))
            if "warning" in record:
                self._partly_read += 1
                messages.warn(printable(record["warning"]))
            yield record

    def _summarize(self) -> None:
        total, labelled = self._statuses.total(), self._statuses.pop("ok", 0)
        faults = [f"{count} {status}" for status, count in self._statuses.most_common()]
        faults += [f"{self._partly_read} read only in part"] * bool(self._partly_read)
        summary = f"Labelled {labelled} of {total}" + f" ({', '.join(faults)})" * bool(faults)
        if self._output or total > 1:
            report = messages.warn if faults else messages.good
            report(summary + f"; results are in {self._output}" * bool(self._output))
        if labelled < total:
            raise typer.Exit(1)
