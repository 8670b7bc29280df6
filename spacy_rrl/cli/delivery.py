"""Where the results of `label` and `export` go, and what is said of them."""

import os
import sys
from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import closing
from functools import partial
from pathlib import Path

import typer

from ..errors import InputError
from ..export import writing
from ..export.brief import WORDS
from ..export.files import check_not_an_input
from ..export.passages import MAX_CHARS
from ..export.records import Record, message_of
from ..export.terminal import printable, render
from ..reading.stores import URL
from .shared import messages
lazy from ..batch.job import Job
lazy from ..batch.outputs import OneFile, Output, Shards
lazy from ..progress import progress_bar

SHARD_MB = 128
SHARD_FORMATS = ("jsonl", "parquet")


class Delivery:
    """Every mistake in the options is found before any work is done.

    Only with `shard_mb` can the output be a folder.
    """

    def __init__(
        self,
        inputs: list[str],
        output: str | None,
        format: str | None,
        max_chars: int | None,
        words: int | None,
        color: bool | None,
        shard_mb: float | None = None,
    ) -> None:
        if output == "-":
            output, format = None, format or "jsonl"
        if output and URL.match(output):
            raise InputError("An output must be on this machine. Upload it when it is finished.")
        self._output = path = Path(output) if output else None
        self._shard_mb = None
        if output and path and shard_mb and (output.endswith(("/", os.sep)) or not path.suffix):
            _check_apart(path, inputs)
            self._shard_mb, self._format = shard_mb, _shard_format(format)
        else:
            if path:
                check_not_an_input(path, inputs)
            self._format = writing.choose_format(format, path) if format or path else ""
        for option, value, own in (("max-chars", max_chars, "passages"), ("words", words, "brief")):
            if value and self._format != own:
                raise InputError(f"--{option} needs --format {own}.")
        self._sizes = {"max_chars": max_chars or MAX_CHARS, "words": words or WORDS}
        self._color = False if color is None and os.environ.get("NO_COLOR") else color

    def carry_out(self, job: Job, *, retry: bool) -> None:
        if self._output is None:
            with closing(job.records()) as records:
                self.send(records)
            return
        output: Output = OneFile(self._output, partial(self._write, self._output))
        if self._shard_mb:
            output = Shards(self._output, self._format, self._shard_mb * 1e6)
        try:
            tally = job.write(output, _tell, retry=retry)
        except BaseException:
            if output.ledger_path.is_file():
                messages.info(f"What was done of {self._output} is kept, for the next run.")
            raise
        self._summarize(tally)

    def send(self, records: Iterable[Record]) -> None:
        tally: Counter[tuple[str, bool]] = Counter()

        def told(records: Iterable[Record]) -> Iterator[Record]:
            for record in records:
                message = message_of(record)
                tally[record["status"], bool(message)] += 1
                _tell(record["status"], message)
                yield record

        if self._output:
            self._write(self._output, told(records))
        elif self._format:
            writing.dump(told(records), sys.stdout.buffer, self._format, **self._sizes)
            sys.stdout.flush()
        else:
            for record in told(records):
                if record["status"] == "ok":
                    typer.echo(render(record), color=self._color)
        self._summarize(tally)

    def _write(self, path: Path, records: Iterable[Record]) -> None:
        counted = progress_bar(records, desc="Writing", unit=" judgments", quiet_for=15)
        writing.write(counted, path, self._format, roles=None, **self._sizes)

    def _summarize(self, tally: Counter[tuple[str, bool]]) -> None:
        total, in_part = tally.total(), tally["ok", True]
        labelled = tally["ok", False] + in_part
        faults = [
            f"{count} {status}" for (status, _), count in tally.most_common() if status != "ok"
        ]
        faults += [f"{in_part} read only in part"] * bool(in_part)
        summary = f"Labelled {labelled} of {total}" + f" ({', '.join(faults)})" * bool(faults)
        if self._output or total > 1:
            report = messages.warn if faults else messages.good
            report(summary + f"; results are in {self._output}" * bool(self._output))
        if labelled < total:
            raise typer.Exit(1)


def _tell(status: str, message: str | None) -> None:
    if message and status == "ok":
        messages.warn(printable(message))
    elif message:
        messages.fail(printable(message))


def _shard_format(name: str | None) -> str:
    format = writing.choose_format(name or "jsonl", None)
    if format not in SHARD_FORMATS:
        raise InputError(
            f"A folder's shards are {' or '.join(SHARD_FORMATS)}. For {format}, name a file that "
            f"ends in {writing.SUFFIXES[format]}."
        )
    return format


def _check_apart(folder: Path, inputs: list[str]) -> None:
    """Or the job would read its own shards."""
    for given in inputs:
        one, other = folder.resolve(), Path(given).resolve()
        if other.exists() and (one.is_relative_to(other) or other.is_relative_to(one)):
            raise InputError(f"{folder} overlaps the input {given}. Choose an output outside it.")
