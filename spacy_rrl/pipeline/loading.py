"""A trained pipeline by name, its device, and the component that speaks for it."""

import os

import spacy
import torch
from spacy.language import Language
from spacy.tokens import Doc
from thinc import compat
from thinc.api import require_gpu, set_gpu_allocator

from ..errors import ComponentError, MissingModelError, RRLError
from .role_pipe import RolePipe, Scores


def load_model(name: str | os.PathLike[str]) -> Language:
    try:
        return spacy.load(os.fspath(name))
    except OSError as error:
        raise MissingModelError(name, error) from None


def use_gpu(gpu_id: int) -> None:
    if not compat.has_cupy:
        raise RRLError(
            'A GPU needs CuPy, which is not installed. In the checkout: pip install ".[gpu]"'
        )
    if gpu_id >= torch.cuda.device_count():
        raise RRLError(
            f"There is no GPU {gpu_id}: torch {torch.__version__} sees "
            f"{torch.cuda.device_count()}. Check the driver, and that torch is a CUDA build."
        )
    require_gpu(gpu_id)
    set_gpu_allocator("pytorch")


def role_pipes(nlp: Language) -> list[RolePipe]:
    pipes = [pipe for _, pipe in nlp.pipeline if isinstance(pipe, RolePipe)]
    if not pipes:
        raise ComponentError("The pipeline has no 'rrl_segmenter' or 'rrl_categorizer' component.")
    return pipes


def last_role_pipe(nlp: Language) -> RolePipe:
    return role_pipes(nlp)[-1]


def head_scores(nlp: Language, doc: Doc) -> Scores:
    """What the last role component's model makes of a Doc whose sentences are set."""
    pipes = role_pipes(nlp)
    return pipes[-1].model.predict([nlp(doc, disable=[pipe.name for pipe in pipes])])[0]
