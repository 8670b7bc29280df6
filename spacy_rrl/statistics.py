"""Scores of saved predictions, bootstrap intervals over documents, and McNemar's test."""

from collections.abc import Callable, Sequence
from math import comb
from typing import NamedTuple, TypedDict

import numpy

from .metrics import Counts, RoleTallies, Values, macro_f, micro_f, weighted_f
from .segments import Segment, merge_neighbours

# For each measure, which of the RoleTallies it reads, and how.
MEASURES: dict[str, tuple[str, Callable[[Counts], Values]]] = {
    "weighted": ("sentences", weighted_f),
    "micro": ("sentences", micro_f),
    "macro": ("sentences", macro_f),
    "span micro": ("segments", micro_f),
    "span macro": ("segments", macro_f),
    "segmentation": ("limits", micro_f),
}
RESAMPLES = 10_000


class Document(TypedDict):
    """A role for each sentence. A gold None is not scored."""

    gold: list[str | None]
    predicted: list[str | None]


class Estimate(NamedTuple):
    """A measure on the test documents as they are, and on each resample of them."""

    value: float
    resampled: Values

    @property
    def interval(self) -> tuple[float, float]:
        low, high = numpy.percentile(self.resampled, [2.5, 97.5]).tolist()
        return low, high

    def minus(self, other: Estimate) -> Estimate:
        return Estimate(self.value - other.value, self.resampled - other.resampled)


def estimate(documents: Sequence[Document]) -> dict[str, Estimate]:
    return estimate_from([_tallies(document) for document in documents])


def estimate_from(by_document: Sequence[RoleTallies]) -> dict[str, Estimate]:
    """Every run over the same documents gets the same resamples, so differences are paired."""
    size = len(by_document)
    draws = numpy.random.default_rng(0).multinomial(size, [1 / size] * size, RESAMPLES)
    weights = numpy.vstack([numpy.ones(size, dtype="int64"), draws])
    estimates = {}
    for measure, (kind, score) in MEASURES.items():
        tallies = [getattr(tallies, kind) for tallies in by_document]
        labels = sorted({label for tally in tallies for label in tally.labels}, key=str)
        values = score(numpy.tensordot(weights, [tally.counts(labels) for tally in tallies], 1))
        estimates[measure] = Estimate(float(values[0]), values[1:])
    return estimates


def mean_of(estimates: Sequence[Estimate]) -> Estimate:
    values, resampled = zip(*estimates, strict=True)
    return Estimate(float(numpy.mean(values)), numpy.mean(resampled, axis=0))


def mcnemar(first: Sequence[Document], second: Sequence[Document], *, spans: bool) -> float:
    """The exact two-sided p that two runs get the gold sentences, or spans, right equally often."""
    one, other = _right(first, spans), _right(second, spans)
    fewer, total = min(len(one - other), len(other - one)), len(one ^ other)
    return min(1.0, 2 * sum(comb(total, count) for count in range(fewer + 1)) / 2**total)


def _right(documents: Sequence[Document], spans: bool) -> set[tuple[int, Segment[str]]]:
    right = set()
    for index, document in enumerate(documents):
        gold, predicted = _stretches(document["gold"]), _stretches(document["predicted"])
        if spans:
            gold, predicted = merge_neighbours(gold), merge_neighbours(predicted)
        right |= {(index, stretch) for stretch in set(gold) & set(predicted)}
    return right


def _tallies(document: Document) -> RoleTallies:
    tallies = RoleTallies()
    if gold := _stretches(document["gold"]):
        sentences = [(start, end) for start, end, _ in gold]
        tallies.add(sentences, predicted=_stretches(document["predicted"]), gold=gold)
    return tallies


def _stretches(labels: Sequence[str | None]) -> list[Segment[str]]:
    return [Segment(index, index + 1, label) for index, label in enumerate(labels) if label]
