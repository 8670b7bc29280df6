"""The papers' models as their authors run them: plain transformers, in fp32.

Layers above the encoder are untrained, which times the same.
"""

from collections.abc import Callable

import torch
from transformers import AutoModel

from ..chunking import PackedChunk, Planner, single_sentences
from ..layers.hsln import SentenceLSTM, WordPooling
from ..layers.span_getter import dfcsc_spans, planner_of
from ..layers.span_scorers import chain_scorer
from ..layers.wordpieces import WordPieces
from ..roles import ROLES
from ..semicrf import SpanScores, best_path

Labeller = Callable[[list[str]], object]

# As in opennyai.
HSLN_PIECES, LSTM_WIDTH, ATTENTION_WIDTH, CONTEXTS = 128, 758, 200, 15


def dfcsc_cls(name: str, device: torch.device) -> Labeller:
    encoder = _Encoder(name, planner_of(dfcsc_spans(c_len=512, m=250)), device, batch_size=4)
    classifier = torch.nn.Linear(2 * encoder.width, len(ROLES)).to(device)

    def label(sentences: list[str]) -> object:
        vectors = [
            torch.cat([states[0], states[separator]])
            for chunk, states in encoder(sentences)
            for separator in chunk.separators[1:]
        ]
        return classifier(torch.stack(vectors)).argmax(1).tolist()

    return label


def hsln(name: str, device: torch.device) -> Labeller:
    encoder = _Encoder(name, single_sentences(HSLN_PIECES), device, batch_size=32)
    words = WordPooling(LSTM_WIDTH, ATTENTION_WIDTH, CONTEXTS, n_inputs=encoder.width).to(device)
    sizes = {"n_inputs": words.n_outputs, "n_labels": len(ROLES)}
    document = SentenceLSTM(chain_scorer(), LSTM_WIDTH, **sizes).to(device)

    def label(sentences: list[str]) -> object:
        vectors = words([states for _, states in encoder(sentences)], 0.0)
        return best_path(SpanScores(*document(vectors, 0.0)[1:]))

    return label


class _Encoder:
    """Pads a document's chunks to the longest of them."""

    def __init__(self, name: str, planner: Planner, device: torch.device, batch_size: int) -> None:
        self._model = AutoModel.from_pretrained(name, dtype=torch.float32).to(device)
        self._pieces = WordPieces.from_pretrained(name)
        self._planner, self._batch_size = planner, batch_size
        self.width: int = self._model.config.hidden_size

    def __call__(self, sentences: list[str]) -> list[tuple[PackedChunk, torch.Tensor]]:
        pieces = self._pieces
        chunks = self._planner.pack(pieces.ids(sentences), cls=pieces.cls, sep=pieces.sep)
        rows = [torch.tensor(chunk.ids) for chunk in chunks]
        ids = torch.nn.utils.rnn.pad_sequence(rows, True, pieces.pad).to(self._model.device)
        states = [
            self._model(batch, batch != pieces.pad).last_hidden_state
            for batch in ids.split(self._batch_size)
        ]
        return list(zip(chunks, torch.cat(states), strict=True))
