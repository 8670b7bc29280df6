"""Thinc's Adam on torch's fused kernel. With a batch of a few chunks, Thinc's own arithmetic
would take longer than the encoder's."""

from collections.abc import Iterable
from typing import Any

import torch
from thinc.api import Optimizer, xp2torch
from torch.optim.adam import adam


class FusedAdam(Optimizer):
    def __call__(self, key: Any, weights: Any, gradient: Any, *, lr_scale: float = 1.0) -> tuple:
        # These share their arrays' memory.
        parameter, d_parameter = xp2torch(weights), xp2torch(gradient)
        if key not in self.mom1:
            self.mom1[key], self.mom2[key] = (weights * 0 for _ in range(2))
        if self.grad_clip:
            d_parameter *= (self.grad_clip / d_parameter.norm()).clamp(max=1)
        adam(
            [parameter],
            [d_parameter],
            [xp2torch(self.mom1[key])],
            [xp2torch(self.mom2[key])],
            [],
            [torch.tensor(float(self.nr_update[key]), device=parameter.device)],
            fused=True,
            decoupled_weight_decay=self.L2_is_weight_decay,
            amsgrad=False,
            beta1=self.b1,
            beta2=self.b2,
            lr=self.learn_rate * lr_scale,
            weight_decay=self.L2,
            eps=self.eps,
            maximize=False,
        )
        self.nr_update[key] += 1
        d_parameter.zero_()
        return weights, gradient


def fused_adam(
    learn_rate: float | Iterable[float],
    L2: float = 0.0,
    L2_is_weight_decay: bool = True,
    grad_clip: float = 1.0,
) -> Optimizer:
    return FusedAdam(
        learn_rate,  # type: ignore[arg-type]
        L2=L2,
        L2_is_weight_decay=L2_is_weight_decay,
        grad_clip=grad_clip,
        use_averages=False,
    )
