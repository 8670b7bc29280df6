"""Cue phrases, such as "it is submitted", which a mean over a long sentence dilutes."""

from torch import Tensor, nn

PHRASE_PIECES = 3


class PhraseDetector(nn.Module):
    """A convolution over word-piece embeddings. Each feature's strongest match is kept."""

    def __init__(self, n_inputs: int, width: int) -> None:
        super().__init__()
        self.projection = nn.Linear(n_inputs, width // 2)
        self.convolution = nn.Conv1d(width // 2, width, PHRASE_PIECES, padding="same")
        self.norm = nn.LayerNorm(width)
        # About the size of a transformer's states, so that neither drowns the other at first.
        nn.init.constant_(self.norm.weight, 0.4)

    def forward(self, embeddings: Tensor, pieces: Tensor, offsets: Tensor) -> Tensor:
        """`embeddings` is [chunks, length, n_inputs]; `pieces` and `offsets` are the sentences,
        as `embedding_bag` takes them."""
        projected = self.projection(nn.functional.layer_norm(embeddings, embeddings.shape[-1:]))
        matches = self.convolution(projected.mT).mT.relu().flatten(0, 1).float().contiguous()
        return self.norm(nn.functional.embedding_bag(pieces, matches, offsets, mode="max"))
