"""The hierarchical sequential labelling network (Jin and Szolovits, 2018), as the span paper
(Santosh et al., ECIR 2023) uses it."""

from collections.abc import Sequence
from functools import partial

import torch
from torch import Tensor, nn

from .span_scorers import SpanScorerFactory, for_crf

# Sentences of like length that the word LSTM reads at once.
GROUP_SIZE = 32


class WordPooling(nn.Module):
    """A BiLSTM over a sentence's word pieces, and a weighted mean for each context vector."""

    def __init__(self, lstm_width: int, attention_width: int, contexts: int, *, n_inputs: int):
        super().__init__()
        # Two, over padded batches: on a CPU a packed sequence takes a far slower path.
        self.lstms = nn.ModuleList(nn.LSTM(n_inputs, lstm_width) for _ in range(2))
        self.attention = nn.Sequential(
            nn.Linear(2 * lstm_width, attention_width),
            nn.Tanh(),
            nn.Linear(attention_width, contexts, bias=False),
        )
        self.n_outputs = 2 * lstm_width * contexts

    def forward(self, sentences: Sequence[Tensor], dropout: float) -> Tensor:
        device = next(self.parameters()).device
        vectors = torch.zeros(len(sentences), self.n_outputs, device=device)
        order = sorted(range(len(sentences)), key=lambda index: len(sentences[index]))
        for first in range(0, len(order), GROUP_SIZE):
            group = order[first : first + GROUP_SIZE]
            vectors[group] = self._pool([sentences[index] for index in group], dropout, device)
        return vectors

    def _pool(self, sentences: list[Tensor], dropout: float, device: torch.device) -> Tensor:
        pieces = nn.utils.rnn.pad_sequence(sentences).to(device, torch.float32)
        pieces = nn.functional.dropout(pieces, dropout, self.training)
        lengths = torch.tensor([len(sentence) for sentence in sentences], device=device)
        position = torch.arange(len(pieces), device=device)[:, None]
        # Turns each sentence round, and leaves its padding at the end.
        mirror = (lengths - 1 - position) % len(pieces), torch.arange(len(sentences), device=device)
        states = torch.cat([self.lstms[0](pieces)[0], self.lstms[1](pieces[mirror])[0][mirror]], 2)
        scores = self.attention(states).masked_fill((position >= lengths)[..., None], -torch.inf)
        return torch.einsum("psc,psw->scw", scores.softmax(0), states).flatten(1)


class SentenceLSTM(nn.Module):
    """A BiLSTM over a document's sentences, then a span scorer."""

    def __init__(
        self, span_scorer: SpanScorerFactory, lstm_width: int, *, n_inputs: int, n_labels: int
    ) -> None:
        super().__init__()
        self.lstm = nn.LSTM(n_inputs, lstm_width, bidirectional=True)
        self.sentence = nn.Linear(2 * lstm_width, n_labels)
        self.span_scorer = span_scorer(2 * lstm_width, n_labels)

    def forward(self, vectors: Tensor, dropout: float) -> tuple[Tensor, ...]:
        drop = partial(nn.functional.dropout, p=dropout, training=self.training)
        states = drop(self.lstm(drop(vectors))[0])
        sentence = for_crf(self.sentence(states))
        return sentence, *self.span_scorer(states, sentence)
