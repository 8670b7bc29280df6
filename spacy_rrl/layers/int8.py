"""Linear layers that multiply in int8 whenever no gradient is wanted of them."""

from functools import cache
from typing import Any, NamedTuple

import torch
from torch import Tensor, nn

from .weights import in_int8

# Without VNNI, a CPU adds each two products in 16 bits, which larger weights would overflow.
LARGEST_WEIGHT = 64
# Inputs are unsigned bytes, with this for zero.
ZERO = 128
TINY = torch.finfo().eps


@cache
def has_fast_int8() -> bool:
    return torch.backends.mkldnn.is_available() and bool(torch.cpu.get_capabilities().get("avx2"))


class _Packed(NamedTuple):
    # What each input is multiplied by, and its weights divided by.
    balance: Tensor
    # The output for balanced inputs that are all 1.
    sums: Tensor
    # As oneDNN takes them: the weights, their scales and their zeros.
    weights: tuple[Tensor, Tensor, Tensor]


class Int8Linear(nn.Linear):
    """Each input row has a range of its own, so no row depends on the others."""

    _packed: _Packed | None = None

    def forward(self, input: Tensor) -> Tensor:
        learns = torch.is_grad_enabled() and (input.requires_grad or self.weight.requires_grad)
        if learns or not input.is_cpu:
            return super().forward(input)
        packed = self._pack()
        rows = input * packed.balance
        low, high = rows.amin(-1, keepdim=True), rows.amax(-1, keepdim=True)
        middles, steps = (high + low) / 2, (high - low).clamp_(min=TINY) / (2 * ZERO - 2)
        # Torch casts to signed bytes six times as fast as to unsigned ones.
        whole = rows.sub_(middles).div_(steps).round_().to(torch.int8).view(torch.uint8).add_(ZERO)
        output = torch.ops.onednn.qlinear_pointwise(
            whole, 1.0, ZERO, *packed.weights, None, 1.0, 0, torch.float32, "none", [], ""
        )
        output.mul_(steps).addcmul_(middles, packed.sums)
        return output if self.bias is None else output.add_(self.bias)

    def _pack(self) -> _Packed:
        if self._packed is None:
            # A few inputs are huge, with tiny weights, and would leave the others few steps.
            balance = self.weight.detach().norm(dim=0).sqrt().clamp(min=TINY)
            whole, scales = in_int8(self.weight.detach() / balance, LARGEST_WEIGHT)
            zeros = torch.zeros(len(scales), dtype=torch.long)
            weights = torch.ops.onednn.qlinear_prepack(whole, None), scales.flatten(), zeros
            self._packed = _Packed(balance, (whole * scales).sum(1), weights)
        return self._packed

    def __getstate__(self) -> dict[str, Any]:
        # Packed weights cannot be pickled.
        return {**super().__getstate__(), "_packed": None}


def use_int8(module: nn.Module) -> None:
    """The module keeps its parameters and their names. Nothing changes on a CPU with no gain."""
    for child in module.modules():
        if type(child) is nn.Linear and has_fast_int8():
            child.__class__ = Int8Linear


def forget_int8(module: nn.Module) -> None:
    """Call this whenever training has changed its weights."""
    for child in module.modules():
        if isinstance(child, Int8Linear) and child.weight.requires_grad:
            child._packed = None
