"""Sentence vectors with no transformer: a table of word pieces, and one convolution over them."""

from collections.abc import Callable, Sequence
from dataclasses import asdict, dataclass
from functools import partial
from itertools import chain
from typing import Any

import numpy
import torch
from spacy.tokens import Doc
from thinc.api import Model
from thinc.types import Floats2d
from torch import Tensor, nn
lazy from transformers import AutoModel

from ..errors import RRLError
from .sentences import sentence_texts
from .shim import ModuleShim, with_backprop
from .wordpieces import WordPieces

# These two bound the memory that a document takes, whatever its length.
SENTENCES_A_BLOCK = 512
LONGEST_SENTENCE = 512


@dataclass(frozen=True)
class ConvolutionSettings:
    piece_width: int
    window: int
    width: int
    piece_dropout: float
    trains_table: bool

    def __post_init__(self) -> None:
        if self.window < 1 or self.window % 2 == 0:
            raise RRLError(f"window must be an odd number of word pieces; got {self.window}.")


class PieceConvolution(nn.Module):
    def __init__(
        self, settings: ConvolutionSettings, *, n_pieces: int, wordpieces: dict[str, Any]
    ) -> None:
        super().__init__()
        self.settings = settings
        self.wordpieces = WordPieces(**wordpieces)
        # Its values are about to be replaced, and drawing random ones would slow every load.
        zeros = torch.zeros(n_pieces, settings.piece_width)
        self.table = nn.Embedding.from_pretrained(zeros, freeze=not settings.trains_table)
        self.taps = nn.Linear(settings.piece_width, settings.window * settings.width)
        self.n_outputs = 2 * settings.width

    def forward(self, sentences: Sequence[Sequence[int]]) -> Tensor:
        """[sentences, 2 * width]: each feature's strongest match, and its mean."""
        starts = range(0, len(sentences), SENTENCES_A_BLOCK)
        blocks = [self._encode(sentences[start : start + SENTENCES_A_BLOCK]) for start in starts]
        return torch.cat([self.taps.weight.new_zeros(0, self.n_outputs), *blocks])

    def _encode(self, sentences: Sequence[Sequence[int]]) -> Tensor:
        window, bag = self.settings.window, nn.functional.embedding_bag
        ids, middles, offsets = self._laid_out(sentences)
        # A judgment repeats its words, so each distinct piece is multiplied once and looked up.
        distinct, places = ids.unique(return_inverse=True)
        pieces = nn.functional.layer_norm(self.table(distinct), [self.settings.piece_width])
        taps = self.taps(pieces).view(-1, self.settings.width)
        windows = places.unfold(0, window, 1)[middles - window // 2]
        matches = bag(windows * window + torch.arange(window).to(ids), taps, mode="sum").relu_()
        every = torch.arange(len(matches)).to(ids)
        pooled = [bag(every, matches, offsets, mode=mode) for mode in ("max", "mean")]
        return torch.cat([nn.functional.layer_norm(part, part.shape[1:]) for part in pooled], 1)

    def _laid_out(self, sentences: Sequence[Sequence[int]]) -> tuple[Tensor, Tensor, Tensor]:
        """The pieces, with enough SEPs between sentences that no window holds two; where the
        sentences' own pieces are; and how many of those come before each sentence."""
        device, reach = self.taps.weight.device, self.settings.window // 2
        cut = [sentence[:LONGEST_SENTENCE] for sentence in sentences]
        own = torch.from_numpy(numpy.fromiter(chain.from_iterable(cut), "int64"))
        if self.training:
            own[torch.rand(len(own)) < self.settings.piece_dropout] = self.wordpieces.mask
        lengths = torch.tensor([len(sentence) for sentence in cut])
        middles = torch.arange(len(own)) + reach * (1 + torch.repeat_interleave(lengths))
        ids = torch.full([len(own) + reach * (len(cut) + 1) + 1], self.wordpieces.sep)
        ids[middles] = own
        return ids.to(device), middles.to(device), (lengths.cumsum(0) - lengths).to(device)


def build_piece_convolution(
    name: str,
    piece_width: int = 160,
    window: int = 3,
    width: int = 256,
    piece_dropout: float = 0.15,
    learn_rate_scale: float = 0.0,
) -> Model[list[Doc], list[Floats2d]]:
    """docs/components.md explains each setting."""
    settings = ConvolutionSettings(piece_width, window, width, piece_dropout, learn_rate_scale > 0)
    shim = ModuleShim(
        partial(PieceConvolution, settings),
        learn_rate_scales={"table": learn_rate_scale},
        int8_embeddings=True,
    )
    init = partial(_init, name, piece_width)
    return Model("piece_convolution", _forward, init=init, shims=[shim], dims={"nO": 2 * width})


def _init(name: str, piece_width: int, model: Model, X: Any = None, Y: Any = None) -> None:
    """The table starts as the principal components of a transformer's own."""
    shim: Any = model.shims[0]
    wordpieces = WordPieces.from_pretrained(name)
    table = AutoModel.from_pretrained(name).get_input_embeddings().weight.detach().float()
    table = nn.functional.normalize(table - table.mean(0))
    # Of the pieces that judgments use, which are few of them all.
    used = {i for doc in X or [] for ids in wordpieces.ids(sentence_texts(doc)) for i in ids}
    sample = table[sorted(used)] if len(used) > table.shape[1] else table
    components = torch.linalg.eigh(sample.T @ sample).eigenvectors
    # The strongest come last. A wider table than the transformer's is filled with zeros.
    components = nn.functional.pad(components, [piece_width - len(components), 0])
    module = shim.build(n_pieces=len(table), wordpieces=asdict(wordpieces))
    module.table.weight.data.copy_(nn.functional.layer_norm(table @ components, [piece_width]))


def _forward(model: Model, docs: list[Doc], is_train: bool) -> tuple[list[Any], Callable]:
    shim: Any = model.shims[0]
    pieces = [shim.module.wordpieces.ids(sentence_texts(doc)) for doc in docs]
    vectors = [shim((sentences,), is_train)[0] for sentences in pieces]
    return with_backprop(vectors, docs)
