"""Records in the formats of other tools: Label Studio, opennyai and spaCy."""

from collections.abc import Iterable
from typing import Any

lazy import spacy
lazy from spacy.tokens import DocBin

from ..segments import Segment
from .records import Entry, Record, mean_score, text_of
lazy from ..pipeline.annotations import SEGMENTS_KEY, SENTENCES_KEY, annotated_doc


def opennyai_task(record: Record) -> dict[str, Any]:
    annotations = [
        {"id": f"{record['id']}_{index}", **_marked(record, sentence)}
        for index, sentence in enumerate(record["sentences"])
    ]
    return {"id": record["id"], "data": {"text": record["text"]}, "annotations": annotations}


def label_studio_task(record: Record) -> dict[str, Any]:
    """The names "label" and "text" are those in assets/label_studio.xml."""
    results = [
        {
            "id": f"s{index}",
            "from_name": "label",
            "to_name": "text",
            "type": "labels",
            "score": sentence["score"],
            "value": _marked(record, sentence),
        }
        for index, sentence in enumerate(record["sentences"])
    ]
    score = mean_score(record["sentences"]) if results else 0.0
    return {
        "data": {"text": record["text"], "id": record["id"], "source": record["source"]},
        "predictions": [{"model_version": "spacy-rrl", "score": score, "result": results}],
    }


def doc_bin(records: Iterable[Record]) -> bytes:
    nlp = spacy.blank("en", config={"nlp.tokenizer": {"@tokenizers": "spacy-rrl.Tokenizer.v1"}})
    groups = {SENTENCES_KEY: "sentences", SEGMENTS_KEY: "segments"}
    docs = DocBin(store_user_data=True)
    for record in records:
        stretches = (
            [Segment(entry["start"], entry["end"], entry["role"]) for entry in record[field]]
            for field in groups.values()
        )
        doc = annotated_doc(nlp, record["text"], *stretches)
        for key, field in groups.items():
            for name in ("score", "page", "paragraph"):
                doc.spans[key].attrs[f"{name}s"] = [entry[name] for entry in record[field]]
        for key in ("id", "source", "page_starts", "unread_pages", "set_aside"):
            # A file's name need not be valid Unicode.
            value = record[key]
            doc.user_data[key] = (
                value.encode(errors="replace").decode() if isinstance(value, str) else value
            )
        docs.add(doc)
    return docs.to_bytes()


def _marked(record: Record, sentence: Entry) -> dict[str, Any]:
    return {
        "start": sentence["start"],
        "end": sentence["end"],
        "text": text_of(record, sentence),
        "labels": [sentence["role"]],
    }
