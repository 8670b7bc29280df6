"""What the categorizer and the segmenter share: labels, gold roles and the two span groups."""

from collections.abc import Callable, Iterable, Sequence
from itertools import islice
from typing import Any, NamedTuple

import torch
from spacy.glossary import GLOSSARY
from spacy.language import Language
from spacy.tokens import Doc, Span, SpanGroup
from spacy.training import Example
from spacy.vocab import Vocab
from thinc.api import Model
from torch import Tensor

from ..errors import ComponentError, RRLError
from ..layers.sentences import sentence_offsets, sentence_tokens
from ..metrics import covering_labels
from ..roles import ROLES
from ..segments import Segment, labels_of
from .annotations import DRAWS, SEGMENTS_KEY, SENTENCES_KEY, role_stretches
from .trained import TrainedPipe

Scores = tuple[Tensor, ...]
# Each sentence's label index. None stands for a role that is not known.
Labelling = list[int | None]

SENTENCE_VECTORS = {
    "@architectures": "spacy-rrl.SentencePooling.v1",
    "states": ["cls", "sep", "mean"],
}
SHARED_CONFIG = {
    "spans_key": SEGMENTS_KEY,
    "sentences_key": SENTENCES_KEY,
    "scorer": {"@scorers": "spacy-rrl.role_scorer.v1"},
}
SCORE_WEIGHTS: dict[str, float | None] = {
    "cats_score": 1.0,
    "cats_macro_f": 0.0,
    f"spans_{SEGMENTS_KEY}_f": 0.0,
}


class Prediction(NamedTuple):
    """Longest runs of sentences, with label indices, and the posteriors of what was chosen."""

    segments: Sequence[Segment[int]] = ()
    segment_scores: Sequence[float] = ()
    sentence_scores: Sequence[float] = ()


