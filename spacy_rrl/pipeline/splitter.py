"""The sentence splitter for judgments."""

import re
from collections.abc import Callable, Iterable, Sequence
from typing import Any

import numpy
from spacy.language import Language
from spacy.tokens import Doc
from spacy.training import Example
from spacy.vocab import Vocab
from thinc.api import Model

from ..layers.boundary_features import find_candidates
from ..layers.sentences import Indices, sentence_offsets, start_sentences
from .trained import TrainedPipe

PARAGRAPH_NUMBER = re.compile(r"\s*[(\[]?\d[\d.]*[)\]]?\.?\s*")
PARAGRAPH_NUMBER_TOKENS = 5

DEFAULT_CONFIG = {
    "threshold": 0.4,
    "model": {"@architectures": "spacy-rrl.BoundaryClassifier.v1"},
    "scorer": {"@scorers": "spacy-rrl.sentence_scorer.v1"},
}


class Splitter(TrainedPipe):
    """Decides `is_sent_start` for every token on which it is not set yet."""

    def __init__(
        self, vocab: Vocab, model: Model, name: str, *, threshold: float, scorer: Callable | None
    ) -> None:
        super().__init__(vocab, model, name, scorer=scorer)
        self.threshold = threshold

    def predict(self, docs: Iterable[Doc]) -> list[Indices]:
        """The tokens that start a sentence, in each Doc."""
        self._require_training()
        return [self._starts(doc) for doc in docs]

    def set_annotations(self, docs: Iterable[Doc], starts: Sequence[Indices]) -> None:
        for doc, tokens in zip(docs, starts, strict=True):
            # A parse tree fixes the sentences.
            if not doc.has_annotation("DEP"):
                start_sentences(doc, tokens)

    def initialize(
        self, get_examples: Callable[[], Iterable[Example]], *, nlp: Language | None = None
    ) -> None:
        self.model.initialize()
        self.cfg["trained"] = False

    def _starts(self, doc: Doc) -> Indices:
        given = doc.to_array("SENT_START")
        if given.all():
            return numpy.flatnonzero(given == 1)
        tokens, features = find_candidates(doc)
        if len(tokens):
            ops = self.model.ops
            probabilities = ops.to_numpy(ops.sigmoid(self.model.predict(features)))
            tokens = tokens[probabilities[:, 0] > self.threshold]
        return _join_paragraph_numbers(doc, tokens)

    def _backpropagate(self, examples: list[Example]) -> float | None:
        features, truths = [], []
        for example in examples:
            candidates = find_candidates(example.predicted)
            if len(candidates.tokens) and example.reference.has_annotation("SENT_START"):
                gold = [start for start, _ in sentence_offsets(example.reference)]
                offsets = example.predicted.to_array("IDX")[candidates.tokens]
                features.append(candidates.features)
                truths.append(numpy.isin(offsets.astype("int64"), gold))
        if not features:
            return None
        ops: Any = self.model.ops
        log_odds, backprop = self.model.begin_update(numpy.concatenate(features))
        errors = ops.sigmoid(log_odds) - ops.asarray2f(numpy.concatenate(truths)[:, None])
        backprop(errors / len(errors))
        return float((errors**2).mean())


@Language.factory(
    "rrl_splitter",
    assigns=["token.is_sent_start"],
    default_config=DEFAULT_CONFIG,
    default_score_weights={"sents_f": 1.0, "sents_p": 0.0, "sents_r": 0.0},
)
def make_splitter(
    nlp: Language, name: str, model: Model, threshold: float, scorer: Callable | None
) -> Splitter:
    return Splitter(nlp.vocab, model, name, threshold=threshold, scorer=scorer)


def _join_paragraph_numbers(doc: Doc, starts: Indices) -> Indices:
    """A number alone belongs to the sentence after it. BUILD is too inconsistent to teach that."""
    previous = numpy.concatenate([[0], starts])[:-1]
    keep = starts - previous > PARAGRAPH_NUMBER_TOKENS
    for index in numpy.flatnonzero(~keep):
        keep[index] = not PARAGRAPH_NUMBER.fullmatch(doc[previous[index] : starts[index]].text)
    return starts[keep]
