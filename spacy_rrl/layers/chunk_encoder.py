"""The torch side of the encoder: a document's sentences in, a few states for each one out."""

import json
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import accumulate, chain, pairwise
from typing import Any

import torch
from torch import Tensor, nn
from torch.utils.checkpoint import checkpoint
from transformers import AutoConfig, AutoModel

from ..chunking import ChunkPlanner, PackedChunk
from ..errors import RRLError
from ..progress import progress_bar
from .phrases import PhraseDetector
from .wordpieces import WordPieces

# What is kept of a sentence: its chunk's CLS, the SEP after it, the mean of its own pieces and,
# if asked for, its cue phrases.
STATES = ("cls", "sep", "mean", "phrases")
# A document of this many chunks, about 100 pages, shows its progress.
MANY_CHUNKS = 200


@dataclass(frozen=True)
class EncoderSettings:
    """These come from the config at each load, so that overrides take effect."""

    planner: ChunkPlanner
    phrases: bool
    sub_batch: int
    bf16: bool
    frozen: tuple[str, ...]
    piece_dropout: float
    shift_chunks: bool

    def __post_init__(self) -> None:
        if self.sub_batch < 1:
            raise RRLError(f"sub_batch must be at least 1; got {self.sub_batch}.")


def has_native_bf16(device: torch.device) -> bool:
    if device.type == "cuda":
        return torch.cuda.is_bf16_supported(including_emulation=False)
    return device.type == "cpu" and bool(torch.cpu.get_capabilities().get("avx512_bf16"))


class ChunkEncoder(nn.Module):
    def __init__(
        self, settings: EncoderSettings, *, config_json: str, wordpieces: dict[str, Any]
    ) -> None:
        super().__init__()
        self.settings = settings
        self.wordpieces = WordPieces(**wordpieces)
        config = AutoConfig.for_model(**json.loads(config_json))
        longest = min(self.wordpieces.max_length, config.max_position_embeddings)
        if settings.planner.c_len > longest:
            raise RRLError(
                f"c_len is {settings.planner.c_len}, but this encoder reads at most {longest}."
            )
        self.transformer = AutoModel.from_config(config, dtype=torch.float32)
        self.transformer.pooler = None
        for name in settings.frozen:
            self.transformer.get_submodule(name).requires_grad_(False)
        n_inputs = self.transformer.get_input_embeddings().embedding_dim
        self.phrases = PhraseDetector(n_inputs, self.width) if settings.phrases else None
        self.n_states = len(STATES) if settings.phrases else STATES.index("phrases")

    @property
    def width(self) -> int:
        return self.transformer.config.hidden_size

    def forward(self, sentences: Sequence[str], keep_last: bool = False) -> Tensor:
        """One document's [sentences, states, width]. A sub-batch never mixes documents, since in
        bf16 a result can depend on the shape of its batch.

        The backward pass computes each sub-batch again, so that it holds one at a time.
        `keep_last` spares the last one that, as the backward pass starts there.
        """
        settings, device = self.settings, self.transformer.device
        chunks = settings.planner.pack(
            self.wordpieces.ids(sentences),
            cls=self.wordpieces.cls,
            sep=self.wordpieces.sep,
            shift=float(torch.rand(())) if self.training and settings.shift_chunks else 0.0,
        )
        states = [torch.zeros(0, self.n_states, self.width, device=device)]
        stops: Iterable[int] = range(len(chunks), 0, -settings.sub_batch)[::-1]
        if len(chunks) >= MANY_CHUNKS and not self.training:
            stops = progress_bar(stops, desc="Labelling a long judgment", unit="batch")
        with torch.autocast(device.type, torch.bfloat16, settings.bf16 and has_native_bf16(device)):
            for stop in stops:
                batch = chunks[max(stop - settings.sub_batch, 0) : stop]
                ids = self._ids(batch).to(device)
                if self.training and not (keep_last and stop == len(chunks)):
                    states.append(checkpoint(self._encode, ids, batch, use_reentrant=False))
                else:
                    states.append(self._encode(ids, batch))
        return torch.cat(states)

    def _ids(self, chunks: Sequence[PackedChunk]) -> Tensor:
        pieces = self.wordpieces
        rows = [torch.tensor(chunk.ids) for chunk in chunks]
        ids = nn.utils.rnn.pad_sequence(rows, batch_first=True, padding_value=pieces.pad)
        if self.training:
            is_text = ~torch.isin(ids, torch.tensor([pieces.cls, pieces.sep, pieces.pad]))
            ids[is_text & (torch.rand(ids.shape) < self.settings.piece_dropout)] = pieces.mask
        return ids

    def _encode(self, ids: Tensor, chunks: Sequence[PackedChunk]) -> Tensor:
        device, length = ids.device, ids.shape[1]
        lengths = torch.tensor([len(chunk.ids) for chunk in chunks])
        mask = (torch.arange(length) < lengths[:, None]).to(device)
        hidden = self.transformer(input_ids=ids, attention_mask=mask).last_hidden_state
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


def load_pretrained(name: str, overrides: dict[str, Any]) -> tuple[dict[str, Any], dict]:
    """A Hugging Face model as ChunkEncoder's saved arguments and its transformer's weights."""
    wordpieces = WordPieces.from_pretrained(name)
    transformer = AutoModel.from_pretrained(name, dtype=torch.float32, **overrides)
    transformer.pooler = None
    config = json.loads(transformer.config.to_json_string(use_diff=False))
    config.pop("_name_or_path", None)
    spec = {"config_json": json.dumps(config), "wordpieces": vars(wordpieces)}
    return spec, transformer.state_dict()
