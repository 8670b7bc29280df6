"""One JSON record for each judgment. docs/command.md gives the schema."""

import re
from bisect import bisect_right
from pathlib import Path
from typing import TYPE_CHECKING, Any

from ..errors import InputError
from ..reading.text import read_judgment

if TYPE_CHECKING:
    from spacy.language import Language
    from spacy.tokens import SpanGroup

SCHEMA = 1

Record = dict[str, Any]


def label_file(nlp: "Language", source: str, spans_key: str, sentences_key: str) -> Record:
    """A file that cannot be labelled gets a record too, with the reason."""
    try:
        text = read_judgment(Path(source))
    except InputError as error:
        return _record(source, "unreadable", "", message=str(error))
    if not text.strip():
        return _record(source, "empty", text, message=f"{source} holds no text.")
    if len(text) > nlp.max_length:
        message = (
            f"{source} has {len(text):,} characters, and the limit is {nlp.max_length:,}. "
            f"Split it, or raise nlp.max_length in Python."
        )
        return _record(source, "too_long", text, message=message)
    doc = nlp(text)
    page_breaks = [match.start() for match in re.finditer("\f", text)]
    return _record(
        source,
        "ok",
        text,
        sentences=_entries(doc.spans[sentences_key], page_breaks),
        segments=_entries(doc.spans[spans_key], page_breaks),
    )


def _record(source: str, status: str, text: str, **fields: Any) -> Record:
    return {
        "schema": SCHEMA,
        "source": source,
        "status": status,
        "text": text,
        "sentences": [],
        "segments": [],
        **fields,
    }


def _entries(spans: "SpanGroup", page_breaks: list[int]) -> list[dict[str, Any]]:
    return [
        {
            "start": span.start_char,
            "end": span.end_char,
            "role": span.label_,
            "score": round(score, 4),
            "page": 1 + bisect_right(page_breaks, span.start_char),
        }
        for span, score in zip(spans, spans.attrs["scores"], strict=True)
    ]
