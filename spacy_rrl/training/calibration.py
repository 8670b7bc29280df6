"""The temperature at which a pipeline's scores are as often right as they say."""

from pathlib import Path

import numpy
from spacy.language import Language

from ..errors import InputError
from ..pipeline.loading import head_scores, last_role_pipe
from ..segments import labels_of
from .corpus import gold_sentence_corpus

# Never under 1: a few documents that are all right are no reason to be surer.
TEMPERATURES = numpy.geomspace(1, 5, 21).round(2).tolist()


def calibrate(nlp: Language, corpus: Path) -> float:
    """Set, and return, the temperature with the least squared error of the sentences' scores."""
    pipe = last_role_pipe(nlp)
    errors = dict.fromkeys(TEMPERATURES, 0.0)
    for example in gold_sentence_corpus(corpus)(nlp):
        gold = pipe.gold_labels(example)
        if all(label is None for label in gold):
            continue
        scores = head_scores(nlp, example.predicted)
        for temperature in errors:
            segments, _, sureness = pipe.decode(scores, temperature)
            errors[temperature] += sum(
                (score - (label == truth)) ** 2
                for score, label, truth in zip(sureness, labels_of(segments), gold, strict=True)
                if truth is not None
            )
    if not any(errors.values()):
        raise InputError(f"{corpus} has no spans with roles, so there is nothing to calibrate on.")
    pipe.temperature = min(errors, key=errors.__getitem__)
    return pipe.temperature
