"""One vector a sentence: the seam between every encoder and every head."""

from collections.abc import Callable
from functools import partial
from typing import Any

from spacy.tokens import Doc
from thinc.api import Model
from thinc.types import Floats2d

from ..errors import RRLError
from .chunk_encoder import STATES
from .transformer import listen_for_states


def build_sentence_pooling(
    states: list[str], upstream: str = "transformer"
) -> Model[list[Doc], list[Floats2d]]:
    """Join the chosen states of each sentence. DFCSC-SEP is ["sep"]; DFCSC-CLS, ["cls", "sep"]."""
    if not states or len(set(states) & set(STATES)) != len(states):
        raise RRLError(f"`states` takes one or more of {list(STATES)}, once each; got {states}.")
    columns = [STATES.index(state) for state in states]
    return Model(
        "sentence_pooling",
        partial(_forward, columns),
        init=partial(_init, columns),
        layers=[listen_for_states(upstream)],
        dims={"nO": None},
    )


def _init(columns: list[int], model: Model, X: Any = None, Y: Any = None) -> None:
    model.set_dim("nO", len(columns) * model.layers[0].initialize().get_dim("nO"))


def _forward(
    columns: list[int], model: Model, docs: list[Doc], is_train: bool
) -> tuple[list[Floats2d], Callable]:
    states, backprop_states = model.layers[0](docs, is_train)
    if any(array.shape[1] <= max(columns) for array in states):
        raise RRLError('Pooling the state "phrases" needs `phrases = true` on the encoder.')
    vectors = [array[:, columns].reshape(len(array), model.get_dim("nO")) for array in states]

    def backprop(d_vectors: list[Floats2d]) -> list[Doc]:
        d_states = [model.ops.xp.zeros_like(array) for array in states]
        for d_array, gradient in zip(d_states, d_vectors, strict=True):
            d_array[:, columns] = gradient.reshape((len(d_array), len(columns), d_array.shape[2]))
        return backprop_states(d_states)

    return vectors, backprop
