"""The categorizer's and the segmenter's models.

Both give each Doc a tuple of torch tensors, the first being its sentences' label scores, and take
a tuple of gradients back. A Doc with no sentences gets an empty tuple.
"""

from collections.abc import Callable, Iterable
from functools import partial
from typing import Any

import torch
from spacy.tokens import Doc
from thinc.api import Model, torch2xp
from thinc.types import Floats2d
from torch import Tensor, nn

from ..cues import cues_of
from .document import DocumentLayer
from .hsln import SentenceLSTM
from .sentences import sentence_texts
from .shim import ModuleShim

SentenceVectors = Model[list[Doc], list[Floats2d]]
Scores = tuple[Tensor, ...]
Head = Model[list[Doc], list[Scores]]


class SentenceClassifier(nn.Module):
    def __init__(self, *, n_inputs: int, n_labels: int) -> None:
        super().__init__()
        self.sentence = nn.Linear(n_inputs, n_labels)

    def forward(self, vectors: Tensor, dropout: float) -> Scores:
        return (self.sentence(nn.functional.dropout(vectors, dropout, self.training)).cpu(),)


def build_categorizer(sentence_vectors: SentenceVectors) -> Head:
    return _head("role_categorizer", sentence_vectors, SentenceClassifier)


def build_segmenter(
    sentence_vectors: SentenceVectors,
    span_scorer: Callable,
    width: int = 256,
    lstm_width: int = 160,
    horizon: int | None = None,
    cues: bool = False,
) -> Head:
    constructor = partial(DocumentLayer, span_scorer, width, lstm_width, horizon, cues)
    return _head("role_segmenter", sentence_vectors, constructor, cues=cues)


def build_hsln_segmenter(
    sentence_vectors: SentenceVectors, span_scorer: Callable, lstm_width: int = 758
) -> Head:
    constructor = partial(SentenceLSTM, span_scorer, lstm_width)
    return _head("hsln_segmenter", sentence_vectors, constructor)


def _head(
    name: str, sentence_vectors: SentenceVectors, constructor: Callable, *, cues: bool = False
) -> Head:
    return Model(
        name,
        partial(_forward, cues),
        init=_init,
        layers=[sentence_vectors],
        shims=[ModuleShim(constructor)],
        dims={"nO": None},
        attrs={"dropout_rate": 0.0, "relabel": _relabel},
    )


def _init(model: Model, X: list[Doc] | None = None, Y: Any = None) -> None:
    shim: Any = model.shims[0]
    n_inputs = model.layers[0].initialize(X=X).get_dim("nO")
    shim.build(n_inputs=n_inputs, n_labels=model.get_dim("nO"))


def _relabel(model: Model, sources: list[int | None]) -> None:
    """Give the head one label for each of `sources`: an old label's index, or None for a new one.

    An axis runs over labels, in one block or several, if its size follows their number.
    """
    shim: Any = model.shims[0]
    old, n_old = shim.module.state_dict(), shim.cfg["n_labels"]
    wider = shim.build(**{**shim.cfg, "n_labels": n_old + 1}).state_dict()
    new = shim.build(**{**shim.cfg, "n_labels": len(sources)}).state_dict()
    kept = {index: source for index, source in enumerate(sources) if source is not None}

    def places(labels: Iterable[int], n_labels: int, blocks: int) -> Tensor:
        return torch.tensor([b * n_labels + i for b in range(blocks) for i in labels]).long()

    for name, weights in old.items():
        axes = [
            (places(kept, len(sources), grown - size), places(kept.values(), n_old, grown - size))
            if grown != size
            else (torch.arange(size), torch.arange(size))
            for size, grown in zip(weights.shape, wider[name].shape, strict=True)
        ]
        target, origin = (torch.meshgrid(*side, indexing="ij") for side in zip(*axes, strict=True))
        new[name][target] = weights[origin]
    model.set_dim("nO", len(sources), force=True)


def _forward(
    takes_cues: bool, model: Model, docs: list[Doc], is_train: bool
) -> tuple[list[Scores], Callable]:
    shim: Any = model.shims[0]
    arrays, backprop_vectors = model.layers[0](docs, is_train)
    # Thinc's xp2torch would print a CuPy deprecation warning.
    inputs = [torch.from_dlpack(array).to(shim.device).requires_grad_(is_train) for array in arrays]
    dropout = model.attrs["dropout_rate"]
    outputs = []
    for doc, vectors in zip(docs, inputs, strict=True):
        cues = [torch.from_numpy(cues_of(sentence_texts(doc)))] if takes_cues else []
        outputs.append(shim((vectors, dropout, *cues), is_train)[0] if len(vectors) else ())

    def backprop(gradients: list[Scores]) -> list[Doc]:
        d_arrays = []
        for vectors, scores, d_scores in zip(inputs, outputs, gradients, strict=True):
            vectors.grad = torch.zeros_like(vectors)
            if d_scores:
                # A capped scorer's tables for long segments are constants.
                learned = [p for p in zip(scores, d_scores, strict=True) if p[0].requires_grad]
                torch.autograd.backward(*zip(*learned, strict=True))
            d_arrays.append(torch2xp(vectors.grad))
        return backprop_vectors(d_arrays)

    return outputs, backprop
