"""The BUILD corpus (Kalamkar et al., LREC 2022), or any Label Studio export like it, as Docs."""

import hashlib
import json
from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from itertools import pairwise
from pathlib import Path
from typing import Any

import numpy
import spacy
from spacy.language import Language
from spacy.tokens import Doc, Span

from ..errors import InputError
from ..layers.sentences import start_sentences
from ..pipeline.annotations import SEGMENTS_KEY, SENTENCES_KEY
from ..reading.text import read_text
from ..segments import Segment, merge_neighbours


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
            docs.append(_make_doc(nlp, text, sentences))
            docs[-1].user_data["id"] = identifier
    if not docs:
        raise InputError(f"{path} has no labelled sentences.")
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
    """The first annotation set, in order and trimmed of white space."""
    text = task["data"]["text"]
    sentences = []
    for result in task["annotations"][0]["result"] if task["annotations"] else []:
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


def _make_doc(nlp: Language, text: str, sentences: list[Segment[str]]) -> Doc:
    """Text between labelled sentences becomes a sentence with no role."""
    cuts = sorted({offset for start, end, _ in sentences for offset in (start, end)})
    doc = _tokenize(nlp, text, cuts)
    offsets, is_space = doc.to_array(["IDX", "IS_SPACE"]).astype("int64").T
    words = numpy.flatnonzero(is_space == 0)
    stretch = numpy.searchsorted(cuts, offsets[words], "right")
    start_sentences(doc, words[1:][numpy.diff(stretch) != 0])
    for key, stretches in ((SENTENCES_KEY, sentences), (SEGMENTS_KEY, merge_neighbours(sentences))):
        doc.spans[key] = [
            Span(doc, offsets.searchsorted(start), offsets.searchsorted(end), label)
            for start, end, label in stretches
        ]
    return doc


def _tokenize(nlp: Language, text: str, cuts: list[int]) -> Doc:
    """spaCy's tokens, split further wherever a cut falls inside one."""
    words, spaces = [], []
    for token in nlp.tokenizer(text):
        start, end = token.idx, token.idx + len(token)
        inside = cuts[bisect_right(cuts, start) : bisect_left(cuts, end)]
        words += [text[left:right] for left, right in pairwise([start, *inside, end])]
        spaces += [False] * len(inside) + [bool(token.whitespace_)]
    return Doc(nlp.vocab, words=words, spaces=spaces)
