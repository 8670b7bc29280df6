"""A trained pipeline by name, and the component that speaks for it."""

import os

import spacy
from spacy.language import Language

from ..errors import ComponentError, InputError
from .role_pipe import RolePipe


def load_model(name: str | os.PathLike[str]) -> Language:
    try:
        return spacy.load(os.fspath(name))
    except OSError as error:
        raise InputError(
            f"Cannot load '{name}'. Give a trained pipeline's folder, or install the default one "
            f"from the checkout: pip install ./pipelines/en_rrl_legal\n{error}"
        ) from None


def role_pipes(nlp: Language) -> list[RolePipe]:
    pipes = [pipe for _, pipe in nlp.pipeline if isinstance(pipe, RolePipe)]
    if not pipes:
        raise ComponentError("The pipeline has no 'rrl_segmenter' or 'rrl_categorizer' component.")
    return pipes


def last_role_pipe(nlp: Language) -> RolePipe:
    return role_pipes(nlp)[-1]
