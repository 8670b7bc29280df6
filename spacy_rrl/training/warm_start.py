"""Starting a pipeline from the weights of a trained one, which may have other layers too."""

from collections.abc import Callable
from typing import Any

from spacy.language import Language
from torch import Tensor

from ..errors import ComponentError
from ..layers.shim import ModuleShim
from ..pipeline.loading import load_model, role_pipes


def warm_start(source: str | None) -> Callable[[Language], None]:
    def copy_weights(nlp: Language) -> None:
        if source is None:
            return
        trained = load_model(source)
        labels = {pipe.name: pipe.labels for pipe in role_pipes(trained)}
        if any(pipe.labels != labels.get(pipe.name) for pipe in role_pipes(nlp)):
            raise ComponentError(f"{source} has other role components or labels: {labels}.")
        theirs, ours = _weights(trained), _weights(nlp)
        for key in filter(theirs.__contains__, ours):
            if theirs[key].shape != ours[key].shape:
                raise ComponentError(f"In {source}, {key} is not of the size {[*ours[key].shape]}.")
            ours[key].copy_(theirs[key])

    return copy_weights


def _weights(nlp: Language) -> dict[str, Tensor]:
    pipes: list[tuple[str, Any]] = nlp.components
    return {
        f"{name}.{layer.name}.{key}": tensor
        for name, pipe in pipes
        if getattr(pipe, "is_trainable", False)
        for layer in pipe.model.walk()
        for shim in layer.shims
        if isinstance(shim, ModuleShim)
        for key, tensor in shim.module.state_dict().items()
    }
