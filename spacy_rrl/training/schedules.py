"""The papers count in epochs and `spacy train` in steps. These join the two."""

import math
from collections.abc import Callable, Iterable
from functools import lru_cache
from itertools import count

import spacy

from ..errors import RRLError
from .corpus import Reader


def count_steps(corpus: Callable, batch_size: int, epochs: int = 1) -> int:
    if min(batch_size, epochs) < 1:
        raise RRLError(f"batch_size and epochs must be at least 1; got {batch_size} and {epochs}.")
    return epochs * math.ceil(_count_examples(corpus) / batch_size)


def stepwise_decay(initial_rate: float, decay: float, every: int) -> Iterable[float]:
    return (initial_rate * decay ** (step // every) for step in count())


# spaCy resolves a config several times, and each place that refers to a count anew.
@lru_cache(maxsize=4)
def _count_examples(corpus: Reader) -> int:
    return sum(1 for _ in corpus(spacy.blank("en")))
