"""Records to a file, in any of the formats."""

import json
import os
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any, BinaryIO

lazy from spacy.tokens import Doc

from ..errors import InputError
from .brief import WORDS, brief
from .files import check_not_an_input, open_output
from .passages import MAX_CHARS, passages
from .records import Record, Roles, only
from .spreadsheet import rows
from .tools import doc_bin, label_studio_task, opennyai_task
from .view import page
lazy from .parquet import write_parquet

# A suffix's first format is its default. JSON has none, as neither tool is the obvious one.
SUFFIXES = {
    "jsonl": ".jsonl",
    "passages": ".jsonl",
    "parquet": ".parquet",
    "csv": ".csv",
    "docbin": ".spacy",
    "label-studio": ".json",
    "opennyai": ".json",
    "brief": ".md",
    "html": ".html",
}


def write(
    records: Iterable[Record | Doc] | Record | Doc,
    path: str | os.PathLike[str],
    format: str | None = None,
    *,
    roles: Roles = None,
    max_chars: int = MAX_CHARS,
    words: int = WORDS,
) -> None:
    """The file appears whole or not at all, and never replaces a record's source."""
    path = Path(path)
    format = choose_format(format, path)
    many: Any = [records] if isinstance(records, dict) or hasattr(records, "spans") else records
    roles = roles if roles is None or isinstance(roles, str) else list(roles)

    def checked() -> Iterator[Record]:
        for labelled in many:
            record = only(labelled, roles)
            check_not_an_input(path, [record["source"]])
            yield record

    with open_output(path) as file:
        dump(checked(), file, format, max_chars=max_chars, words=words)


def choose_format(name: str | None, path: Path | None) -> str:
    suffix = path.suffix.lower() if path else None
    if name is None:
        if suffix == ".json":
            raise InputError("A .json file needs its format: label-studio or opennyai.")
        for format, own in SUFFIXES.items():
            if own == suffix:
                return format
        raise InputError(
            f"An output's name ends in {', '.join(dict.fromkeys(SUFFIXES.values()))}; got {path}."
        )
    format = name.lower().replace("_", "-")
    if format not in SUFFIXES:
        raise InputError(f"There is no format '{name}'. The formats are {', '.join(SUFFIXES)}.")
    if suffix not in (None, SUFFIXES[format]):
        raise InputError(f"A file of format {format} ends in {SUFFIXES[format]}; got {path}.")
    return format


def dump(
    records: Iterable[Record], file: BinaryIO, format: str, *, max_chars: int, words: int
) -> None:
    labelled = (record for record in records if record["status"] == "ok")
    if format == "docbin":
        file.write(doc_bin(labelled))
        return
    if format == "parquet":
        write_parquet(records, file)
        return
    texts = {
        "jsonl": lambda: _json_lines(records),
        "passages": lambda: _json_lines(p for one in labelled for p in passages(one, max_chars)),
        "csv": lambda: rows(records),
        "label-studio": lambda: _json_list(map(label_studio_task, labelled)),
        "opennyai": lambda: _json_list(map(opennyai_task, labelled)),
        "brief": lambda: (f"{brief(record, words)}\n" for record in records),
        "html": lambda: page(records),
    }
    # A file's name need not be valid Unicode.
    file.writelines(text.encode(errors="replace") for text in texts[format]())


def _json_lines(values: Iterable[Any]) -> Iterator[str]:
    return (f"{json.dumps(value)}\n" for value in values)


def _json_list(values: Iterable[Any]) -> Iterator[str]:
    yield "["
    for index, value in enumerate(values):
        yield f"{',' if index else ''}\n{json.dumps(value)}"
    yield "\n]\n"
