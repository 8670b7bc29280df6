"""A semi-Markov CRF (Sarawagi and Cohen, 2004) over one document's sentences.

With n sentences, K labels and a table of L lengths, every function takes O(n K (K + L)) time
and memory, even when segments may be of any length. A chain CRF is the case L = 1.

Scores belong on the CPU in float64: the recurrence is many tiny steps, and log Z of a long
document is too large for float32 to leave any digits for a probability.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy
import torch
from torch import Tensor

from .segments import Segment, longest_runs

# Finite, because a sum over nothing but -inf has no gradient.
IMPOSSIBLE = -1e30
# As good as impossible, yet small enough that running totals of it keep their other digits.
RULED_OUT = -1e4


class SpanScores(NamedTuple):
    """The score of every segment, and of every pair of neighbouring labels.

    A segment of label k over sentences s to e, both included, scores `short[s, e - s, k]` if it
    is at most L long, and otherwise `opening[s, k] + closing[e, k]`.
    """

    short: Tensor  # [n, L, K]; entries that run past the last sentence are ignored
    opening: Tensor  # [n, K]
    closing: Tensor  # [n, K]
    transitions: Tensor  # [K before, K after]

    @property
    def cap(self) -> int | None:
        """The greatest length of a segment, if there is one."""
        return self.short.shape[1] if self.opening[0, 0] <= IMPOSSIBLE else None

    def path_of(self, labels: Sequence[int]) -> list[Segment[int]]:
        """Longest runs, cut from their start wherever they exceed the cap."""
        cap = self.cap or len(labels)
        return [
            Segment(start, min(start + cap, end), label)
            for first, end, label in longest_runs(labels)
            for start in range(first, end, cap)
        ]

    def of(self, segments: Sequence[Segment[int]]) -> Tensor:
        """Each segment's own score, without transitions."""
        start, end, label = torch.tensor(segments).unbind(1)
        bound = self.short.shape[1]
        short = self.short[start, (end - start).clamp(max=bound) - 1, label]
        long = self.opening[start, label] + self.closing[end - 1, label]
        return torch.where(end - start <= bound, short, long)

    def reversed(self) -> SpanScores:
        """The same distribution, for the document read from its end."""
        short = _by_last_sentence(self.short).flip(0)
        return SpanScores(short, self.closing.flip(0), self.opening.flip(0), self.transitions.T)

    def tempered(self, temperature: float) -> SpanScores:
        """The same best path, and a flatter distribution the higher the temperature."""
        return SpanScores(*(part.where(part <= IMPOSSIBLE, part / temperature) for part in self))

    def restricted(self, labels: Sequence[int | None], cost: float = -RULED_OUT) -> SpanScores:
        """A path pays `cost` for each sentence that it gives another label; None allows any."""
        bound, n_labels = self.short.shape[1:]
        known = torch.tensor([-1 if label is None else label for label in labels])[:, None]
        wrong = (known >= 0) & (known != torch.arange(n_labels))
        penalty = _sums(wrong.to(self.short.dtype) * -cost, bound)
        short, opening, closing = (own + extra for own, extra in zip(self, penalty, strict=False))
        return SpanScores(short, opening, closing, self.transitions)


def additive_scores(
    *, sentence: Tensor, start: Tensor, end: Tensor, length: Tensor, transitions: Tensor
) -> SpanScores:
    """Score a segment as its sentences' scores plus one for its start, its end and its length.

    `sentence`, `start` and `end` are [n, K]. `length` is [L + 1, K], and its last row serves
    every length beyond L. A label cannot follow itself, so a segment is a longest run.
    """
    short, opening, closing = _sums(sentence, len(length) - 1, start=start, end=end)
    return SpanScores(short + length[:-1], opening, closing + length[-1], _no_repeats(transitions))


def capped_scores(short: Tensor, transitions: Tensor) -> SpanScores:
    """No segment is longer than `short` provides for, and a label may follow itself."""
    closing = torch.zeros_like(short[:, 0])
    return SpanScores(short, closing + IMPOSSIBLE, closing, transitions)


