"""Reading role annotations off a Doc, by character offset, whatever its tokens and sentences."""

from collections.abc import Iterable

from spacy.tokens import Doc, Span

from ..segments import Segment

SEGMENTS_KEY = "sc"
SENTENCES_KEY = "roles"


def role_stretches(doc: Doc, *, spans_key: str, sentences_key: str) -> list[Segment[str]]:
    """The Doc's labelled sentences or, if it has only those, its segments; in order."""
    spans: Iterable[Span] = doc.spans.get(sentences_key) or doc.spans.get(spans_key) or []
    stretches = []
    for span in spans:
        start, end = span.start, span.end
        while start < end and doc[start].is_space:
            start += 1
        while start < end and doc[end - 1].is_space:
            end -= 1
        if start < end:
            trimmed = doc[start:end]
            stretches.append(Segment(trimmed.start_char, trimmed.end_char, span.label_))
    return sorted(stretches)
