"""A few of a transformer's features are huge and nearly constant. Left so, dropping them out
would make more noise than all the others make signal."""

import torch
from torch import Tensor, nn

SMALLEST_DEVIATION = 0.01
# The weight of each new batch in a running figure.
FORGETTING = 0.05


class Standardizer(nn.Module):
    def __init__(self, *, width: int) -> None:
        super().__init__()
        self.mean: Tensor = nn.Buffer(torch.zeros(width))
        self.deviation: Tensor = nn.Buffer(torch.ones(width))

    def fit(self, vectors: Tensor) -> None:
        deviation, mean = torch.std_mean(vectors.to(self.mean), 0)
        self.mean, self.deviation = mean, deviation.clamp(min=SMALLEST_DEVIATION)

    def forward(self, vectors: Tensor) -> Tensor:
        return (vectors.to(self.mean) - self.mean) / self.deviation


class RunningStandardizer(Standardizer):
    """For features that training moves."""

    def __init__(self, *, width: int) -> None:
        super().__init__(width=width)
        self.batches: Tensor = nn.Buffer(torch.tensor(0))

    def forward(self, vectors: Tensor) -> Tensor:
        if self.training and len(vectors) > 1:
            self.batches += 1
            weight, seen = max(1 / int(self.batches), FORGETTING), vectors.detach()
            self.mean = self.mean.lerp(seen.mean(0), weight)
            variance = self.deviation.square().lerp((seen - self.mean).square().mean(0), weight)
            self.deviation = variance.sqrt().clamp(min=SMALLEST_DEVIATION)
        return super().forward(vectors)
