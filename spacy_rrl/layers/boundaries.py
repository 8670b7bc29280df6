"""The sentence splitter's model: one hidden layer over hashed features."""

from collections.abc import Callable
from typing import Any

from thinc.api import Linear, Model, chain
from thinc.types import Floats2d

from .boundary_features import Keys


def build_boundary_classifier(rows: int = 2**16, width: int = 16) -> Model[Keys, Floats2d]:
    """Gives each candidate the log odds that a sentence starts there."""
    hidden: Model = Model(
        "hashed_features",
        _forward,
        init=_init,
        params={"table": None},
        dims={"nV": rows, "nO": width},
        attrs={"dropout_rate": 0.0},
    )
    return chain(hidden, Linear(nO=1, nI=width))


def _init(model: Model, X: Any = None, Y: Any = None) -> None:
    # Near zero, so that a feature unseen in training says nothing.
    table = model.ops.xp.random.normal(0, 0.01, (model.get_dim("nV"), model.get_dim("nO")))
    model.set_param("table", model.ops.asarray2f(table))


def _forward(model: Model, features: Keys, is_train: bool) -> tuple[Floats2d, Callable]:
    ops: Any = model.ops
    table = model.get_param("table")
    rows = ops.asarray2i((features % len(table)).astype("int32"))
    if not is_train:
        return ops.relu(ops.gather_add(table, rows)), lambda d_hidden: None
    kept = ops.get_dropout_mask(rows.shape, model.attrs["dropout_rate"])[:, :, None]
    hidden = ops.relu((table[rows] * kept).sum(axis=1))

    def backprop(d_hidden: Floats2d) -> None:
        d_rows = ops.backprop_relu(d_hidden, hidden)[:, None] * kept
        d_table = ops.alloc2f(*table.shape)
        ops.scatter_add(d_table, rows.ravel(), d_rows.reshape(rows.size, -1))
        model.inc_grad("table", d_table)

    return hidden, backprop