class RolePipe(TrainedPipe):
    def __init__(
        self,
        vocab: Vocab,
        model: Model,
        name: str,
        *,
        spans_key: str,
        sentences_key: str,
        scorer: Callable | None,
    ) -> None:
        if spans_key == sentences_key:
            raise RRLError(f"'{name}' needs two different keys, but both are '{spans_key}'.")
        super().__init__(vocab, model, name, scorer=scorer)
        self.cfg["labels"] = []
        # Not in `cfg`, which is read from disk and would undo an override.
        self.spans_key = spans_key
        self.sentences_key = sentences_key
        _explain_roles()

    @property
    def labels(self) -> tuple[str, ...]:
        return tuple(self.cfg["labels"])

    @property
    def label_data(self) -> list[str]:
        return list(self.labels)

    @property
    def temperature(self) -> float:
        """Divides the model's scores before they become probabilities. It changes no role."""
        return self.cfg.get("temperature", 1.0)

    @temperature.setter
    def temperature(self, value: float) -> None:
        self.cfg["temperature"] = value

    def add_label(self, label: str) -> int:
        if label in self.labels:
            return 0
        if self.model.has_dim("nO"):
            raise RRLError(f"'{self.name}' is initialized, so it cannot take the label '{label}'.")
        self.cfg["labels"].append(label)
        self.vocab.strings.add(label)
        return 1

    def set_labels(self, labels: Sequence[str]) -> None:
        """Change a trained component's labels, for fine-tuning. Labels that stay keep their
        weights, as does every layer below them."""
        self._require_training()
        old = {label: index for index, label in enumerate(self.labels)}
        self.model.attrs["relabel"](self.model, [old.get(label) for label in labels])
        self.cfg["labels"] = list(labels)
        for label in labels:
            self.vocab.strings.add(label)

    def predict(self, docs: Iterable[Doc]) -> list[Prediction]:
        self._require_training()
        outputs = self.model.predict(list(docs))
        return [self.decode(one, self.temperature) if one else Prediction() for one in outputs]

    def set_annotations(self, docs: Iterable[Doc], predictions: Sequence[Prediction]) -> None:
        labels = self.labels
        for doc, prediction in zip(docs, predictions, strict=True):
            bounds = sentence_tokens(doc).tolist()
            sentences = [
                Span(doc, start, end, labels[label])
                for (start, end), label in zip(bounds, labels_of(prediction.segments), strict=True)
            ]
            segments = [
                Span(doc, bounds[first][0], bounds[stop - 1][1], labels[label])
                for first, stop, label in prediction.segments
            ]
            for key, spans, scores in (
                (self.spans_key, segments, prediction.segment_scores),
                (self.sentences_key, sentences, prediction.sentence_scores),
            ):
                doc.spans[key] = SpanGroup(doc, name=key, spans=spans, attrs={"scores": [*scores]})

    def get_loss(
        self, examples: Iterable[Example], outputs: Sequence[Scores]
    ) -> tuple[float | None, list[Scores]]:
        """The loss a sentence, over the whole batch; None if no sentence has a role."""
        n_sentences = sum(len(scores[0]) for scores in outputs if scores)
        losses = []
        gradients: list[Scores] = []
        for example, scores in zip(examples, outputs, strict=True):
            targets = self._targets(example)
            if all(label is None for labelling in targets for label in labelling):
                gradients.append(())
                continue
            leaves = tuple(tensor.detach().requires_grad_() for tensor in scores)
            loss = self._loss(leaves, targets) / n_sentences
            gradients.append(torch.autograd.grad(loss, leaves, materialize_grads=True))
            losses.append(loss.item())
        return (sum(losses) if losses else None), gradients

    def initialize(
        self,
        get_examples: Callable[[], Iterable[Example]],
        *,
        nlp: Language | None = None,
        labels: list[str] | None = None,
    ) -> None:
        if labels is None:
            labels = sorted(
                {role.label for example in get_examples() for role in self._gold(example)}
            )
        for label in labels:
            self.add_label(label)
        if not self.labels:
            raise RRLError(
                f"'{self.name}' found no labels. Its training Docs need spans in "
                f"doc.spans['{self.sentences_key}'] or doc.spans['{self.spans_key}']."
            )
        self.model.set_dim("nO", len(self.labels))
        self.model.initialize(X=[example.predicted for example in islice(get_examples(), 10)])
        self.cfg["trained"] = False

    def score(self, examples: Iterable[Example], **kwargs: Any) -> dict[str, Any]:
        kwargs.update(spans_key=self.spans_key, sentences_key=self.sentences_key)
        return super().score(examples, **kwargs)

    def gold_labels(self, example: Example) -> Labelling:
        roles = covering_labels(sentence_offsets(example.predicted), self._gold(example))
        return self._indices(roles)

    def decode(self, scores: Scores, temperature: float) -> Prediction:
        raise NotImplementedError

    def _loss(self, scores: Scores, targets: list[Labelling]) -> Tensor:
        """One document's mean loss over these labellings."""
        raise NotImplementedError

    def _backpropagate(self, examples: list[Example]) -> float | None:
        if not self.model.has_dim("nO"):
            raise ComponentError(f"The '{self.name}' component needs nlp.initialize() first.")
        if not any(len(example.predicted) for example in examples):
            return None
        outputs, backprop = self.model.begin_update([example.predicted for example in examples])
        loss, gradients = self.get_loss(examples, outputs)
        # Even with no loss: the last listener starts the encoder's backward pass for all.
        backprop(gradients)
        return loss

    def _gold(self, example: Example) -> list[Segment[str]]:
        return role_stretches(
            example.reference, spans_key=self.spans_key, sentences_key=self.sentences_key
        )

    def _targets(self, example: Example) -> list[Labelling]:
        sentences = example.reference.spans.get(self.sentences_key)
        if sentences is not None and DRAWS in sentences.attrs:
            return [self._indices(draw) for draw in sentences.attrs[DRAWS]]
        return [self.gold_labels(example)]

    def _indices(self, roles: Sequence[str | None]) -> Labelling:
        indices = {label: index for index, label in enumerate(self.labels)}
        if unknown := {role for role in roles if role and role not in indices}:
            raise RRLError(
                f"'{self.name}' was not initialized with the labels {sorted(unknown)}. "
                f"List all labels in [initialize.components.{self.name}]."
            )
        return [indices[role] if role else None for role in roles]


def sentence_loss(scores: Tensor, targets: list[Labelling]) -> Tensor:
    labels = torch.tensor([[-1 if label is None else label for label in one] for one in targets]).T
    chosen = scores.log_softmax(1).gather(1, labels.clamp(min=0))
    return -chosen[labels >= 0].sum() / len(targets)


def _explain_roles() -> None:
    """Teach `spacy.explain` the roles. FAC is also an entity label, whose meaning is kept."""
    for role, description in ROLES.items():
        known = GLOSSARY.setdefault(role, description)
        if description not in known:
            GLOSSARY[role] = f"{description}. As an entity: {known}"
