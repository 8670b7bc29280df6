"""Weights in fewer bits than they are computed in."""

import torch
from torch import Tensor, nn

# After the name of a matrix in int8, the name of what each of its rows is multiplied by.
SCALES = ":scales"


def in_int8(matrix: Tensor, largest: int = 127) -> tuple[Tensor, Tensor]:
    """Whole numbers from -`largest` to `largest`, and a column of each row's scale."""
    scales = (matrix.abs().amax(1, keepdim=True) / largest).clamp(min=torch.finfo().tiny)
    return (matrix / scales).round().to(torch.int8), scales


def stored_weights(
    module: nn.Module, dtype: torch.dtype, int8_embeddings: bool
) -> dict[str, Tensor]:
    weights = {
        name: tensor.to("cpu", dtype if tensor.is_floating_point() else None, copy=True)
        for name, tensor in module.state_dict().items()
    }
    for name, child in module.named_modules():
        if int8_embeddings and isinstance(child, nn.Embedding):
            key = f"{name}.weight"
            weights[key], weights[key + SCALES] = in_int8(child.weight.detach().cpu())
    return weights


def restored_weights(stored: dict[str, Tensor]) -> dict[str, Tensor]:
    return {
        name: tensor * stored[name + SCALES] if name + SCALES in stored else tensor
        for name, tensor in stored.items()
        if not name.endswith(SCALES)
    }
