"""Sentence vectors from a transformer that reads each sentence alone and is never trained.

Its states cannot change, so training keeps them in a cache. A loaded pipeline never opens it.
"""

import hashlib
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any

import torch
from spacy.tokens import Doc
from thinc.api import Model, torch2xp
from thinc.types import Floats2d
from torch import Tensor, nn

from ..cache import cached_map
from ..chunking import single_sentences
from ..errors import RRLError
from .hsln import WordPooling
from .pretrained import PretrainedModule, load_pretrained
from .sentences import sentence_texts
from .shim import ModuleShim, with_backprop
from .standardizer import Standardizer

BATCH_SIZE = 16


@dataclass(frozen=True)
class FrozenSettings:
    c_len: int
    layers: tuple[int, ...]
    # One row for a sentence, in place of one for each word piece.
    means: bool


class FrozenTransformer(PretrainedModule):
    def __init__(self, settings: FrozenSettings, **saved: Any) -> None:
        super().__init__(settings.c_len, **saved)
        self.settings = settings
        self.planner = single_sentences(settings.c_len)
        depth = self.transformer.config.num_hidden_layers
        if not settings.layers or max(map(abs, settings.layers)) > depth:
            raise RRLError(f"`layers` takes numbers from 0 to {depth}; got {[*settings.layers]}.")
        self.n_outputs = self.width * len(settings.layers)

    def digest(self) -> str:
        digest = hashlib.sha256(f"{self.settings} {self.wordpieces}".encode())
        for weights in self.state_dict().values():
            digest.update(weights.cpu().numpy())
        return digest.hexdigest()

    def states(self, sentences: Sequence[str], cache: Path | None, name: str) -> list[Tensor]:
        """Each sentence's [rows, n_outputs], in bf16."""
        found = cached_map(self._encode, sentences, cache=cache, name=name, batch_size=BATCH_SIZE)
        arrays = (torch.frombuffer(bytearray(data), dtype=torch.bfloat16) for data in found)
        return [array.view(-1, self.n_outputs) for array in arrays]

    @torch.no_grad()
    def _encode(self, sentences: list[str]) -> list[bytes]:
        pieces = self.wordpieces
        chunks = self.planner.pack(pieces.ids(sentences), cls=pieces.cls, sep=pieces.sep)
        lengths = [len(chunk.ids) for chunk in chunks]
        ids = self.pad([chunk.ids for chunk in chunks]).to(self.transformer.device)
        with self.autocast(bf16=True):
            layers = self.read(ids, lengths, output_hidden_states=True).hidden_states
        hidden = torch.cat([layers[layer].float() for layer in self.settings.layers], dim=2).cpu()
        states = [rows[:length] for rows, length in zip(hidden, lengths, strict=True)]
        if self.settings.means:
            states = [nn.functional.layer_norm(rows.mean(0), [self.n_outputs]) for rows in states]
        return [rows.bfloat16().view(torch.int16).numpy().tobytes() for rows in states]


@dataclass
class _Source:
    """Not among the model's attributes, as those are saved with it."""

    name: str
    overrides: dict[str, Any]
    cache: Path | None
    # Set by initialization alone, which is what turns the cache on.
    digest: str = ""

    def initialize(self, shim: Any) -> int:
        module = load_pretrained(shim, self.name, self.overrides)
        if self.cache:
            self.digest = module.digest()
        return module.n_outputs

    def states(self, shim: Any, doc: Doc) -> list[Tensor]:
        cache = Path(self.cache) if self.cache and self.digest else None
        return shim.module.states(sentence_texts(doc), cache, self.digest)


def build_frozen_means(
    name: str,
    layers: list[int],
    c_len: int = 128,
    cache: Path | None = None,
    transformer_config: dict[str, Any] | None = None,
) -> Model[list[Doc], list[Floats2d]]:
    """The mean of a sentence's word pieces at each of `layers`, joined and standardized."""
    source = _Source(name, transformer_config or {}, cache)
    frozen = _frozen_shim(FrozenSettings(c_len, tuple(layers), means=True))
    return Model(
        "frozen_means",
        partial(_means, source),
        init=partial(_init_means, source),
        shims=[frozen, ModuleShim(Standardizer)],
        dims={"nO": None},
    )


def build_hsln_encoder(
    name: str,
    c_len: int = 128,
    lstm_width: int = 758,
    attention_width: int = 200,
    contexts: int = 1,
    cache: Path | None = None,
) -> Model[list[Doc], list[Floats2d]]:
    """HSLN's lower half: the last layer's word pieces, a BiLSTM, and attention pooling."""
    source = _Source(name, {}, cache)
    pooling = ModuleShim(partial(WordPooling, lstm_width, attention_width, contexts))
    return Model(
        "hsln_encoder",
        partial(_pool, source),
        init=partial(_init_pooling, source),
        shims=[_frozen_shim(FrozenSettings(c_len, (-1,), means=False)), pooling],
        dims={"nO": None},
        attrs={"dropout_rate": 0.0},
    )


def _frozen_shim(settings: FrozenSettings) -> ModuleShim:
    return ModuleShim(partial(FrozenTransformer, settings), stored_dtype=torch.float16)


def _init_means(source: _Source, model: Model, X: Any = None, Y: Any = None) -> None:
    frozen: Any = model.shims[0]
    scaling: Any = model.shims[1]
    model.set_dim("nO", source.initialize(frozen))
    standardizer = scaling.build(width=model.get_dim("nO"))
    sample = [row for doc in X or [] for row in source.states(frozen, doc)]
    if len(sample) > 1:
        standardizer.fit(torch.cat(sample))


def _init_pooling(source: _Source, model: Model, X: Any = None, Y: Any = None) -> None:
    pooling: Any = model.shims[1]
    model.set_dim("nO", pooling.build(n_inputs=source.initialize(model.shims[0])).n_outputs)


def _means(
    source: _Source, model: Model, docs: list[Doc], is_train: bool
) -> tuple[list[Any], Callable]:
    frozen, scaling = model.shims
    nothing = torch.zeros(0, model.get_dim("nO"))
    vectors = [torch.cat([nothing, *source.states(frozen, doc)]) for doc in docs]
    return [torch2xp(scaling((rows,), False)[0]) for rows in vectors], lambda gradients: docs


def _pool(
    source: _Source, model: Model, docs: list[Doc], is_train: bool
) -> tuple[list[Any], Callable]:
    frozen, pooling = model.shims
    dropout = model.attrs["dropout_rate"]
    vectors = [pooling((source.states(frozen, doc), dropout), is_train)[0] for doc in docs]
    return with_backprop(vectors, docs)
