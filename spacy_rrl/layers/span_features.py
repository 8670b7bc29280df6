"""The span paper's four ways to represent a span (Santosh et al., ECIR 2023, Table 2).

Each takes a document's [n, width] states and gives [n, max_length, labels]: the scores of the span
that starts at each sentence, for each length. Spans that run past the end get scores of no meaning.
Scores are linear in a span's representation, so its parts are scored first and never joined.
"""

from collections.abc import Callable
from functools import partial

import torch
from torch import Tensor, nn
from torch.utils.checkpoint import checkpoint

# The first sentence, the second, the last but one, the last, and the mean.
N_PARTS = 5
# With more states than this, the backward pass computes them again, a direction at a time.
MOST_KEPT = 4_000_000


class FirstAndLast(nn.Module):
    """The paper calls this one simple (Yamada et al., 2020)."""

    def __init__(self, n_inputs: int, n_labels: int, max_length: int, width: int) -> None:
        super().__init__()
        self.max_length = max_length
        self.parts = nn.Linear(n_inputs, 2 * n_labels)

    def forward(self, states: Tensor) -> Tensor:
        first, last = self.parts(states).chunk(2, dim=1)
        return first[:, None] + last[_windows(states, self.max_length)]


class EndsAndMean(nn.Module):
    """The first two sentences, the last two and the mean. A span of one repeats its sentence."""

    def __init__(self, n_inputs: int, n_labels: int, max_length: int, width: int) -> None:
        super().__init__()
        self.max_length = max_length
        self.parts = nn.Linear(n_inputs, N_PARTS * n_labels)

    def forward(self, states: Tensor) -> Tensor:
        return _ends_and_mean(self.parts(states)[_windows(states, self.max_length)])


class SpanLSTM(nn.Module):
    """The paper's own: EndsAndMean over a BiLSTM that reads only the span.

    Spans with one start share the forward states, and spans with one end the backward ones, so
    it takes n * max_length steps in each direction.
    """

    def __init__(self, n_inputs: int, n_labels: int, max_length: int, width: int) -> None:
        super().__init__()
        self.max_length = max_length
        self.width = width
        self.cells = nn.ModuleList(nn.LSTMCell(n_inputs, width) for _ in range(2))
        self.parts = nn.ModuleList(nn.Linear(width, N_PARTS * n_labels) for _ in range(2))

    def forward(self, states: Tensor) -> Tensor:
        read: Callable = self._read
        if len(states) * self.max_length * self.width > MOST_KEPT:
            read = partial(checkpoint, read, use_reentrant=False)
        by_start = read(states, self.cells[0], self.parts[0])
        by_end = read(states.flip(0), self.cells[1], self.parts[1]).flip(0)
        last = _windows(states, self.max_length)
        return by_start + by_end[last, torch.arange(self.max_length, device=states.device)]

    def _read(self, states: Tensor, cell: nn.Module, parts: nn.Module) -> Tensor:
        """LSTMCell's arithmetic, from every start at once, projecting each sentence only once."""
        assert isinstance(cell, nn.LSTMCell)
        inputs = nn.functional.linear(states, cell.weight_ih, cell.bias_ih + cell.bias_hh)
        hidden = memory = states.new_zeros(len(states), cell.hidden_size)
        scores = []
        for _ in range(self.max_length):
            gates = torch.addmm(inputs, hidden, cell.weight_hh.T)
            write, keep, _, show = gates.sigmoid().chunk(4, dim=1)
            memory = keep * memory + write * gates.chunk(4, dim=1)[2].tanh()
            hidden = show * memory.tanh()
            scores.append(parts(hidden))
            inputs = inputs.roll(-1, 0)
        return _ends_and_mean(torch.stack(scores, dim=1))


class GatedConvolution(nn.Module):
    """grConv (Zhuo et al., 2016). A span is a gated mix of the two spans that are one sentence
    shorter, and of a new vector made from both."""

    def __init__(self, n_inputs: int, n_labels: int, max_length: int, width: int) -> None:
        super().__init__()
        self.max_length = max_length
        self.projection = nn.Linear(n_inputs, width)
        self.combine = nn.Linear(2 * width, 4 * width)
        self.output = nn.Linear(width, n_labels)

    def forward(self, states: Tensor) -> Tensor:
        spans = self.projection(states)
        scores = [self.output(spans)]
        for _ in range(self.max_length - 1):
            left, right = spans, spans.roll(-1, 0)
            combined = self.combine(torch.cat([left, right], dim=1)).unflatten(1, (4, -1))
            new, gates = combined.split([1, 3], dim=1)
            choices = torch.stack([left, right, new[:, 0].tanh()], dim=1)
            spans = (gates.softmax(1) * choices).sum(1)
            scores.append(self.output(spans))
        return torch.stack(scores, dim=1)


REPRESENTATIONS = {
    "bilstm": SpanLSTM,
    "no_bilstm": EndsAndMean,
    "simple": FirstAndLast,
    "grconv": GatedConvolution,
}


def _windows(states: Tensor, max_length: int) -> Tensor:
    """[n, max_length]: the index of each span's last sentence."""
    first, extra = (torch.arange(size, device=states.device) for size in (len(states), max_length))
    return (first[:, None] + extra).clamp(max=len(states) - 1)


def _ends_and_mean(scores: Tensor) -> Tensor:
    """`scores` is [n, max_length, N_PARTS * labels]: what the sentence at each distance from each
    start would add as each part."""
    first, second, before_last, last, mean = scores.chunk(N_PARTS, dim=2)
    extra = torch.arange(scores.shape[1], device=scores.device)
    ends = first[:, :1] + second[:, extra.clamp(max=1)] + before_last[:, (extra - 1).clamp(min=0)]
    return ends + last + mean.cumsum(1) / (extra + 1)[:, None]
