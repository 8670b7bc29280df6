"""One JSON record for each judgment, from which every other result is made.

docs/formats.md gives the schema.
"""

from collections.abc import Iterable, Iterator, Sequence
from typing import Any

lazy from spacy.tokens import Doc, SpanGroup

from ..errors import ComponentError
from ..reading.judgment import Judgment
from ..reading.paragraphs import find_paragraphs
from ..reading.sheet import form_feed_pages
from ..roles import ROLES, find_roles

SCHEMA = 1

Record = dict[str, Any]
Entry = dict[str, Any]
Roles = str | Iterable[str] | None


def make_record(
    judgment: Judgment,
    sentences: SpanGroup | None = None,
    segments: SpanGroup | None = None,
    labels: Sequence[str] = (),
) -> Record:
    record: Record = {
        "schema": SCHEMA,
        "id": judgment.id,
        "source": judgment.source,
        "status": judgment.status,
        "text": judgment.text,
        "labels": list(labels),
        "sentences": _entries(sentences, judgment),
        "segments": _entries(segments, judgment),
        "page_starts": judgment.page_starts,
        "unread_pages": judgment.unread_pages,
        "set_aside": [entry._asdict() for entry in judgment.set_aside],
    }
    if judgment.message:
        record["warning" if judgment.status == "ok" else "message"] = judgment.message
    paragraphs = {sentence["start"]: sentence["paragraph"] for sentence in record["sentences"]}
    for segment in record["segments"]:
        segment["paragraph"] = paragraphs[segment["start"]]
    return record


def as_record(labelled: Record | Doc) -> Record:
    """A Doc that the pipeline has labelled serves wherever a record does."""
    if isinstance(labelled, dict):
        return labelled
    groups = getattr(labelled, "spans", {})
    if "roles" not in groups or "sc" not in groups:
        raise ComponentError(
            "This needs one record from spacy_rrl.label, or a Doc with doc.spans['roles'] and "
            f"doc.spans['sc']; got {type(labelled).__name__}."
        )
    text = labelled.text
    judgment = Judgment(
        id=labelled.user_data.get("id", ""),
        text=text,
        page_starts=labelled.user_data.get("page_starts") or form_feed_pages(text),
        paragraphs=find_paragraphs(text),
    )
    labels = likely_labels(span.label_ for span in groups["sc"])
    return make_record(judgment, groups["roles"], groups["sc"], labels)


def only(record: Record | Doc, roles: Roles) -> Record:
    """A copy with just the sentences and segments of these roles; None keeps them all."""
    record = as_record(record)
    if roles is None or record["status"] != "ok":
        return record
    wanted = find_roles(roles, record["labels"])
    return record | {
        key: [entry for entry in record[key] if entry["role"] in wanted]
        for key in ("sentences", "segments")
    }


def message_of(record: Record) -> str | None:
    """Why it has no labels, or which of its pages were not read."""
    return record.get("message", record.get("warning"))


def text_of(record: Record, entry: Entry) -> str:
    return record["text"][entry["start"] : entry["end"]]


def sentences_by_segment(record: Record) -> Iterator[tuple[Entry, list[Entry]]]:
    sentences, first = record["sentences"], 0
    for segment in record["segments"]:
        stop = first
        while stop < len(sentences) and sentences[stop]["end"] <= segment["end"]:
            stop += 1
        yield segment, sentences[first:stop]
        first = stop


def mean_score(sentences: Sequence[Entry]) -> float | None:
    """How sure the role is. A segment's own score also asks whether both its ends are right."""
    scores = [sentence["score"] for sentence in sentences]
    return None if None in scores else round(sum(scores) / len(scores), 4)


def citation(record: Record, entry: Entry) -> str:
    """Text with no page breaks has no page to cite, unless there is nothing better."""
    paragraph = [f"para {entry['paragraph']}"] if entry["paragraph"] else []
    page = [f"p. {entry['page']}"] if len(record["page_starts"]) > 1 or not paragraph else []
    return ", ".join(paragraph + page)


def _entries(spans: SpanGroup | None, judgment: Judgment) -> list[Entry]:
    if spans is None:
        return []
    return [
        {
            "start": span.start_char,
            "end": span.end_char,
            "role": span.label_,
            "score": None if score is None else round(score, 4),
            "page": judgment.page_at(span.start_char),
            # By its middle, as a sentence can end with the next paragraph's number.
            "paragraph": judgment.paragraph_at((span.start_char + span.end_char) // 2),
        }
        for span, score in zip(spans, spans.attrs.get("scores", [None] * len(spans)), strict=True)
    ]


def likely_labels(roles: Iterable[str]) -> list[str]:
    found = set(roles)
    return sorted(ROLES if found <= ROLES.keys() else found)
