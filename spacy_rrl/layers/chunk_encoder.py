"""The torch side of the encoder: chunks in, a few states for each core sentence out."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import accumulate, chain, pairwise
from typing import Any

import torch
from torch import Tensor, nn
from torch.utils.checkpoint import checkpoint

from ..chunking import PackedChunk, Planner
from ..errors import RRLError
from ..progress import progress_bar
from .attention import use_fastest_attention
from .int8 import use_int8
from .phrases import PhraseDetector
from .pretrained import PretrainedModule
from .standardizer import RunningStandardizer

# What is kept of a sentence: its chunk's CLS, the SEP after it, the mean of its own pieces and,
# if asked for, its cue phrases.
STATES = ("cls", "sep", "mean", "phrases")
# A document of this many word pieces, about 100 pages, shows its progress.
MANY_PIECES = 100_000
# One more pass through the encoder costs about as much as this many pieces.
MOST_PADDING = 24
# In prediction on a CPU. Memory for more would be asked of the system anew in every layer.
PIECES_A_PASS = 1024
# One is always padding: a batch with none would go to another attention kernel.
GPU_ROWS = 32


@dataclass(frozen=True)
class EncoderSettings:
    """These come from the config at each load, so that overrides take effect."""

    planner: Planner
    phrases: bool
    sub_batch: int
    bf16: bool
    int8: bool
    attention: str | None
    frozen: tuple[str, ...]
    piece_dropout: float
    shift_chunks: bool
    standardize: bool

    def __post_init__(self) -> None:
        if self.sub_batch < 1:
            raise RRLError(f"sub_batch must be at least 1; got {self.sub_batch}.")


class ChunkEncoder(PretrainedModule):
    def __init__(self, settings: EncoderSettings, **saved: Any) -> None:
        super().__init__(settings.planner.c_len, **saved)
        self.settings = settings
        if settings.attention:
            self.transformer.set_attn_implementation(settings.attention)
        else:
            use_fastest_attention(self.transformer)
        if settings.int8:
            use_int8(self.transformer)
        for name in settings.frozen:
            self.transformer.get_submodule(name).requires_grad_(False)
        n_inputs = self.transformer.get_input_embeddings().embedding_dim
        self.phrases = PhraseDetector(n_inputs, self.width) if settings.phrases else None
        self.n_states = len(STATES) if settings.phrases else STATES.index("phrases")
        size = self.n_states * self.width
        self.scaling = RunningStandardizer(width=size) if settings.standardize else nn.Identity()

    @property
    def mixes_documents(self) -> bool:
        """A GPU needs more chunks at once than one document has. Every batch then has one shape,
        since rounding can depend on it."""
        return self.transformer.device.type == "cuda" and not self.training

    def pack(self, sentences: Sequence[str], *, is_train: bool = False) -> list[PackedChunk]:
        shift = float(torch.rand(())) if is_train and self.settings.shift_chunks else 0.0
        pieces = self.wordpieces
        return self.settings.planner.pack(
            pieces.ids(sentences), cls=pieces.cls, sep=pieces.sep, shift=shift
        )

    def forward(self, chunks: Sequence[PackedChunk]) -> Tensor:
        """[core sentences, states, width].

        The backward pass computes each sub-batch again, so that it holds one at a time. The last
        is spared, as the backward pass starts there.
        """
        settings, device = self.settings, self.transformer.device
        states = [torch.zeros(0, self.n_states, self.width, device=device)]
        size = GPU_ROWS - 1 if self.mixes_documents else settings.sub_batch
        stops: Iterable[int] = range(len(chunks), 0, -size)[::-1]
        if not self.training and sum(len(chunk.ids) for chunk in chunks) >= MANY_PIECES:
            stops = progress_bar(stops, desc="Labelling a long judgment", unit="batch")
        with self.autocast(settings.bf16):
            for stop in stops:
                batch = chunks[max(stop - size, 0) : stop]
                ids = self._ids(batch).to(device)
                if self.training and stop < len(chunks):
                    states.append(checkpoint(self._encode, ids, batch, use_reentrant=False))
                else:
                    states.append(self._encode(ids, batch))
        joined = torch.cat(states)
        return self.scaling(joined.flatten(1)).view_as(joined)

    def _ids(self, chunks: Sequence[PackedChunk]) -> Tensor:
        pieces = self.wordpieces
        ids = self.pad([chunk.ids for chunk in chunks])
        if self.mixes_documents:
            room = [0, self.settings.planner.c_len - ids.shape[1], 0, GPU_ROWS - len(ids)]
            return nn.functional.pad(ids, room, value=pieces.pad)
        if self.training:
            is_text = ~torch.isin(ids, torch.tensor([pieces.cls, pieces.sep, pieces.pad]))
            ids[is_text & (torch.rand(ids.shape) < self.settings.piece_dropout)] = pieces.mask
        return ids

    def _encode(self, ids: Tensor, chunks: Sequence[PackedChunk]) -> Tensor:
        device, length = ids.device, ids.shape[1]
        hidden = self._last_states(ids, [len(chunk.ids) for chunk in chunks])
        sentences = [
            range(row * length + before + 1, row * length + after)
            for row, chunk in enumerate(chunks)
            for before, after in pairwise(chunk.separators)
        ]
        pieces, offsets, separators = (
            torch.tensor(indices, dtype=torch.long, device=device)
            for indices in (
                list(chain.from_iterable(sentences)),
                [0, *accumulate(map(len, sentences[:-1]))],
                [sentence.stop for sentence in sentences],
            )
        )
        hidden = hidden.flatten(0, 1).float()
        states = [
            hidden[separators // length * length],
            hidden[separators],
            nn.functional.embedding_bag(pieces, hidden, offsets, mode="mean"),
        ]
        if self.phrases is not None:
            embeddings = self.transformer.get_input_embeddings()(ids)
            states.append(self.phrases(embeddings, pieces, offsets))
        return torch.stack(states, dim=1)

    def _last_states(self, ids: Tensor, lengths: Sequence[int]) -> Tensor:
        """On a CPU padding costs as much as text, so rows of unlike length are read apart."""
        groups = _like_lengths(lengths, ids.numel() if self.training else PIECES_A_PASS)
        if ids.is_cuda or self.mixes_documents or len(groups) == 1:
            return self.read(ids, [*lengths, *[1] * (len(ids) - len(lengths))]).last_hidden_state
        states = torch.zeros(*ids.shape, self.width, device=ids.device)
        for rows in groups:
            longest = lengths[rows[0]]
            output = self.read(ids[rows, :longest], [lengths[row] for row in rows])
            states[rows, :longest] = output.last_hidden_state.float()
        return states


def _like_lengths(lengths: Sequence[int], most_pieces: int) -> list[list[int]]:
    """Row numbers in groups, the longest first in each."""
    groups: list[list[int]] = []
    for row in sorted(range(len(lengths)), key=lambda row: -lengths[row]):
        longest = lengths[groups[-1][0]] if groups else 0
        fits = groups and longest * (len(groups[-1]) + 1) <= most_pieces
        if not fits or longest - lengths[row] > MOST_PADDING:
            groups.append([])
        groups[-1].append(row)
    return groups
