"""Precision, recall and F1, for sentences, boundaries and segments alike."""

from collections import Counter
from collections.abc import Hashable, Iterable, Sequence
from typing import NamedTuple

import numpy
from numpy.typing import NDArray

from .segments import Segment, merge_neighbours

# [..., labels, 3]: how many of each label's stretches were right, predicted and gold.
Counts = NDArray[numpy.int64]
Values = NDArray[numpy.float64]


def f_scores(counts: Counts) -> Values:
    return 2 * counts[..., 0] / (counts[..., 1] + counts[..., 2]).clip(min=1)


def micro_f(counts: Counts) -> Values:
    return f_scores(counts.sum(-2))


def macro_f(counts: Counts) -> Values:
    """Over every label that is either gold or predicted somewhere."""
    return f_scores(counts).sum(-1) / counts.any(-1).sum(-1).clip(min=1)


def weighted_f(counts: Counts) -> Values:
    support = counts[..., 2]
    return (f_scores(counts) * support).sum(-1) / support.sum(-1).clip(min=1)


def calibration_error(scores: Sequence[float], is_right: Sequence[bool], bins: int = 10) -> float:
    """The mean gap between a score and the share that is right, in bins of equal width."""
    given = numpy.array(scores, dtype="float64")
    gaps = numpy.bincount((given * bins).astype("int64").clip(max=bins - 1), given - is_right)
    return float(abs(gaps).sum() / len(given))


class PRF(NamedTuple):
    p: float
    r: float
    f: float

    @classmethod
    def from_counts(cls, counts: Counts) -> PRF:
        right, predicted, gold = counts.tolist()
        return cls(right / max(predicted, 1), right / max(gold, 1), float(f_scores(counts)))


class Tally:
    """Exact matches of labelled stretches, pooled over documents."""

    def __init__(self) -> None:
        self._right: Counter[Hashable] = Counter()
        self._predicted: Counter[Hashable] = Counter()
        self._gold: Counter[Hashable] = Counter()

    def add(self, *, predicted: Iterable[Segment], gold: Iterable[Segment]) -> None:
        predicted, gold = set(predicted), set(gold)
        self._right.update(segment.label for segment in predicted & gold)
        self._predicted.update(segment.label for segment in predicted)
        self._gold.update(segment.label for segment in gold)

    @property
    def labels(self) -> list[Hashable]:
        return sorted(self._gold | self._predicted, key=str)

    def counts(self, labels: Sequence[Hashable] | None = None) -> Counts:
        labels = self.labels if labels is None else labels
        rows = [[self._right[name], self._predicted[name], self._gold[name]] for name in labels]
        return numpy.array(rows, dtype="int64").reshape(-1, 3)

    @property
    def support(self) -> int:
        return self._gold.total()

    @property
    def micro(self) -> PRF:
        return PRF.from_counts(self.counts().sum(0))

    @property
    def by_label(self) -> dict[Hashable, PRF]:
        return dict(zip(self.labels, map(PRF.from_counts, self.counts()), strict=True))

    @property
    def macro_f(self) -> float:
        return float(macro_f(self.counts()))

    @property
    def weighted_f(self) -> float:
        return float(weighted_f(self.counts()))


class RoleTallies:
    """Each gold sentence is given the predicted role that covers most of it. A segment counts
    only if both its limits are exactly right."""

    def __init__(self) -> None:
        self.sentences, self.segments, self.limits = Tally(), Tally(), Tally()
        # Of sentences, by gold and then predicted role.
        self.confusion: Counter[tuple[str, str | None]] = Counter()

    def add(
        self,
        sentences: Sequence[tuple[int, int]],
        *,
        predicted: Sequence[Segment[str]],
        gold: Sequence[Segment[str]],
    ) -> None:
        gold_sentences = _labelled(sentences, gold)
        scored = [(start, end) for start, end, _ in gold_sentences]
        self.sentences.add(predicted=_labelled(scored, predicted), gold=gold_sentences)
        roles = [sentence.label for sentence in gold_sentences]
        self.confusion.update(zip(roles, covering_labels(scored, predicted), strict=True))
        gold, predicted = merge_neighbours(gold), merge_neighbours(predicted)
        self.segments.add(predicted=predicted, gold=gold)
        self.limits.add(predicted=_unlabelled(predicted), gold=_unlabelled(gold))


def covering_labels(
    targets: Iterable[tuple[int, int]], stretches: Sequence[Segment[str]]
) -> list[str | None]:
    """The label that covers most of each target, or None. Both are in order, without overlaps."""
    labels: list[str | None] = []
    first = 0
    for start, end in targets:
        while first < len(stretches) and stretches[first].end <= start:
            first += 1
        covered: Counter[str] = Counter()
        for index in range(first, len(stretches)):
            stretch = stretches[index]
            if stretch.start >= end:
                break
            covered[stretch.label] += min(end, stretch.end) - max(start, stretch.start)
        labels.append(covered.most_common(1)[0][0] if covered else None)
    return labels


def _labelled(
    targets: Sequence[tuple[int, int]], stretches: Sequence[Segment[str]]
) -> list[Segment[str]]:
    labels = covering_labels(targets, stretches)
    return [Segment(*at, label) for at, label in zip(targets, labels, strict=True) if label]


def _unlabelled(segments: Sequence[Segment[str]]) -> list[Segment[None]]:
    return [Segment(start, end, None) for start, end, _ in segments]