def path_score(scores: SpanScores, *paths: Sequence[Segment[int]]) -> Tensor:
    """The total score of these paths."""
    segments = [segment for path in paths for segment in path]
    start, _, label = torch.tensor(segments).unbind(1)
    changes = scores.transitions[label[:-1], label[1:]][start[1:] > 0]
    return scores.of(segments).sum() + changes.sum()


def log_partition(scores: SpanScores) -> Tensor:
    """Its gradient is the marginals, which cost a third as much as going back through a sweep."""
    posterior = Posterior(scores)
    changes = (
        (marginal * (part - part.detach())).sum()
        for marginal, part in zip(posterior.marginals(), scores, strict=True)
    )
    return sum(changes, posterior.log_z)


@torch.inference_mode()
def best_path(scores: SpanScores) -> list[Segment[int]]:
    (entered,), (ended,) = _sweep([scores], numpy.maximum)
    size, bound, _ = scores.short.shape
    short_best, extra = _by_last_sentence(entered[:, None] + scores.short).max(1)
    long_best, long_start = _delay(entered + scores.opening, bound).cummax(0)
    starts = torch.where(
        long_best + scores.closing > short_best,
        long_start - bound,
        torch.arange(size)[:, None] - extra,
    ).tolist()
    label_before = (ended[:, :, None] + scores.transitions).argmax(1).tolist()
    path = []
    end, label = size, int(ended[-1].argmax())
    while end:
        start = starts[end - 1][label]
        path.append(Segment(start, end, label))
        end, label = start, label_before[start - 1][label]
    return path[::-1]


class Posterior:
    """Exact marginal probabilities, from one sweep in each direction."""

    @torch.no_grad()
    def __init__(self, scores: SpanScores) -> None:
        entered, ended = _sweep([scores, scores.reversed()], numpy.logaddexp)
        self._scores = scores
        self.log_z = ended[0, -1].logsumexp(0)
        self._before, self._after = entered[0], entered[1].flip(0)
        self._ended, self._started = ended[0], ended[1].flip(0)
        starts = (self._before + self._started - self.log_z).exp()
        ends = (self._ended + self._after - self.log_z).exp()
        # [n, K]: a sentence has a label if such a segment has started and not yet ended.
        self.sentences = ((starts - ends).cumsum(0) + ends).clamp(0, 1)

    @torch.no_grad()
    def marginals(self) -> SpanScores:
        """How often each of the scores is expected to count."""
        short, opening, closing, transitions = self._scores
        before, after, bound = self._before - self.log_z, self._after, short.shape[1]
        beyond = after.new_full((bound - 1, after.shape[1]), IMPOSSIBLE)
        after_short = torch.cat([after, beyond]).unfold(0, bound, 1).mT
        opened, closed = before + opening, (closing + after).flip(0)
        changes = self._ended[:-1, :, None] + transitions + self._started[1:, None]
        return SpanScores(
            (before[:, None] + short + after_short).exp(),
            (opened + _delay(closed.logcumsumexp(0), bound).flip(0)).exp(),
            (closed.flip(0) + _delay(opened.logcumsumexp(0), bound)).exp(),
            (changes - self.log_z).exp().sum(0),
        )

    @torch.inference_mode()
    def of(self, runs: Sequence[Segment[int]]) -> Tensor:
        """The probability that each is a longest run of its label, however it is cut up."""
        start, end, label = torch.tensor(runs).unbind(1)
        size, changes = len(self._ended), _no_repeats(self._scores.transitions)
        before = (self._ended[start - 1] + changes.T[label]).logsumexp(1).where(start > 0, 0)
        after = (self._started[end % size] + changes[label]).logsumexp(1).where(end < size, 0)
        return (before + self._inside(runs) + after - self.log_z).exp().clamp(max=1)

    def draw(self, rng: numpy.random.Generator) -> list[Segment[int]]:
        """A path at random, each as often as its probability says."""
        short, opening, closing, transitions = (part.detach().numpy() for part in self._scores)
        before, ended = self._before.numpy(), self._ended.numpy()

        def choose(log_odds: numpy.ndarray) -> int:
            return int((log_odds + rng.gumbel(size=len(log_odds))).argmax())

        path = []
        end, ending = len(ended), ended[-1]
        while end:
            label = choose(ending)
            own = opening[:end, label] + closing[end - 1, label]
            near = numpy.arange(max(end - short.shape[1], 0), end)
            own[near] = short[near, end - 1 - near, label]
            start = choose(before[:end, label] + own)
            path.append(Segment(start, end, label))
            end, ending = start, ended[start - 1] + transitions[:, label]
        return path[::-1]

    def _inside(self, runs: Sequence[Segment[int]]) -> Tensor:
        *tables, transitions = self._scores
        if transitions.diagonal().max() <= IMPOSSIBLE:
            return self._scores.of(runs)
        totals = []
        for start, end, label in runs:
            short, opening, closing = (table[start:end, ..., [label]] for table in tables)
            repeat = transitions[label, label].view(1, 1)
            totals.append(Posterior(SpanScores(short, opening, closing, repeat)).log_z)
        return torch.stack(totals)


