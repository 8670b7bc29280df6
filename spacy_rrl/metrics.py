"""Precision, recall and F1, for sentences, boundaries and segments alike."""

from collections import Counter
from collections.abc import Hashable, Iterable, Sequence
from typing import NamedTuple

from .segments import Segment


class PRF(NamedTuple):
    p: float
    r: float
    f: float

    @classmethod
    def from_counts(cls, right: int, predicted: int, gold: int) -> "PRF":
        if not right:
            return cls(0.0, 0.0, 0.0)
        return cls(right / predicted, right / gold, 2 * right / (predicted + gold))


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
    def support(self) -> int:
        return self._gold.total()

    @property
    def micro(self) -> PRF:
        return PRF.from_counts(self._right.total(), self._predicted.total(), self.support)

    @property
    def by_label(self) -> dict[Hashable, PRF]:
        """Every label that is either gold or predicted somewhere."""
        return {
            label: PRF.from_counts(self._right[label], self._predicted[label], self._gold[label])
            for label in sorted(self._gold | self._predicted, key=str)
        }

    @property
    def macro_f(self) -> float:
        scores = self.by_label.values()
        return sum(score.f for score in scores) / max(len(scores), 1)

    @property
    def weighted_f(self) -> float:
        total = sum(score.f * self._gold[label] for label, score in self.by_label.items())
        return total / max(self.support, 1)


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
