"""The benchmark's table and plot."""

from collections.abc import Sequence
from pathlib import Path

lazy from matplotlib.figure import Figure

from ..export.files import open_output
from .suite import PAPERS, Timing

HEADER = ("system", "work", "characters a second", "times", "seconds", "start-up", "GB", "F1")


def rows(timings: Sequence[Timing]) -> list[tuple[str, ...]]:
    base = timings[0].rate if timings[0].system in PAPERS else None
    return [
        (
            timing.system,
            timing.work,
            f"{timing.rate:,.0f}",
            "" if base is None else f"{timing.rate / base:,.1f}",
            f"{timing.seconds:.1f}",
            "included" if timing.start_up is None else f"{timing.start_up:.1f}",
            f"{timing.peak_bytes / 1e9:.1f}",
            "" if timing.f1 is None else f"{timing.f1:.3f}{_source(timing)}",
        )
        for timing in timings
    ]


def plot(timings: Sequence[Timing], path: Path) -> None:
    """A point for each system: its first whole command, or else its first timing."""
    points: dict[str, Timing] = {}
    for timing in sorted(timings, key=lambda timing: timing.start_up is not None):
        points.setdefault(timing.system, timing)
    figure = Figure(figsize=(7, 3.5), dpi=120, layout="constrained")
    axes = figure.subplots()
    for name, timing in points.items():
        if timing.f1 is not None:
            place, colour = (timing.rate, timing.f1), "grey" if name in PAPERS else "tab:blue"
            axes.scatter(*place, color=colour)
            shift = {"xytext": (6, 4), "textcoords": "offset points"}
            axes.annotate(name + _source(timing), place, parse_math=False, **shift)  # type: ignore[arg-type]
    axes.set(xscale="log", xlabel="characters a second", ylabel="F1 of sentence roles")
    axes.margins(0.25, 0.5)
    axes.spines[["top", "right"]].set_visible(False)
    with open_output(path) as file:
        figure.savefig(file, format=path.suffix[1:].lower())


def _source(timing: Timing) -> str:
    return " (published)" if timing.system in PAPERS else ""
