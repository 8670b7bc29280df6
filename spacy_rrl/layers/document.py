"""The torch side of the segmenter: sentence vectors in, semi-CRF scores out."""

import math
from collections.abc import Callable
from functools import partial

import torch
from torch import Tensor, nn

from ..semicrf import SpanScores, additive_scores

N_POSITION_FEATURES = 4
# Brings the logarithms of usual sentence counts to about 1.
LOG_SCALE = 5

# Called with the width of the sentence states and the number of labels.
SpanScorerFactory = Callable[[int, int], nn.Module]


def position_features(size: int, device: torch.device) -> Tensor:
    """[size, 4]: relative position, log distance from each end, and log length."""
    index = torch.arange(size, device=device, dtype=torch.float32)
    from_start = index.log1p() / LOG_SCALE
    length = torch.full_like(index, math.log(size) / LOG_SCALE)
    return torch.stack([index / max(size - 1, 1), from_start, from_start.flip(0), length], dim=1)


class DocumentLayer(nn.Module):
    """A BiLSTM over a document's sentences and their positions, then a span scorer."""

    def __init__(
        self,
        span_scorer: SpanScorerFactory,
        width: int,
        lstm_width: int,
        *,
        n_inputs: int,
        n_labels: int,
    ) -> None:
        super().__init__()
        self.norm = nn.LayerNorm(n_inputs)
        self.projection = nn.Linear(n_inputs + N_POSITION_FEATURES, width)
        self.lstm = nn.LSTM(width, lstm_width, bidirectional=True)
        self.sentence = nn.Linear(width + 2 * lstm_width, n_labels)
        self.span_scorer = span_scorer(width + 2 * lstm_width, n_labels)

    def forward(self, vectors: Tensor, dropout: float) -> tuple[Tensor, ...]:
        """Each sentence's label scores, followed by the parts of SpanScores."""
        drop = partial(nn.functional.dropout, p=dropout, training=self.training)
        positions = position_features(len(vectors), vectors.device)
        inputs = torch.cat([drop(self.norm(vectors)), positions], dim=1)
        projected = nn.functional.gelu(self.projection(inputs))
        states = drop(torch.cat([self.lstm(projected)[0], projected], dim=1))
        sentence = _for_crf(self.sentence(states))
        return sentence, *self.span_scorer(states, sentence)


class AdditiveSpanScorer(nn.Module):
    """Scores segments of any length; see `semicrf.additive_scores`."""

    def __init__(self, n_inputs: int, n_labels: int, *, length_bound: int) -> None:
        super().__init__()
        self.limits = nn.Linear(n_inputs, 2 * n_labels)
        self.length = nn.Parameter(torch.zeros(length_bound + 1, n_labels))
        self.transitions = nn.Parameter(torch.zeros(n_labels, n_labels))

    def forward(self, states: Tensor, sentence: Tensor) -> SpanScores:
        start, end = _for_crf(self.limits(states)).chunk(2, dim=1)
        return additive_scores(
            sentence=sentence,
            start=start,
            end=end,
            length=_for_crf(self.length),
            transitions=_for_crf(self.transitions),
        )


def additive_span_scorer(length_bound: int = 8) -> SpanScorerFactory:
    if length_bound < 1:
        raise ValueError(f"length_bound must be at least 1; got {length_bound}.")
    return partial(AdditiveSpanScorer, length_bound=length_bound)


def _for_crf(scores: Tensor) -> Tensor:
    return scores.cpu().double()
