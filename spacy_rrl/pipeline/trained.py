"""A component that refuses to predict until it has been trained."""

from collections.abc import Callable, Iterable
from typing import Any

from spacy.pipeline import TrainablePipe
from spacy.training import Example, validate_examples
from spacy.vocab import Vocab
from thinc.api import Model, Optimizer, set_dropout_rate

from ..errors import ComponentError


class TrainedPipe(TrainablePipe):
    def __init__(self, vocab: Vocab, model: Model, name: str, *, scorer: Callable | None) -> None:
        self.vocab = vocab
        self.model = model
        self.name = name
        self.scorer = scorer
        self.cfg: dict[str, Any] = {"trained": False}

    def update(
        self,
        examples: Iterable[Example],
        *,
        drop: float = 0.0,
        sgd: Optimizer | None = None,
        losses: dict[str, float] | None = None,
    ) -> dict[str, float]:
        examples = list(examples)
        validate_examples(examples, f"{type(self).__name__}.update")
        losses = {} if losses is None else losses
        losses.setdefault(self.name, 0.0)
        set_dropout_rate(self.model, drop)
        loss = self._backpropagate(examples)
        if loss is not None:
            losses[self.name] += loss
            self.cfg["trained"] = True
            if sgd is not None:
                self.finish_update(sgd)
        return losses

    def _backpropagate(self, examples: list[Example]) -> float | None:
        """The loss, or None if the examples hold nothing to learn from."""
        raise NotImplementedError

    def _require_training(self) -> None:
        if not self.cfg["trained"]:
            raise ComponentError(
                f"The '{self.name}' component is untrained. Train it, or load a trained pipeline "
                f"such as en_rrl_legal."
            )
