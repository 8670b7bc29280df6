"""The BUILD corpus (Kalamkar et al., LREC 2022), or any Label Studio export like it, as Docs."""

import hashlib
import json
from collections.abc import Sequence
from itertools import pairwise
from pathlib import Path
from typing import Any

import spacy
from spacy.tokens import Doc

from ..errors import InputError
from ..pipeline.annotations import SENTENCES_KEY, annotated_doc
from ..reading.text import read_text
from ..segments import Segment


def read_build(path: Path) -> list[Doc]:
    """One Doc for each document that has a labelled sentence."""
    text = read_text(path)
    try:
        labelled = [
            (task.get("id"), task["data"]["text"], _sentences(task)) for task in json.loads(text)
        ]
    except (ValueError, LookupError, TypeError, AttributeError) as error:
        cause = f"no field {error}" if isinstance(error, KeyError) else error
        raise InputError(f"{path} is not a Label Studio JSON export like BUILD: {cause}") from None
    nlp = spacy.blank("en")
    docs = []
    for identifier, text, sentences in labelled:
        if sentences:
            docs.append(annotated_doc(nlp, text, sentences))
            docs[-1].user_data["id"] = identifier
    if not docs:
        raise InputError(
            f"{path} has no labelled sentences. In Label Studio, submit each corrected task, "
            f"then export as JSON."
        )
    return docs


def hold_out(docs: Sequence[Doc], share: float) -> tuple[list[Doc], list[Doc]]:
    """Split into training and held-out Docs by a hash of the text, which keeps copies together."""
    keys = [hashlib.sha256("".join(doc.text.split()).encode()).digest() for doc in docs]
    distinct = sorted(set(keys))
    held = set(distinct[: max(1, round(share * len(distinct)))])
    if len(held) == len(distinct):
        raise InputError("No document would be left to train on. Add some, or hold fewer out.")
    return (
        [doc for doc, key in zip(docs, keys, strict=True) if key not in held],
        [doc for doc, key in zip(docs, keys, strict=True) if key in held],
    )


def count_sentences(docs: Sequence[Doc]) -> int:
    return sum(len(doc.spans[SENTENCES_KEY]) for doc in docs)


def _sentences(task: dict[str, Any]) -> list[Segment[str]]:
    """The first annotation set that was not skipped, in order and trimmed of white space."""
    text = task["data"]["text"]
    sentences = []
    submitted = [one for one in task.get("annotations", []) if not one.get("was_cancelled")]
    for result in submitted[0]["result"] if submitted else []:
        if result.get("type", "labels") != "labels":
            continue
        start, end, labels = (result["value"][key] for key in ("start", "end", "labels"))
        marked = text[start:end]
        stated = result["value"].get("text", marked)
        if not 0 <= start <= end <= len(text) or stated.split() != marked.split():
            raise ValueError(f"offsets {start}-{end} of document {task.get('id')} miss their text")
        if len(labels) != 1:
            raise ValueError(f"document {task.get('id')} has {len(labels)} labels at {start}")
        if marked.strip():
            start = end - len(marked.lstrip())
            sentences.append(Segment(start, start + len(marked.strip()), labels[0]))
    sentences.sort()
    for before, after in pairwise(sentences):
        if after.start < before.end:
            raise ValueError(f"two labels of document {task.get('id')} overlap at {after.start}")
    return sentences
