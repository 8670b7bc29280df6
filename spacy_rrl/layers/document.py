"""The torch side of the segmenter: sentence vectors in, semi-CRF scores out."""

import math
from functools import partial

import torch
from torch import Tensor, nn

from ..cues import CUES
from .span_scorers import SpanScorerFactory, for_crf

N_POSITION_FEATURES = 4
# Brings the logarithms of usual sentence counts to about 1.
LOG_SCALE = 5
# Adam moves every weight about equally fast, so a few cues among many inputs must be large.
CUE_SCALE = 16


def position_features(size: int, horizon: int | None, device: torch.device) -> Tensor:
    """[size, 4]: relative position, log distance from each end, and log length. Distances and
    lengths beyond the horizon count as that far, so that none is larger than any in training."""
    farthest = min(size, horizon or size)
    index = torch.arange(size, device=device, dtype=torch.float32)
    from_start = index.clamp(max=farthest).log1p() / LOG_SCALE
    length = torch.full_like(index, math.log(farthest) / LOG_SCALE)
    return torch.stack([index / max(size - 1, 1), from_start, from_start.flip(0), length], dim=1)


class DocumentLayer(nn.Module):
    """A BiLSTM over a document's sentences and their positions, then a span scorer."""

    def __init__(
        self,
        span_scorer: SpanScorerFactory,
        width: int,
        lstm_width: int,
        horizon: int | None,
        cues: bool,
        *,
        n_inputs: int,
        n_labels: int,
    ) -> None:
        super().__init__()
        self.horizon = horizon
        self.norm = nn.LayerNorm(n_inputs)
        self.projection = nn.Linear(n_inputs + N_POSITION_FEATURES, width)
        if cues:
            self.cue_weights = nn.Parameter(torch.zeros(len(CUES), width))
        self.lstm = nn.LSTM(width, lstm_width, bidirectional=True)
        self.sentence = nn.Linear(width + 2 * lstm_width, n_labels)
        self.span_scorer = span_scorer(width + 2 * lstm_width, n_labels)

    def forward(
        self, vectors: Tensor, dropout: float, cues: Tensor | None = None
    ) -> tuple[Tensor, ...]:
        """Each sentence's label scores, followed by the parts of SpanScores."""
        drop = partial(nn.functional.dropout, p=dropout, training=self.training)
        positions = position_features(len(vectors), self.horizon, vectors.device)
        inputs = torch.cat([drop(self.norm(vectors)), positions], dim=1)
        projected = self.projection(inputs)
        if cues is not None:
            projected = projected + CUE_SCALE * cues.to(projected) @ self.cue_weights
        projected = nn.functional.gelu(projected)
        states = drop(torch.cat([self.lstm(projected)[0], projected], dim=1))
        sentence = for_crf(self.sentence(states))
        return sentence, *self.span_scorer(states, sentence)
