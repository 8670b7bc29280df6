"""Saved records: a file of them, or a folder of shards."""

import os
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from ..errors import InputError
from ..reading.entries import read_entries
from ..reading.judgment import Refusal
from ..reading.names import FINISHED, kind_of
from ..reading.sheet import form_feed_pages
from ..reading.streams import decompressed
from .records import SCHEMA, Record, likely_labels
lazy from .parquet import read_parquet

SHARD_PREFIX = "part-"
PROGRESS = ".progress"


def load(path: str | os.PathLike[str]) -> Iterator[Record]:
    """The records in a file or a folder that this or an earlier release wrote."""
    for file in _shards(Path(path)) if os.path.isdir(path) else [Path(path)]:
        for place, value in _values(file):
            if not isinstance(value, dict) or not {"schema", "segments"} <= value.keys():
                raise InputError(f"Line {place} of {file} is no record of `spacy-rrl label`.")
            if value["schema"] != SCHEMA:
                raise InputError(f"{file} has schema {value['schema']}. Upgrade spacy-rrl.")
            yield _completed(value)


def _shards(folder: Path) -> list[Path]:
    if (folder / PROGRESS).exists() and not (folder / FINISHED).exists():
        raise InputError(
            f"{folder} is not finished. Run its `spacy-rrl label` again, or name its shards."
        )
    shards = sorted(folder.glob(f"{SHARD_PREFIX}*"))
    if not shards:
        raise InputError(f"{folder} is a folder with no shards of `spacy-rrl label` in it.")
    return shards


def _values(path: Path) -> Iterator[tuple[int, Any]]:
    suffix, compression = kind_of(path.name)
    try:
        with path.open("rb") as file:
            if suffix == ".parquet":
                yield from enumerate(read_parquet(file), 1)
            else:
                yield from read_entries(decompressed(file, compression), ".jsonl")
    except Refusal as refusal:
        raise InputError(f"{path} {refusal}") from None
    # Each decompressor has errors of its own.
    except Exception as error:
        cause = getattr(error, "strerror", None) or str(error).rstrip(".")
        raise InputError(f"Cannot read {path}: {cause}.") from None


def _completed(record: Record) -> Record:
    """With the fields that were added to the schema after this record was written."""
    defaults = {
        "id": record["source"],
        "labels": likely_labels(segment["role"] for segment in record["segments"]),
        "page_starts": form_feed_pages(record["text"]),
        "unread_pages": [],
        "set_aside": [],
    }
    for entry in (*record["sentences"], *record["segments"]):
        entry.setdefault("paragraph", None)
    return record | {key: value for key, value in defaults.items() if key not in record}
