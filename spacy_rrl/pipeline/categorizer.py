"""The role categorizer: each sentence's role from its own vector, as in the DFCSC paper."""

from collections.abc import Callable

from spacy.language import Language
from thinc.api import Model
from torch import Tensor

from ..segments import longest_runs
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
    "@architectures": "spacy-rrl.RoleCategorizer.v1",
    "sentence_vectors": SENTENCE_VECTORS,
}


class Categorizer(RolePipe):
    def decode(self, scores: Scores, temperature: float) -> Prediction:
        probabilities = (scores[0].double() / temperature).softmax(1).numpy()
        segments = longest_runs(probabilities.argmax(1).tolist())
        segment_scores = []
        for start, end, label in segments:
            # Sentences are independent: all inside have the role, and neither neighbour does.
            column = probabilities[:, label]
            outside = (1 - column[:start][-1:]).prod() * (1 - column[end:][:1]).prod()
            segment_scores.append(float(column[start:end].prod() * outside))
        return Prediction(segments, segment_scores, probabilities.max(1).tolist())

    def _loss(self, scores: Scores, targets: list[Labelling]) -> Tensor:
        return sentence_loss(scores[0], targets)


@Language.factory(
    "rrl_categorizer",
    requires=["token.is_sent_start"],
    assigns=["doc.spans"],
    default_config={**SHARED_CONFIG, "model": DEFAULT_MODEL},
    default_score_weights=SCORE_WEIGHTS,
)
def make_categorizer(
    nlp: Language,
    name: str,
    model: Model,
    spans_key: str,
    sentences_key: str,
    scorer: Callable | None,
) -> Categorizer:
    return Categorizer(
        nlp.vocab, model, name, spans_key=spans_key, sentences_key=sentences_key, scorer=scorer
    )
