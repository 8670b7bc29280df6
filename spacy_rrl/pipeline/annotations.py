"""Roles by character offset: read off a Doc, and made into one, whatever its tokens."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterable
from itertools import pairwise

import numpy
from spacy.language import Language
from spacy.tokens import Doc, Span

from ..layers.sentences import sentence_offsets, start_sentences
from ..metrics import covering_labels
from ..segments import Segment, merge_neighbours

SEGMENTS_KEY = "sc"
SENTENCES_KEY = "roles"
# In the `attrs` of a reference's sentences: several labellings to learn from, in place of its own.
DRAWS = "draws"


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


def sentence_roles(doc: Doc, *, spans_key: str, sentences_key: str) -> list[str | None]:
    stretches = role_stretches(doc, spans_key=spans_key, sentences_key=sentences_key)
    return covering_labels(sentence_offsets(doc), stretches)


def annotated_doc(
    nlp: Language,
    text: str,
    sentences: list[Segment[str]],
    segments: list[Segment[str]] | None = None,
) -> Doc:
    """Text between labelled sentences becomes a sentence with no role."""
    cuts = sorted({offset for start, end, _ in sentences for offset in (start, end)})
    doc = _tokenize(nlp, text, cuts)
    offsets, is_space = doc.to_array(["IDX", "IS_SPACE"]).astype("int64").T
    words = numpy.flatnonzero(is_space == 0)
    stretch = numpy.searchsorted(cuts, offsets[words], "right")
    start_sentences(doc, words[1:][numpy.diff(stretch) != 0])
    segments = merge_neighbours(sentences) if segments is None else segments
    for key, stretches in ((SENTENCES_KEY, sentences), (SEGMENTS_KEY, segments)):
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
