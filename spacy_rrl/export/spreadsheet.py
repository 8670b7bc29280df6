"""CSV, with one row a sentence."""

import csv
import io
import re
from collections.abc import Iterable, Iterator
from typing import Any

from .records import Record, citation, message_of, sentences_by_segment, text_of

COLUMNS = [
    *("id", "source", "status", "message", "segment", "role", "score"),
    *("page", "paragraph", "citation", "start", "end", "text"),
]
# Spreadsheets skip white space before these, and take their full-width forms too.
FORMULA = re.compile(r"[\t\r\n]|[\s\x00-\x1f]*[=+\-@\uff1d\uff0b\uff0d\uff20]")
# Where the list separator is a semicolon or a tab, a spreadsheet starts a new cell after one.
INNER_FORMULA = re.compile(r"(?<=[;\t\r\n])(?=[ \"]*[=+\-@])")


def rows(records: Iterable[Record]) -> Iterator[str]:
    # Without the byte order mark, Excel reads the file in the machine's own code page.
    yield "\ufeff" + _line(COLUMNS)
    for record in records:
        shared = {**record, "message": message_of(record), "text": None}
        if record["status"] != "ok":
            yield _line(map(shared.get, COLUMNS))
        for number, (_, sentences) in enumerate(sentences_by_segment(record), 1):
            for sentence in sentences:
                own = {
                    "segment": number,
                    "citation": citation(record, sentence),
                    "text": text_of(record, sentence),
                }
                yield _line(map((shared | sentence | own).get, COLUMNS))


def _line(cells: Iterable[Any]) -> str:
    line = io.StringIO()
    csv.writer(line, quoting=csv.QUOTE_NONNUMERIC).writerow(map(_as_text, cells))
    return line.getvalue()


def _as_text(cell: Any) -> Any:
    if not isinstance(cell, str):
        return cell
    return "'" * bool(FORMULA.match(cell)) + INNER_FORMULA.sub("'", cell)
