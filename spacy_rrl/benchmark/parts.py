"""Timings of the parts that must stay quick."""

from collections.abc import Callable, Iterator
from time import perf_counter

import torch
from spacy.language import Language

from ..pipeline.loading import last_role_pipe
from ..pipeline.splitter import Splitter
from ..semicrf import Posterior, additive_scores, best_path

LONG_DOCUMENT_SENTENCES = 20_000


def time_parts(nlp: Language, texts: list[str]) -> Iterator[str]:
    for splitter in (pipe for _, pipe in nlp.pipeline if isinstance(pipe, Splitter)):
        docs = splitter.pipe([nlp.make_doc(text) for text in texts])
        rate = sum(map(len, texts)) / _seconds(lambda: list(docs))  # noqa: B023
        yield f"The splitter, on tokenized text: {rate:,.0f} characters a second"
    n_labels = len(last_role_pipe(nlp).labels)
    sizes = dict.fromkeys(("sentence", "start", "end"), LONG_DOCUMENT_SENTENCES)
    sizes.update(length=9, transitions=n_labels)
    parts = {name: torch.randn(size, n_labels, dtype=torch.float64) for name, size in sizes.items()}
    scores = additive_scores(**parts)
    seconds = _seconds(lambda: Posterior(scores).of(best_path(scores)))
    yield f"Decoding {LONG_DOCUMENT_SENTENCES:,} sentences: {seconds:.2f} seconds"


def _seconds(work: Callable[[], object]) -> float:
    start = perf_counter()
    work()
    return perf_counter() - start
