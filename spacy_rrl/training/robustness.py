"""What each kind of noise in real input costs a pipeline, on labelled judgments."""

import random
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from spacy.language import Language
from spacy.tokens import Doc
from spacy.training import Example

from ..metrics import Tally
from ..pipeline.loading import last_role_pipe
from ..segments import Segment
from . import noise
from .corpus import gold_sentence_corpus
from .layouts import lay_out
from .lessons import Lesson, doc_of, lesson_of

# The gold and the predicted role of each sentence that has a gold one, by its origin.
Outcomes = dict[object, tuple[str, str]]


class Cost(NamedTuple):
    """Weighted F1 on the same sentences, before and after."""

    kind: str
    clean: float
    noisy: float


def costs(nlp: Language, corpus: Path) -> Iterator[Cost]:
    examples = list(gold_sentence_corpus(corpus)(nlp))
    lessons = [
        [sentence._replace(origin=(number, index)) for index, sentence in enumerate(lesson)]
        for number, lesson in enumerate(filter(None, map(lesson_of, examples)))
    ]
    clean = _outcomes(nlp, lessons)
    references = [example.reference for example in examples]
    layout = {"paragraph_break": "\n\n", "line_break": "\n"}
    wrapped = [lay_out(doc, **layout, width=70, curly_quotes=False) for doc in references]
    raw = _from_raw_text(nlp, references)
    yield Cost("our splitter's sentences", _weighted_f(clean, clean), raw)
    yield Cost("raw text, wrapped at 70 columns", raw, _from_raw_text(nlp, wrapped))
    rng = random.Random(0)
    for kind, edited in {
        "curly quotes": [noise.with_curly_quotes(lesson) for lesson in lessons],
        "page furniture": [noise.with_furniture(lesson, rng) for lesson in lessons],
        "no preamble": [noise.without_preamble(lesson, rng) for lesson in lessons],
        "all as separate opinions": [noise.as_separate_opinions(lessons, rng)],
        "all as one opinion": [noise.as_one_opinion(lessons, rng)],
    }.items():
        noisy = _outcomes(nlp, edited)
        yield Cost(kind, _weighted_f(clean, noisy), _weighted_f(noisy, noisy))


def _from_raw_text(nlp: Language, references: Sequence[Doc]) -> float:
    return nlp.evaluate(Example(nlp.make_doc(doc.text), doc) for doc in references)["cats_score"]


def _outcomes(nlp: Language, lessons: Sequence[Lesson]) -> Outcomes:
    outcomes, key = {}, last_role_pipe(nlp).sentences_key
    for lesson in lessons:
        doc = nlp(doc_of([sentence.text for sentence in lesson]))
        for sentence, span in zip(lesson, doc.spans[key], strict=True):
            if sentence.origin and sentence.role:
                outcomes[sentence.origin] = sentence.role, span.label_
    return outcomes


def _weighted_f(outcomes: Outcomes, among: Outcomes) -> float:
    tally = Tally()
    for origin in among:
        gold, predicted = ([Segment(0, 1, role)] for role in outcomes[origin])
        tally.add(predicted=predicted, gold=gold)
    return tally.weighted_f
