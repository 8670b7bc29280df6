"""Runs of sentences that share a label."""

from collections.abc import Hashable, Iterable, Sequence
from itertools import groupby
from typing import NamedTuple


class Segment[Label: Hashable](NamedTuple):
    """The units `start` to `end`, the latter excluded, under one label."""

    start: int
    end: int
    label: Label


def longest_runs[Label: Hashable](labels: Iterable[Label]) -> list[Segment[Label]]:
    runs = []
    start = 0
    for label, run in groupby(labels):
        end = start + sum(1 for _ in run)
        runs.append(Segment(start, end, label))
        start = end
    return runs


def labels_of[Label: Hashable](segments: Iterable[Segment[Label]]) -> list[Label]:
    return [label for start, end, label in segments for _ in range(start, end)]


def merge_neighbours[Label: Hashable](stretches: Sequence[Segment[Label]]) -> list[Segment[Label]]:
    """Join each run of stretches that share a label, with any gaps between them."""
    return [
        Segment(stretches[first].start, stretches[stop - 1].end, label)
        for first, stop, label in longest_runs(stretch.label for stretch in stretches)
    ]
