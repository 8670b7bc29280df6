"""Trained pipelines label unlabelled judgments, for another to learn from.

A target is several whole labellings, drawn from the teachers' posterior. Their mean loss is an
unbiased estimate of the cross entropy between the two semi-CRFs, so a student learns how sure the
teachers are of each sentence and of each boundary.
"""

import heapq
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

import numpy
import safetensors.torch
import torch
from spacy.language import Language

from ..cache import cached_map
from ..errors import ComponentError
from ..layers.sentences import sentence_offsets, sentence_texts
from ..metrics import covering_labels
from ..pipeline.loading import head_scores, last_role_pipe
from ..pipeline.segmenter import Segmenter
from ..segments import Segment, labels_of
from ..semicrf import Posterior, SpanScores
from .hints import text_hash
from .lessons import Lesson, Sentence, doc_of


class Teacher(NamedTuple):
    nlp: Language
    # Of its files: what its scores are cached under.
    digest: str

    def scores(self, sentences: Sequence[str], cache: Path | None) -> SpanScores:
        def compute(_: list[str]) -> list[bytes]:
            parts = SpanScores(*head_scores(self.nlp, doc_of(sentences))[1:])._asdict()
            return [safetensors.torch.save({key: part.float() for key, part in parts.items()})]

        text = "\n".join(sentences)
        (saved,) = cached_map(compute, [text], cache=cache, name=self.digest, batch_size=1)
        parts = {key: part.double() for key, part in safetensors.torch.load(saved).items()}
        return SpanScores(**parts).tempered(last_role_pipe(self.nlp).temperature)


class Ensemble:
    """Its score of a segment is the mean of its teachers' calibrated scores."""

    def __init__(self, teachers: Sequence[Teacher], cache: Path | None) -> None:
        self._teachers, self._cache = teachers, cache
        self._nlp = teachers[0].nlp
        pipes = [last_role_pipe(teacher.nlp) for teacher in teachers]
        self.labels = pipes[0].labels
        if not all(isinstance(pipe, Segmenter) and pipe.labels == self.labels for pipe in pipes):
            raise ComponentError("Teachers must all end in an 'rrl_segmenter' with one label set.")
        if "rrl_splitter" not in self._nlp.pipe_names:
            raise ComponentError("The first teacher needs an 'rrl_splitter'.")

    def scores(self, sentences: Sequence[str]) -> SpanScores:
        each = [teacher.scores(sentences, self._cache) for teacher in self._teachers]
        if len({scores.short.shape for scores in each}) > 1:
            raise ComponentError("The teachers' span scorers must have one length bound.")
        return SpanScores(*(torch.stack(part).mean(0) for part in zip(*each, strict=True)))

    def teach(
        self,
        text: str,
        *,
        draws: int,
        temperature: float,
        hints: Sequence[Segment[str]] = (),
        hint_weight: float = 0.0,
    ) -> Lesson:
        with self._nlp.memory_zone():
            doc = self._nlp.get_pipe("rrl_splitter")(self._nlp.make_doc(text))
            sentences, roles = sentence_texts(doc), covering_labels(sentence_offsets(doc), hints)
        hinted = [self.labels.index(role) if role else None for role in roles]
        scores = self.scores(sentences).restricted(hinted, hint_weight)
        posterior = Posterior(scores.tempered(temperature))
        rng = numpy.random.default_rng(list(bytes.fromhex(text_hash(text))))
        labellings = [labels_of(posterior.draw(rng)) for _ in range(draws)]
        return [
            Sentence(sentence, tuple(self.labels[label] for label in labels))
            for sentence, *labels in zip(sentences, *labellings, strict=True)
        ]


def chosen(texts: Iterable[str], limit: int) -> list[str]:
    """Distinct texts, in order of a hash: a part is a fair sample, and is inside any larger one."""
    seen: set[str] = set()

    def distinct() -> Iterator[str]:
        for text in texts:
            if (key := text_hash(text)) not in seen:
                seen.add(key)
                yield text

    if limit:
        return heapq.nsmallest(limit, distinct(), text_hash)
    return sorted(distinct(), key=text_hash)
