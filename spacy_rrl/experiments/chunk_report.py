"""How much of each chunk is padding, and how much is shared: the DFCSC paper's Figures 3 and 4."""

from collections.abc import Mapping
from pathlib import Path
from typing import NamedTuple

import numpy
import spacy
from spacy_transformers.util import registry
from thinc.api import Config
lazy from matplotlib.figure import Figure

from ..chunking import Planner
from ..errors import InputError
from ..export.files import open_output
from ..layers.sentences import sentence_texts
from ..layers.span_getter import planner_of
from ..layers.wordpieces import WordPieces
from ..training.corpus import gold_sentence_corpus

HEADER = ("layout", "chunks", "sentences", "padding", "shared", "mostly padding", "cut")


class ChunkCounts(NamedTuple):
    c_len: int
    # Word pieces in each chunk. Padding is what would fill it to `c_len`.
    padding: list[int]
    shared: list[int]
    sentences: int
    cut_sentences: int

    def row(self) -> list[str]:
        """HEADER's figures: three means for a chunk, a share of chunks and one of sentences."""
        padding = numpy.array(self.padding)
        means = [self.sentences / len(padding), padding.mean(), numpy.mean(self.shared)]
        shares = [(2 * padding > self.c_len).mean(), self.cut_sentences / self.sentences]
        return [f"{len(padding):,}", *(f"{x:.1f}" for x in means), *(f"{x:.1%}" for x in shares)]


def count_chunks(config: Config, corpus: Path) -> ChunkCounts:
    planner, pieces = _layout(config.interpolate())
    padding, shared, lengths = [], [], []
    for example in gold_sentence_corpus(corpus)(spacy.blank("en")):
        ids = pieces.ids(sentence_texts(example.reference))
        counts = [len(sentence) for sentence in ids]
        packed = planner.pack(ids, cls=pieces.cls, sep=pieces.sep)
        padding += [planner.c_len - len(chunk.ids) for chunk in packed]
        shared += [chunk.left + chunk.right for chunk in planner.plan(counts)]
        lengths += counts
    if not lengths:
        raise InputError(f"{corpus} has no sentences.")
    cut = sum(length > planner.longest_sentence for length in lengths)
    return ChunkCounts(planner.c_len, padding, shared, len(lengths), cut)


def plot_chunks(layouts: Mapping[str, ChunkCounts], path: Path) -> None:
    figure = Figure(figsize=(8, 0.5 + 1.5 * len(layouts)), layout="constrained")
    rows = figure.subplots(len(layouts), 2, sharex=True, squeeze=False)
    for axes, (name, counts) in zip(rows, layouts.items(), strict=True):
        for plot, values in zip(axes, (counts.padding, counts.shared), strict=True):
            plot.hist(values, bins=32, range=(0, counts.c_len))
            plot.spines[["top", "right"]].set_visible(False)
        axes[0].set_title(name, loc="left", parse_math=False)
        axes[0].set_ylabel("chunks")
    rows[-1][0].set_xlabel("padding tokens in a chunk")
    rows[-1][1].set_xlabel("shared tokens in a chunk")
    with open_output(path) as file:
        figure.savefig(file, format=path.suffix[1:].lower())


def _layout(config: Config) -> tuple[Planner, WordPieces]:
    try:
        model = config["components"]["transformer"]["model"]
        name, get_spans = model["name"], model["get_spans"]
    except KeyError:
        raise InputError(
            "The config has no chunk layout: [components.transformer.model] needs `name` and "
            "`get_spans`."
        ) from None
    planner = planner_of(registry.resolve({"get_spans": get_spans})["get_spans"])
    return planner, WordPieces.from_pretrained(name)
