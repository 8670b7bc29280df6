"""The segmenter: a semi-Markov CRF that finds passages and their roles together."""

from collections.abc import Callable
from typing import Any

import torch
from spacy.language import Language
from spacy.vocab import Vocab
from thinc.api import Model
from torch import Tensor

from ..segments import labels_of, merge_neighbours
from ..semicrf import Posterior, SpanScores, best_path, log_partition, path_score
from .role_pipe import (
    SCORE_WEIGHTS,
    SENTENCE_VECTORS,
    SHARED_CONFIG,
    Labelling,
    Prediction,
    RolePipe,
    Scores,
    sentence_loss,
)

DEFAULT_MODEL = {
    "@architectures": "spacy-rrl.RoleSegmenter.v1",
    "sentence_vectors": SENTENCE_VECTORS,
    "span_scorer": {"@misc": "spacy-rrl.additive_span_scorer.v1"},
}


class Segmenter(RolePipe):
    def __init__(
        self, vocab: Vocab, model: Model, name: str, sentence_loss_weight: float, **settings: Any
    ) -> None:
        super().__init__(vocab, model, name, **settings)
        self.sentence_loss_weight = sentence_loss_weight

    def decode(self, scores: Scores, temperature: float) -> Prediction:
        span_scores = SpanScores(*scores[1:])
        posterior = Posterior(span_scores.tempered(temperature))
        segments = merge_neighbours(best_path(span_scores))
        labels = torch.tensor(labels_of(segments))
        sentence_scores = posterior.sentences.gather(1, labels[:, None])[:, 0]
        return Prediction(segments, posterior.of(segments).tolist(), sentence_scores.tolist())

    def _loss(self, scores: Scores, targets: list[Labelling]) -> Tensor:
        """The CRF's negative log likelihood, and a softmax loss on its sentence scores."""
        span_scores = SpanScores(*scores[1:])
        if any(None in labels for labels in targets):
            total = sum(log_partition(span_scores.restricted(labels)) for labels in targets)
        else:
            total = path_score(span_scores, *map(span_scores.path_of, targets))  # type: ignore[arg-type]
        auxiliary = self.sentence_loss_weight * sentence_loss(scores[0], targets)
        return log_partition(span_scores) - total / len(targets) + auxiliary


@Language.factory(
    "rrl_segmenter",
    requires=["token.is_sent_start"],
    assigns=["doc.spans"],
    default_config={**SHARED_CONFIG, "model": DEFAULT_MODEL, "sentence_loss_weight": 1.0},
    default_score_weights=SCORE_WEIGHTS,
)
def make_segmenter(
    nlp: Language,
    name: str,
    model: Model,
    spans_key: str,
    sentences_key: str,
    scorer: Callable | None,
    sentence_loss_weight: float,
) -> Segmenter:
    keys = {"spans_key": spans_key, "sentences_key": sentences_key}
    return Segmenter(nlp.vocab, model, name, sentence_loss_weight, scorer=scorer, **keys)
