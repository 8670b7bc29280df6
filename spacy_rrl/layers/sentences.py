"""A Doc's sentences as every layer counts them: trimmed of white space, and never empty."""

from typing import Any

import numpy
from numpy.typing import NDArray
from spacy.tokens import Doc

from ..errors import ComponentError

Indices = NDArray[numpy.int64]


def sentence_tokens(doc: Doc) -> Indices:
    """[n, 2]: the token at which each sentence starts, and the one after its last."""
    if not doc.has_annotation("SENT_START"):
        raise ComponentError(
            "The Doc has no sentence boundaries: the 'rrl_splitter' component is missing or "
            "disabled. Run it first, or set the boundaries yourself. In training, list it in "
            "training.annotating_components or use the reader spacy-rrl.GoldSentenceCorpus.v1."
        )
    sent_start, is_space = doc.to_array(["SENT_START", "IS_SPACE"]).reshape(-1, 2).T
    words = numpy.flatnonzero(is_space == 0)
    sentence = numpy.cumsum(sent_start == 1)[words]
    firsts = words[numpy.diff(sentence, prepend=-1) != 0]
    lasts = words[numpy.diff(sentence, append=-1) != 0]
    return numpy.stack([firsts, lasts + 1], axis=1)


def start_sentences(doc: Doc, tokens: Indices) -> None:
    """Start a sentence at these tokens and at no others, except where the Doc has decided."""
    if len(doc):
        wanted = numpy.full(len(doc), -1, dtype="int64")
        wanted[0] = wanted[tokens] = 1
        given = doc.to_array("SENT_START")
        merged: Any = numpy.where(given, given, wanted.view("uint64"))
        doc.from_array(["SENT_START"], merged)


def sentence_offsets(doc: Doc) -> list[tuple[int, int]]:
    """Each sentence's start and end, in characters."""
    first, stop = sentence_tokens(doc).T
    offset, length = doc.to_array(["IDX", "LENGTH"]).reshape(-1, 2).T
    return list(zip(offset[first].tolist(), (offset + length)[stop - 1].tolist(), strict=True))


def sentence_texts(doc: Doc) -> list[str]:
    """Each sentence with single spaces, so that line breaks and indents cannot change its role."""
    text = doc.text
    return [" ".join(text[start:end].split()) for start, end in sentence_offsets(doc)]
