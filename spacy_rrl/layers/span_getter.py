"""Each chunk layout as a spacy-transformers span getter."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property

import numpy
from spacy.tokens import Doc, Span

from ..chunking import DynamicPlanner, HalvingPlanner, Planner, single_sentences
from ..errors import RRLError
from .sentences import Indices, sentence_tokens
from .wordpieces import WordPieces

# The stock TransformerModel puts a CLS and a SEP around each span.
STOCK_FRAME_PIECES = 2


@dataclass
class ChunkSpans:
    """Our encoder takes `planner` and packs word pieces itself.

    Any other model calls this object and gets each chunk as a Span. Edges then stop at whole
    tokens, and a sentence longer than a chunk is spread over several, since listeners need a
    state for every token.
    """

    planner: Planner
    tokenizer: str | None

    def __call__(self, docs: Iterable[Doc]) -> list[list[Span]]:
        return [list(self._spans(doc)) if len(doc) else [] for doc in docs]

    @cached_property
    def _wordpieces(self) -> WordPieces:
        if self.tokenizer is None:
            raise RRLError(
                "Outside spacy-rrl.ChunkEncoder.v1, a span getter needs its `tokenizer` setting: "
                "give it the name of the transformer."
            )
        return WordPieces.from_pretrained(self.tokenizer)

    def _spans(self, doc: Doc) -> Iterator[Span]:
        pieces_before = self._pieces_before(doc)
        borders = self._borders(doc, pieces_before)
        for chunk in self.planner.plan(numpy.diff(pieces_before[borders]).tolist()):
            first, stop = borders[chunk.core.start], borders[chunk.core.stop]
            start = pieces_before.searchsorted(pieces_before[first] - chunk.left)
            end = pieces_before.searchsorted(pieces_before[stop] + chunk.right, "right") - 1
            yield from self._fitted(doc[int(start) : int(end)], core=doc[first:stop])

    def _pieces_before(self, doc: Doc) -> Indices:
        """How many word pieces come before each token, and before the end."""
        piece_ends = [end for _, end in self._wordpieces.encode(doc.text).offsets]
        counts = numpy.searchsorted(piece_ends, doc.to_array("IDX")[1:], "right")
        return numpy.concatenate([[0], counts, [len(piece_ends)]])

    def _borders(self, doc: Doc, pieces_before: Indices) -> list[int]:
        """The tokens at which sentences start, and further cuts within over-long ones."""
        borders = [0]
        for stop in [*sentence_tokens(doc)[1:, 0].tolist(), len(doc)]:
            while borders[-1] < stop:
                limit = pieces_before[borders[-1]] + self.planner.longest_sentence
                reach = int(pieces_before.searchsorted(limit, "right")) - 1
                borders.append(min(stop, max(reach, borders[-1] + 1)))
        return borders

    def _fitted(self, span: Span, *, core: Span) -> Iterator[Span]:
        """Text taken out of its context can need more pieces than it did there."""
        doc = span.doc
        room = self.planner.c_len - STOCK_FRAME_PIECES
        while len(span) > 1 and len(self._wordpieces.encode(span.text)) > room:
            if span.start < core.start:
                span = span[1:]
            elif span.end > core.end:
                span = span[:-1]
            else:
                yield doc[core.start : core.start + 1]
                span = core = core[1:]
        yield span


def dfcsc_spans(c_len: int = 512, m: int = 250, tokenizer: str | None = None) -> ChunkSpans:
    return ChunkSpans(DynamicPlanner(c_len, m), tokenizer)


def single_sentence_spans(c_len: int = 512, tokenizer: str | None = None) -> ChunkSpans:
    return ChunkSpans(single_sentences(c_len), tokenizer)


def cohan_spans(
    c_len: int = 512,
    sentence_length: int = 85,
    core_sentences: int = 7,
    tokenizer: str | None = None,
) -> ChunkSpans:
    return ChunkSpans(HalvingPlanner(c_len, sentence_length, core_sentences), tokenizer)


def sharing_edges_spans(
    c_len: int = 512,
    sentence_length: int = 80,
    core_sentences: int = 2,
    edge_sentences: int = 2,
    tokenizer: str | None = None,
) -> ChunkSpans:
    planner = HalvingPlanner(c_len, sentence_length, core_sentences, edge_sentences)
    return ChunkSpans(planner, tokenizer)


def planner_of(get_spans: Callable) -> Planner:
    if not isinstance(get_spans, ChunkSpans):
        raise RRLError(
            "`get_spans` must be one of spacy-rrl's span getters, such as spacy-rrl.dfcsc_spans.v1."
        )
    return get_spans.planner
