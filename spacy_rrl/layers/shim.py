"""Thinc's handle on a torch module.

Unlike Thinc's own PyTorchShim, this one can be built from its saved bytes alone, stays in
evaluation mode after predicting (so threads can share it), and can scale its learning rate.
"""

import multiprocessing
import os
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

import safetensors.torch
import srsly
import torch
from thinc.api import Optimizer, Shim, get_torch_default_device, torch2xp, xp2torch
from torch import nn

from .int8 import forget_int8
from .weights import restored_weights, stored_weights

if hasattr(os, "register_at_fork"):
    # A forked child inherits OpenMP's pool without its threads, and would wait on them for ever.
    os.register_at_fork(after_in_child=lambda: torch.set_num_threads(1))


class ModuleShim(Shim):
    """`constructor(**spec)` makes the module; the spec is saved beside the weights.

    `learn_rate_scales` is keyed by the names of the module's children.
    """

    def __init__(
        self,
        constructor: Callable[..., nn.Module],
        *,
        learn_rate_scales: dict[str, float] | None = None,
        stored_dtype: torch.dtype = torch.float32,
        int8_embeddings: bool = False,
    ) -> None:
        super().__init__(None)
        self._constructor = constructor
        self._learn_rate_scales = learn_rate_scales or {}
        self._stored_dtype = stored_dtype
        self._int8_embeddings = int8_embeddings
        self._pid = os.getpid()

    @property
    def module(self) -> Any:
        """None until `build` or `from_bytes` has run."""
        return self._model

    @property
    def device(self) -> torch.device:
        return next(self._model.parameters()).device

    def build(self, **spec: Any) -> nn.Module:
        self.cfg = spec
        self._model = self._constructor(**spec).to(get_torch_default_device()).eval()
        return self._model

    def __call__(self, inputs: tuple, is_train: bool) -> tuple[Any, Callable[..., None]]:
        if self._pid != os.getpid() and multiprocessing.parent_process():
            # One of several copies, as `n_process` makes: threads of its own would fight for cores.
            torch.set_num_threads(1)
            self._pid = os.getpid()
        self._model.train(is_train)
        with torch.set_grad_enabled(is_train):
            return self._model(*inputs), torch.autograd.backward

    def finish_update(self, optimizer: Optimizer) -> None:
        for name, parameter in self._model.named_parameters():
            if parameter.grad is not None:
                weights, _ = optimizer(
                    (self.id, name),
                    torch2xp(parameter.data),  # type: ignore[arg-type]
                    torch2xp(parameter.grad.contiguous()),  # type: ignore[arg-type]
                    lr_scale=self._learn_rate_scales.get(name.partition(".")[0], 1.0),
                )
                parameter.data.copy_(xp2torch(weights))
                parameter.grad = None
        forget_int8(self._model)

    @contextmanager
    def use_params(self, params: dict) -> Iterator[None]:
        originals = {}
        for name, parameter in self._model.named_parameters():
            if (self.id, name) in params:
                originals[parameter] = parameter.data.clone()
                parameter.data.copy_(xp2torch(params[self.id, name]))
        forget_int8(self._model)
        try:
            yield
        finally:
            for parameter, original in originals.items():
                parameter.data.copy_(original)
            forget_int8(self._model)

    def to_device(self, device_type: str, device_id: int) -> None:
        self._model.to("cpu" if device_type == "cpu" else f"cuda:{device_id}")

    def to_bytes(self) -> bytes:
        if self._model is None:
            return srsly.msgpack_dumps({})
        weights = stored_weights(self._model, self._stored_dtype, self._int8_embeddings)
        return srsly.msgpack_dumps({"spec": self.cfg, "weights": safetensors.torch.save(weights)})

    def from_bytes(self, data: bytes) -> ModuleShim:
        saved: Any = srsly.msgpack_loads(data)
        if saved:
            weights = restored_weights(safetensors.torch.load(saved["weights"]))
            self.build(**saved["spec"]).load_state_dict(weights)
        return self


def with_backprop(outputs: list[torch.Tensor], inputs: Any) -> tuple[list[Any], Callable]:
    """What the forward pass of a Thinc layer returns, if its inputs have no gradient."""

    def backprop(gradients: list[Any]) -> Any:
        for rows, gradient in zip(outputs, gradients, strict=True):
            if len(rows):
                rows.backward(xp2torch(gradient))
        return inputs

    return [torch2xp(rows.detach()) for rows in outputs], backprop
