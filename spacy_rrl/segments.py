"""Runs of sentences that share a label."""

from collections.abc import Hashable, Iterable, Sequence
from itertools import groupby
from typing import Generic, NamedTuple, TypeVar

Label = TypeVar("Label", bound=Hashable)


class Segment(NamedTuple, Generic[Label]):
    """The units `start` to `end`, the latter excluded, under one label."""

    start: int
    end: int
    label: Label


def longest_runs(labels: Iterable[Label]) -> list[Segment[Label]]:
    runs = []
    start = 0
    for label, run in groupby(labels):
        end = start + sum(1 for _ in run)
        runs.append(Segment(start, end, label))
        start = end
    return runs


def labels_of(segments: Iterable[Segment[Label]]) -> list[Label]:
    return [label for start, end, label in segments for _ in range(start, end)]


def merge_neighbours(stretches: Sequence[Segment[Label]]) -> list[Segment[Label]]:
    """Join each run of stretches that share a label, with any gaps between them."""
    return [
        Segment(stretches[first].start, stretches[stop - 1].end, label)
        for first, stop, label in longest_runs(stretch.label for stretch in stretches)
    ]
