"""Records as Parquet, one row each. They load back as they were."""

import json
from collections.abc import Iterable, Iterator
from itertools import islice
from typing import Any, BinaryIO

import pyarrow as arrow
from pyarrow import parquet

lazy from .records import Record

ROWS_A_GROUP = 256

_text, _number = arrow.string(), arrow.int32()
_spans = arrow.list_(
    arrow.struct(
        {"start": _number, "end": _number, "role": _text}
        | {"score": arrow.float64(), "page": _number, "paragraph": _text}
    )
)
COLUMNS = arrow.schema(
    {
        "schema": _number,
        "id": _text,
        "id_is_number": arrow.bool_(),
        "source": _text,
        "status": _text,
        "text": _text,
        "labels": arrow.list_(_text),
        "sentences": _spans,
        "segments": _spans,
        "page_starts": arrow.list_(_number),
        "unread_pages": arrow.list_(_number),
        "set_aside": arrow.list_(
            arrow.struct({"kind": _text, "text": _text, "page": _number, "at": _number})
        ),
        "message": _text,
        "warning": _text,
    }
)


def write_parquet(records: Iterable[Record], file: BinaryIO) -> None:
    rows = map(_row, records)
    with parquet.ParquetWriter(file, COLUMNS, compression="zstd") as writer:
        while group := list(islice(rows, ROWS_A_GROUP)):
            writer.write_table(arrow.Table.from_pylist(group, COLUMNS))


def read_parquet(file: BinaryIO) -> Iterator[dict[str, Any]]:
    for group in parquet.ParquetFile(file).iter_batches(ROWS_A_GROUP):
        for row in group.to_pylist():
            if row.pop("id_is_number", False):
                row["id"] = json.loads(row["id"])
            yield {key: value for key, value in row.items() if value is not None}


def _row(record: Record) -> dict[str, Any]:
    is_number = not isinstance(record["id"], str)
    row: dict[str, Any] = record | {"id_is_number": is_number}
    if is_number:
        row["id"] = json.dumps(record["id"])
    # A file's name need not be valid Unicode.
    names = row.keys() & {"id", "source", "message", "warning"}
    return row | {key: row[key].encode(errors="replace").decode() for key in names}
