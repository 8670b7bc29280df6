"""Dynamic-filled contextualized sentence chunks (de Lima et al., SemEval-2023).

A chunk reads: CLS, left edge, SEP, each core sentence and a SEP, right edge, SEP.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import accumulate, chain

# CLS, the SEP after the left edge, and the SEP after the right edge.
FRAME_PIECES = 3


@dataclass(frozen=True)
class Chunk:
    """The sentences at a chunk's core, and the word pieces of context on each side."""

    core: range
    left: int
    right: int


@dataclass(frozen=True)
class PackedChunk:
    """A chunk's word-piece ids, and the position of the SEP on each side of every core sentence."""

    ids: list[int]
    separators: list[int]


@dataclass(frozen=True)
class ChunkPlanner:
    """Lays sentences out in chunks of `c_len` pieces, keeping at least `m` for the edges."""

    c_len: int
    m: int

    def __post_init__(self) -> None:
        if self.longest_sentence < 1 or not 0 <= self.m < self.c_len:
            raise ValueError(
                f"Chunks need c_len of at least 5 and 0 <= m < c_len; "
                f"got c_len={self.c_len}, m={self.m}."
            )

    @property
    def longest_sentence(self) -> int:
        return self.c_len - FRAME_PIECES - 1

    def plan(self, lengths: Sequence[int], *, shift: float = 0.0) -> list[Chunk]:
        """Plan chunks from each sentence's word-piece count, in linear time.

        `shift` leaves that share of the first core empty, which moves every later border.
        """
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

    def pack(
        self, sentences: Sequence[Sequence[int]], *, cls: int, sep: int, shift: float = 0.0
    ) -> list[PackedChunk]:
        """Turn each sentence's word-piece ids into the chunks that an encoder reads."""
        sentences = [sentence[: self.longest_sentence] for sentence in sentences]
        lengths = [len(sentence) for sentence in sentences]
        offsets = [0, *accumulate(lengths)]
        pieces = list(chain.from_iterable(sentences))
        packed = []
        for chunk in self.plan(lengths, shift=shift):
            start, end = offsets[chunk.core.start], offsets[chunk.core.stop]
            ids = [cls, *pieces[start - chunk.left : start], sep]
            separators = [len(ids) - 1]
            for index in chunk.core:
                ids += [*sentences[index], sep]
                separators.append(len(ids) - 1)
            ids += [*pieces[end : end + chunk.right], sep]
            packed.append(PackedChunk(ids, separators))
        return packed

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
