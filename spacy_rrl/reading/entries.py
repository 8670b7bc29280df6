"""JSON that holds judgments: lines of id and text, and opennyai's, BUILD's and our own records."""

import io
import json
import re
from collections.abc import Iterator
from typing import Any, NamedTuple

from .judgment import Refusal
from .text import decode

HALF_CHARACTERS = re.compile("[\ud800-\udfff]")
RECORD_FIELDS = ("page_starts", "set_aside", "unread_pages")


class Entry(NamedTuple):
    """A JSON value, or why there is none, and its line or its place in a list."""

    place: int
    value: Any


def read_entries(file: io.BufferedReader, suffix: str) -> Iterator[Entry]:
    """JSON Lines are read one at a time, and are often named .json too."""
    head = file.peek(4096)
    encoding = json.detect_encoding(head)
    opening = head.decode(encoding, "ignore").lstrip()
    by_line = suffix in (".jsonl", ".ndjson") or re.match(r"\{.*(?:\}[ \r]*\n|\Z)", opening)
    if opening.startswith("[") or not by_line:
        yield from _document(decode(file.read()))
        return
    lines = io.TextIOWrapper(file, encoding, "surrogateescape")
    try:
        for place, line in enumerate(lines, 1):
            if line.strip():
                yield Entry(place, _line(line))
    finally:
        if not file.closed:
            lines.detach()


def id_of(value: Any) -> str | int | None:
    if not isinstance(value, dict):
        return None
    data = value.get("data")
    # Label Studio gives each task an id of its own, and keeps the user's in `data`.
    found = data.get("id", value.get("id")) if isinstance(data, dict) else value.get("id")
    # pandas writes whole numbers as 7.0 once a column has a gap.
    if isinstance(found, float) and found.is_integer():
        return int(found)
    return found if found is None or isinstance(found, int) else _whole(str(found))


def content_of(value: Any) -> dict[str, Any] | Refusal:
    """The text and, of one of our own records, what that text no longer shows."""
    if isinstance(value, Refusal):
        return value
    holder = (
        value["data"] if isinstance(value, dict) and isinstance(value.get("data"), dict) else value
    )
    text = holder.get("text") if isinstance(holder, dict) else None
    if not isinstance(text, str):
        found = f" It has: {', '.join(holder)}." if holder and isinstance(holder, dict) else ""
        return Refusal("unreadable", f'needs a string in "text", or in "text" under "data".{found}')
    is_ours = {"schema", *RECORD_FIELDS} <= value.keys() and value.get("status") == "ok"
    return {"text": _whole(text)} | {field: value[field] for field in RECORD_FIELDS if is_ours}


def _document(text: str) -> Iterator[Entry]:
    value = _parsed(text)
    if isinstance(value, Refusal):
        raise value
    for place, item in enumerate(value if isinstance(value, list) else [value], 1):
        yield Entry(place, item)


def _line(line: str) -> Any:
    if not line.isascii() and HALF_CHARACTERS.search(line):
        return Refusal("unreadable", "is not valid UTF-8. Save the file as UTF-8.")
    return _parsed(line.lstrip("\ufeff"))


def _parsed(text: str) -> Any:
    try:
        return json.loads(text, strict=False)
    except (ValueError, RecursionError) as error:
        return Refusal("unreadable", f"is not valid JSON. Mend it, or export it again: {error}.")


def _whole(text: str) -> str:
    """JSON can spell half of a character, which no tokenizer or file would take."""
    return HALF_CHARACTERS.sub("\N{REPLACEMENT CHARACTER}", text)
