"""A grid's results as Markdown tables."""

import json
import re
from collections.abc import Iterable, Sequence
from statistics import stdev

from ..errors import InputError
from ..statistics import Document, Estimate, estimate, mcnemar, mean_of
from .grid import RESULT_FILE, RESULT_SCHEMA, Grid, Run

# So many of a grid's measures, from the first, get an interval.
HEADLINE_MEASURES = 2


class _Results:
    """One system's finished runs, by seed."""

    def __init__(self, runs: Iterable[Run]) -> None:
        self.documents = {run.seed: _read_result(run) for run in runs if run.is_done}
        self.estimates = {seed: estimate(documents) for seed, documents in self.documents.items()}

    def mean(self, measure: str, seeds: Iterable[int]) -> Estimate:
        return mean_of([self.estimates[seed][measure] for seed in seeds])


def write_up(grid: Grid, runs: Sequence[Run]) -> str:
    results = {name: _Results(run for run in runs if run.system == name) for name in grid.systems}
    headlines = grid.measures[:HEADLINE_MEASURES]
    header = ["system", "seeds", *grid.measures, *(f"{name}, 95%" for name in headlines)]
    rows = [[name, *_scores(results[name], grid.measures)] for name in grid.systems]
    if any(system.published for system in grid.systems.values()):
        shown = [m for m in grid.measures if any(m in s.published for s in grid.systems.values())]
        header.append("published" if shown == grid.measures else f"published {' / '.join(shown)}")
        for row, system in zip(rows, grid.systems.values(), strict=True):
            figures = [_as_published(system.published.get(name)) for name in shown]
            row.append(" / ".join(figures) if system.published else "")
    parts = [f"# {_text(grid.title)}", _markdown(header, rows)]
    if grid.compare:
        header = ["system", "against", *(f"gain in {name}" for name in headlines)]
        rows = [[a, b, *_contrast(results[a], results[b], headlines)] for a, b in grid.compare]
        parts.append(_markdown([*header, "p, sentences", "p, spans"], rows))
    return "\n\n".join(parts) + "\n"


def _read_result(run: Run) -> list[Document]:
    path = run.folder / RESULT_FILE
    try:
        result = json.loads(path.read_bytes())
        schema, documents = result["schema"], result["documents"]
    except ValueError, LookupError, TypeError:
        raise InputError(f"{path} is damaged. Delete it to train that run again.") from None
    if schema != RESULT_SCHEMA:
        raise InputError(f"{path} is from a later release of spacy-rrl. Upgrade to read it.")
    return documents


def _scores(results: _Results, measures: Sequence[str]) -> list[str]:
    seeds = list(results.estimates)
    headlines = measures[:HEADLINE_MEASURES]
    if not seeds:
        return ["0", *["-"] * (len(measures) + len(headlines))]
    cells = [str(len(seeds))]
    for measure in measures:
        values = [results.estimates[seed][measure].value for seed in seeds]
        deviation = f" ± {stdev(values):.3f}" if len(values) > 1 else ""
        cells.append(f"{results.mean(measure, seeds).value:.3f}{deviation}")
    intervals = [results.mean(measure, seeds).interval for measure in headlines]
    return [*cells, *(f"{low:.2f} to {high:.2f}" for low, high in intervals)]


def _contrast(first: _Results, second: _Results, measures: Sequence[str]) -> list[str]:
    """Over the seeds that both have. McNemar's test is of two runs, so each seed has its own p."""
    seeds = [seed for seed in first.documents if seed in second.documents]
    if not seeds:
        return ["-"] * (len(measures) + 2)
    pairs = [(first.documents[seed], second.documents[seed]) for seed in seeds]
    if any([d["gold"] for d in one] != [d["gold"] for d in other] for one, other in pairs):
        raise InputError("Two systems can be compared only on the same test documents.")
    cells = []
    for measure in measures:
        gain = first.mean(measure, seeds).minus(second.mean(measure, seeds))
        low, high = gain.interval
        cells.append(f"{gain.value:+z.3f} ({low:+z.3f} to {high:+z.3f})")
    for spans in (False, True):
        cells.append(", ".join(_p_value(mcnemar(*pair, spans=spans)) for pair in pairs))
    return cells


def _p_value(p: float) -> str:
    return "under 0.001" if p < 0.001 else f"{p:.3f}" if p < 0.1 else f"{p:.2f}"


def _as_published(value: float | None) -> str:
    return "-" if value is None else f"{value:.2f}" if round(value, 2) == value else f"{value:.4f}"


def _markdown(header: Sequence[str], rows: Iterable[Sequence[str]]) -> str:
    lines = [f"| {' | '.join(map(_text, row))} |" for row in [header, *rows]]
    return "\n".join([lines[0], "|---" * len(header) + "|", *lines[1:]])


def _text(text: str) -> str:
    return re.sub(r"([\\|<>\[\]*_`&])", r"\\\1", " ".join(text.split()))
