"""A judgment as its sentences' texts and roles alone, which is cheap to store and to edit."""

import json
from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

import numpy
from spacy.tokens import Doc, Span, SpanGroup
from spacy.training import Example
from spacy.vocab import Vocab

from ..layers.sentences import sentence_offsets, sentence_texts, start_sentences
from ..metrics import covering_labels
from ..pipeline.annotations import DRAWS, SEGMENTS_KEY, SENTENCES_KEY, role_stretches
from ..segments import labels_of, longest_runs


class Sentence(NamedTuple):
    text: str
    # Its gold role, or its role in each of the labellings drawn from a teacher.
    roles: tuple[str | None, ...]
    # Tells which sentence it was, after any edit.
    origin: object = None

    @property
    def role(self) -> str | None:
        return Counter(self.roles).most_common(1)[0][0]


Lesson = list[Sentence]


def lesson_of(example: Example) -> Lesson:
    """The predicted Doc's sentences, each with the gold role that covers most of it."""
    doc = example.predicted
    gold = role_stretches(example.reference, spans_key=SEGMENTS_KEY, sentences_key=SENTENCES_KEY)
    roles = covering_labels(sentence_offsets(doc), gold)
    return [Sentence(text, (role,)) for text, role in zip(sentence_texts(doc), roles, strict=True)]


def doc_of(texts: Sequence[str]) -> Doc:
    """Its tokens are cut at spaces, as our encoders read only each sentence's text. It has a
    vocabulary of its own, so that the pipeline's does not grow."""
    words = [text.split() for text in texts]
    doc = Doc(Vocab(), words=[word for sentence in words for word in sentence])
    start_sentences(doc, numpy.cumsum([len(sentence) for sentence in words[:-1]], dtype="int64"))
    return doc


def example_of(lesson: Lesson) -> Example:
    doc = doc_of([sentence.text for sentence in lesson])
    reference = doc.copy()
    spans = [
        Span(reference, span.start, span.end, sentence.role)
        for span, sentence in zip(reference.sents, lesson, strict=True)
        if sentence.role
    ]
    draws = {DRAWS: _draws(lesson)}
    reference.spans[SENTENCES_KEY] = SpanGroup(reference, spans=spans, attrs=draws)
    return Example(doc, reference)


def to_line(lesson: Lesson) -> bytes:
    texts = [sentence.text for sentence in lesson]
    draws = [longest_runs(draw) for draw in _draws(lesson)]
    return f"{json.dumps({'sentences': texts, 'draws': draws})}\n".encode()


def from_line(line: bytes) -> Lesson:
    saved = json.loads(line)
    roles = zip(*map(labels_of, saved["draws"]), strict=True)
    return [Sentence(*pair) for pair in zip(saved["sentences"], roles, strict=True)]


def _draws(lesson: Lesson) -> list[tuple[str | None, ...]]:
    return list(zip(*(sentence.roles for sentence in lesson), strict=True))