@torch.no_grad()
def _sweep(batch: Sequence[SpanScores], combine: numpy.ufunc) -> tuple[Tensor, Tensor]:
    """The recurrence, over all paths or the best one, for documents of one length.

    Returns two [batch, n, K] tables: the score of all that comes before a segment that starts at
    each sentence, and the score of all up to the end of a segment that ends there. The loop is in
    NumPy, whose tiny steps cost a third of torch's.
    """
    short, opening, closing, transitions = (
        torch.stack(part, dim=-2) for part in zip(*batch, strict=True)
    )
    endings = torch.cat([_by_last_sentence(short), closing[:, None]], dim=1).numpy()
    outgrown, changes = _delay(opening, short.shape[1]).numpy(), transitions.numpy()
    entered, ended = numpy.zeros((2, len(opening) + 1, *opening.shape[1:]), changes.dtype)
    # Row l is what was entered l sentences ago. The last row gathers all earlier starts.
    starts = numpy.full_like(endings[0], IMPOSSIBLE)
    for at, ending in enumerate(endings):
        combine(starts[-1], starts[-2] + outgrown[at], out=starts[-1])
        starts[1:-1], starts[0] = starts[:-2], entered[at]
        last = combine.reduce(starts + ending, out=ended[at])
        combine.reduce(last.T[:, :, None] + changes, out=entered[at + 1])
    return torch.tensor(entered[:-1]).transpose(0, 1), torch.tensor(ended[:-1]).transpose(0, 1)


def _sums(
    sentence: Tensor, bound: int, *, start: Tensor | float = 0.0, end: Tensor | float = 0.0
) -> tuple[Tensor, Tensor, Tensor]:
    """`short`, `opening` and `closing` for the sum of a segment's sentence scores."""
    totals = sentence.cumsum(0)
    opening, closing = sentence - totals + start, totals + end
    last = torch.arange(len(sentence))[:, None] + torch.arange(bound)
    return opening[:, None] + closing[last.clamp(max=len(sentence) - 1)], opening, closing


def _no_repeats(transitions: Tensor) -> Tensor:
    return transitions.masked_fill(torch.eye(len(transitions), dtype=torch.bool), IMPOSSIBLE)


def _delay(rows: Tensor, steps: int) -> Tensor:
    return torch.cat([rows.new_full((steps, *rows.shape[1:]), IMPOSSIBLE), rows])[: len(rows)]


def _by_last_sentence(short: Tensor) -> Tensor:
    return torch.stack([_delay(rows, extra) for extra, rows in enumerate(short.unbind(1))], dim=1)
