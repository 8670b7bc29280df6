"""Ways to lay a document's sentences out in chunks (de Lima et al., SemEval-2023)."""

from abc import ABC, abstractmethod
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import accumulate, chain
from typing import NamedTuple

from .errors import RRLError

# In DFCSC: CLS, the SEP after the left edge, and the SEP after the right edge.
FRAME_PIECES = 3

Pieces = Sequence[int]


@dataclass(frozen=True)
class Chunk:
    """The sentences at a chunk's core, and the word pieces of context on each side."""

    core: range
    left: int
    right: int


class PackedChunk(NamedTuple):
    """A chunk's word-piece ids, and the position of the special token on each side of every core
    sentence."""

    ids: Pieces
    separators: Sequence[int]


class Planner(ABC):
    c_len: int

    @property
    @abstractmethod
    def longest_sentence(self) -> int:
        """A sentence is cut at this many pieces."""

    @abstractmethod
    def plan(self, lengths: Sequence[int], *, shift: float = 0.0) -> list[Chunk]:
        """Plan chunks from each sentence's word-piece count. `shift`, from 0 to 1, moves their
        borders if the layout leaves them free."""

    @abstractmethod
    def _edges(self, sentences: list[Pieces], sep: int, shift: float) -> Iterator[_Framed]:
        """Each chunk's core, with the ids that stand between it and CLS, and those after it."""

    def pack(
        self, sentences: Sequence[Pieces], *, cls: int, sep: int, shift: float = 0.0
    ) -> list[PackedChunk]:
        """Turn each sentence's word-piece ids into the chunks that an encoder reads."""
        cut = [sentence[: self.longest_sentence] for sentence in sentences]
        packed = []
        for before, core, after in self._edges(cut, sep, shift):
            ids = [cls, *before]
            separators = [len(ids) - 1]
            for index in core:
                ids += [*cut[index], sep]
                separators.append(len(ids) - 1)
            packed.append(PackedChunk([*ids, *after], separators))
        return packed


_Framed = tuple[Pieces, range, Pieces]


@dataclass(frozen=True)
class DynamicPlanner(Planner):
    """DFCSC: chunks of `c_len` pieces, of which at least `m` are kept for the edges.

    A chunk reads: CLS, left edge, SEP, each core sentence and a SEP, right edge, SEP.
    """

    c_len: int
    m: int

    def __post_init__(self) -> None:
        if self.longest_sentence < 1 or not 0 <= self.m < self.c_len:
            raise RRLError(
                f"Chunks need c_len of at least 5 and 0 <= m < c_len; "
                f"got c_len={self.c_len}, m={self.m}."
            )

    @property
    def longest_sentence(self) -> int:
        return self.c_len - FRAME_PIECES - 1

    def plan(self, lengths: Sequence[int], *, shift: float = 0.0) -> list[Chunk]:
        lengths = [min(length, self.longest_sentence) for length in lengths]
        offsets = [0, *accumulate(lengths)]
        chunks = []
        for core in self._cores(lengths, shift):
            before, after = offsets[core.start], offsets[-1] - offsets[core.stop]
            room = self.c_len - FRAME_PIECES - len(core) - (offsets[core.stop] - before)
            # The edges grow in turn, left first; one that runs out leaves the rest to the other.
            left = min(before, max((room + 1) // 2, room - after))
            chunks.append(Chunk(core, left, min(after, room - left)))
        return chunks

    def _edges(self, sentences: list[Pieces], sep: int, shift: float) -> Iterator[_Framed]:
        lengths = [len(sentence) for sentence in sentences]
        offsets = [0, *accumulate(lengths)]
        pieces = list(chain.from_iterable(sentences))
        for chunk in self.plan(lengths, shift=shift):
            start, end = offsets[chunk.core.start], offsets[chunk.core.stop]
            left, right = pieces[start - chunk.left : start], pieces[end : end + chunk.right]
            yield [*left, sep], chunk.core, [*right, sep]

    def _cores(self, lengths: Sequence[int], shift: float) -> Iterator[range]:
        capacity = self.c_len - max(self.m + 2, FRAME_PIECES)
        first, used = 0, int(shift * capacity)
        for index, length in enumerate(lengths):
            if index > first and used + length + 1 > capacity:
                yield range(first, index)
                first, used = index, 0
            used += length + 1
        if lengths:
            yield range(first, len(lengths))


@dataclass(frozen=True)
class HalvingPlanner(Planner):
    """The paper's baselines. The document is halved until each part has at most `core_sentences`
    and fits; then each part borrows up to `edge_sentences` from the part on either side.

    A chunk reads: CLS, then each sentence and a SEP.
    """

    c_len: int
    sentence_length: int
    core_sentences: int
    edge_sentences: int = 0

    def __post_init__(self) -> None:
        if min(self.sentence_length, self.core_sentences, self.edge_sentences + 1) < 1:
            raise RRLError(f"A chunk needs a core sentence of at least one piece; got {self}.")
        if self._capacity <= self.sentence_length:
            raise RRLError(
                f"c_len={self.c_len} cannot hold CLS and {1 + 2 * self.edge_sentences} sentences "
                f"of {self.sentence_length} pieces, each with its SEP."
            )

    @property
    def longest_sentence(self) -> int:
        return self.sentence_length

    @property
    def _capacity(self) -> int:
        return self.c_len - 1 - 2 * self.edge_sentences * (self.sentence_length + 1)

    def plan(self, lengths: Sequence[int], *, shift: float = 0.0) -> list[Chunk]:
        lengths = [min(length, self.sentence_length) for length in lengths]
        return [
            Chunk(core, sum(lengths[i] for i in left), sum(lengths[i] for i in right))
            for left, core, right in self._parts(lengths)
        ]

    def _edges(self, sentences: list[Pieces], sep: int, shift: float) -> Iterator[_Framed]:
        def joined(indices: range) -> Pieces:
            return [piece for index in indices for piece in (*sentences[index], sep)]

        for left, core, right in self._parts([len(sentence) for sentence in sentences]):
            yield joined(left), core, joined(right)

    def _parts(self, lengths: Sequence[int]) -> Iterator[tuple[range, range, range]]:
        """The sentences of each chunk's left edge, core and right edge."""
        cores = [range(0), *self._halve(range(len(lengths)), lengths), range(0)]
        edge = self.edge_sentences
        for before, core, after in zip(cores, cores[1:], cores[2:], strict=False):
            yield before[::-1][:edge][::-1], core, after[:edge]

    def _halve(self, part: range, lengths: Sequence[int]) -> Iterator[range]:
        if len(part) > self.core_sentences or sum(lengths[i] + 1 for i in part) > self._capacity:
            yield from self._halve(part[: len(part) // 2], lengths)
            yield from self._halve(part[len(part) // 2 :], lengths)
        elif part:
            yield part


def single_sentences(c_len: int) -> Planner:
    """SingleSC: CLS, one sentence, SEP."""
    return HalvingPlanner(c_len, sentence_length=c_len - 2, core_sentences=1)
