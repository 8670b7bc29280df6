"""All use of spacy-transformers' internals: our encoder behind its pipe, and its listener.

Each sentence is presented as one span of a few pieces, its STATES, so a Doc holds little.
"""

from collections.abc import Callable
from functools import partial
from typing import Any

import numpy
import torch
from spacy.tokens import Doc
from spacy_transformers.data_classes import FullTransformerBatch, TransformerData, WordpieceBatch
from spacy_transformers.layers import TransformerListener
from thinc.api import Model, torch2xp
from thinc.types import Floats3d, Ragged
from transformers.utils.generic import ModelOutput

from ..chunking import PackedChunk
from ..errors import ComponentError
from .chunk_encoder import STATES, ChunkEncoder, EncoderSettings
from .pretrained import load_pretrained
from .sentences import sentence_texts, sentence_tokens
from .shim import ModuleShim
from .span_getter import planner_of

# In `user_data`: the Doc is the core of this chunk, which was cut from a longer document.
CHUNK_KEY = "rrl_chunk"


def build_chunk_encoder(
    name: str,
    get_spans: Callable,
    phrases: bool = False,
    sub_batch: int = 4,
    bf16: bool = True,
    attention: str | None = None,
    half_size_weights: bool = True,
    learn_rate_scale: float = 1.0,
    frozen: list[str] | None = None,
    piece_dropout: float = 0.0,
    shift_chunks: bool = False,
    standardize: bool = False,
    int8: bool = False,
    int8_embeddings: bool = False,
    transformer_config: dict[str, Any] | None = None,
) -> Model[list[Doc], FullTransformerBatch]:
    """The model for a stock `transformer` pipe. docs/components.md explains each setting."""
    settings = EncoderSettings(
        planner=planner_of(get_spans),
        phrases=phrases,
        sub_batch=sub_batch,
        bf16=bf16,
        int8=int8,
        attention=attention,
        frozen=tuple(frozen or ()),
        piece_dropout=piece_dropout,
        shift_chunks=shift_chunks,
        standardize=standardize,
    )
    shim = ModuleShim(
        partial(ChunkEncoder, settings),
        learn_rate_scales={"transformer": learn_rate_scale},
        stored_dtype=torch.float16 if half_size_weights else torch.float32,
        int8_embeddings=int8_embeddings,
    )
    return Model(
        "chunk_encoder",
        _encode,
        init=partial(_init_encoder, name, transformer_config or {}),
        shims=[shim],
        dims={"nO": None},
    )


def _init_encoder(
    name: str, overrides: dict[str, Any], model: Model, X: Any = None, Y: Any = None
) -> None:
    shim: Any = model.shims[0]
    if shim.module is None:
        model.set_dim("nO", load_pretrained(shim, name, overrides).width)


def _encode(model: Model, docs: list[Doc], is_train: bool) -> tuple[FullTransformerBatch, Callable]:
    shim: Any = model.shims[0]
    if shim.module is None:
        raise ComponentError(
            "The 'transformer' component has no weights. Train it, or load a trained pipeline."
        )
    groups = [_chunks(shim.module, doc, is_train) for doc in docs]
    # On a CPU, mixing documents gains nothing, and a result can depend on its batch's shape.
    if is_train or shim.module.train(is_train).mixes_documents:
        groups = [[chunk for chunks in groups for chunk in chunks]]
    states = torch.cat([shim((chunks,), is_train)[0] for chunks in groups])
    bounds = [sentence_tokens(doc) for doc in docs]
    by_doc = states.detach().split([len(rows) for rows in bounds])
    batch = FullTransformerBatch(
        spans=[
            [doc[start:end] for start, end in rows.tolist()]
            for doc, rows in zip(docs, bounds, strict=True)
        ],
        wordpieces=WordpieceBatch.empty(),
        model_output=ModelOutput(last_hidden_state=states),
        align=TransformerData.empty().align,
        cached_doc_data=[
            _doc_data(torch2xp(doc_states.clone()), rows[:, 0], len(doc))
            for doc, rows, doc_states in zip(docs, bounds, by_doc, strict=True)
        ],
    )

    def backprop(gradient: FullTransformerBatch) -> list[Doc]:
        if states.requires_grad:
            states.backward(gradient.tensors[0])
        return docs

    return batch, backprop


def _chunks(encoder: ChunkEncoder, doc: Doc, is_train: bool) -> list[PackedChunk]:
    if CHUNK_KEY in doc.user_data:
        return [PackedChunk(*doc.user_data[CHUNK_KEY])]
    return encoder.pack(sentence_texts(doc), is_train=is_train)


def _doc_data(states: Any, first_tokens: numpy.ndarray, n_tokens: int) -> TransformerData:
    """Tokens are aligned to their sentence's mean, which is what a stock listener will read."""
    sentence = (first_tokens.searchsorted(numpy.arange(n_tokens), "right") - 1).clip(min=0)
    size, n_states, _ = states.shape
    means = sentence * n_states + STATES.index("mean")
    lengths = numpy.full(n_tokens, min(size, 1), dtype="i")
    pieces = WordpieceBatch(
        strings=[list(STATES[:n_states])] * size,
        input_ids=numpy.zeros(states.shape[:2], dtype="i"),  # type: ignore[arg-type]
        attention_mask=numpy.ones(states.shape[:2], dtype="f"),  # type: ignore[arg-type]
        lengths=[n_states] * size,
        token_type_ids=None,
    )
    align = Ragged(means[lengths > 0].astype("i"), lengths)  # type: ignore[arg-type]
    return TransformerData(pieces, ModelOutput(last_hidden_state=states), align)


def listen_for_states(upstream: str) -> Model[list[Doc], list[Floats3d]]:
    """Each Doc's [sentences, states, width] array. The stock listener alone would feed zeros
    when the encoder has not run."""
    return Model(
        "sentence_states",
        partial(_listen, upstream),
        init=partial(_init_listener, upstream),
        layers=[TransformerListener(upstream)],
        dims={"nO": None},
    )


def _no_encoder(upstream: str) -> ComponentError:
    return ComponentError(
        f"The Doc has no states for its sentences: the '{upstream}' component is missing or "
        f"disabled, ran before the sentences changed, or does not use spacy-rrl.ChunkEncoder.v1."
    )


def _init_listener(upstream: str, model: Model, X: Any = None, Y: Any = None) -> None:
    listener = model.layers[0]
    if not listener.has_dim("nO"):
        raise _no_encoder(upstream)
    model.set_dim("nO", listener.get_dim("nO"))


def _listen(
    upstream: str, model: Model, docs: list[Doc], is_train: bool
) -> tuple[list[Floats3d], Callable]:
    listener = model.layers[0]
    if is_train:
        doc_data, backprop_listener = listener(docs, is_train=True)
    else:
        doc_data = [getattr(doc._, "trf_data", None) for doc in docs]
    states = []
    for doc, data in zip(docs, doc_data, strict=True):
        n_sentences = len(sentence_tokens(doc))
        if not n_sentences and not is_train:
            states.append(model.ops.alloc3f(0, len(STATES), model.get_dim("nO")))
        elif data is None or [row[0] for row in data.wordpieces.strings] != ["cls"] * n_sentences:
            raise _no_encoder(upstream)
        else:
            states.append(model.ops.asarray3f(data.tensors[0]))

    def backprop(gradients: list[Floats3d]) -> list[Doc]:
        return backprop_listener(
            [
                TransformerData(data.wordpieces, ModelOutput(last_hidden_state=array), data.align)
                for data, array in zip(doc_data, gradients, strict=True)
            ]
        )

    return states, backprop
