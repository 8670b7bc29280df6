"""From a document's sentence states, and each sentence's own label scores, to SpanScores."""

from collections.abc import Callable
from functools import partial

import torch
from torch import Tensor, nn

from ..errors import RRLError
from ..semicrf import SpanScores, additive_scores, capped_scores
from .span_features import REPRESENTATIONS

# Called with the width of the sentence states and the number of labels.
SpanScorerFactory = Callable[[int, int], nn.Module]


class AdditiveSpanScorer(nn.Module):
    """Scores segments of any length; see `semicrf.additive_scores`."""

    def __init__(self, n_inputs: int, n_labels: int, *, length_bound: int) -> None:
        super().__init__()
        self.limits = nn.Linear(n_inputs, 2 * n_labels)
        self.length = nn.Parameter(torch.zeros(length_bound + 1, n_labels))
        self.transitions = nn.Parameter(torch.zeros(n_labels, n_labels))

    def forward(self, states: Tensor, sentence: Tensor) -> SpanScores:
        start, end = for_crf(self.limits(states)).chunk(2, dim=1)
        return additive_scores(
            sentence=sentence,
            start=start,
            end=end,
            length=for_crf(self.length),
            transitions=for_crf(self.transitions),
        )


class ChainScorer(nn.Module):
    """A chain CRF: every segment is one sentence."""

    def __init__(self, n_inputs: int, n_labels: int) -> None:
        super().__init__()
        self.transitions = nn.Parameter(torch.zeros(n_labels, n_labels))

    def forward(self, states: Tensor, sentence: Tensor) -> SpanScores:
        return capped_scores(sentence[:, None], for_crf(self.transitions))


class CappedSpanScorer(nn.Module):
    """The span paper's semi-CRF. A long passage is several spans with one label."""

    def __init__(
        self, n_inputs: int, n_labels: int, *, representation: str, max_length: int, width: int
    ) -> None:
        super().__init__()
        self.spans = REPRESENTATIONS[representation](n_inputs, n_labels, max_length, width)
        self.transitions = nn.Parameter(torch.zeros(n_labels, n_labels))

    def forward(self, states: Tensor, sentence: Tensor) -> SpanScores:
        return capped_scores(for_crf(self.spans(states)), for_crf(self.transitions))


def additive_span_scorer(length_bound: int = 8) -> SpanScorerFactory:
    if length_bound < 1:
        raise ValueError(f"length_bound must be at least 1; got {length_bound}.")
    return partial(AdditiveSpanScorer, length_bound=length_bound)


def chain_scorer() -> SpanScorerFactory:
    return ChainScorer


def capped_span_scorer(
    max_length: int = 30, representation: str = "bilstm", width: int = 758
) -> SpanScorerFactory:
    if representation not in REPRESENTATIONS:
        raise RRLError(f"`representation` is one of {[*REPRESENTATIONS]}; got '{representation}'.")
    if min(max_length, width) < 1:
        raise RRLError(f"max_length and width must be at least 1; got {max_length} and {width}.")
    return partial(
        CappedSpanScorer, representation=representation, max_length=max_length, width=width
    )


def for_crf(scores: Tensor) -> Tensor:
    return scores.cpu().double()
