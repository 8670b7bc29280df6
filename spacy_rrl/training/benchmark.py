"""Timings of the whole pipeline, and of the parts that must stay quick."""

from collections.abc import Callable, Iterator
from time import perf_counter

import torch
from spacy.language import Language

from ..pipeline.splitter import Splitter
from ..semicrf import Posterior, additive_scores, best_path

LONG_DOCUMENT_SENTENCES = 20_000


def timings(nlp: Language, texts: list[str], n_labels: int) -> Iterator[tuple[str, str]]:
    """Each measure's name and its value, after one document has warmed the pipeline up."""
    characters = sum(map(len, texts))

    def rate(work: Callable[[], object]) -> str:
        return f"{characters / _seconds(work):,.0f} characters a second"

    nlp(texts[0])
    yield "nlp(text)", rate(lambda: [nlp(text) for text in texts])
    yield "nlp.pipe", rate(lambda: list(nlp.pipe(texts)))
    for splitter in (pipe for _, pipe in nlp.pipeline if isinstance(pipe, Splitter)):
        docs = [nlp.make_doc(text) for text in texts]
        yield "splitter, on tokenized text", rate(lambda: list(splitter.pipe(docs)))  # noqa: B023
    decoding = f"semi-CRF posteriors and best path, {LONG_DOCUMENT_SENTENCES:,} sentences"
    yield decoding, f"{_decoding_seconds(n_labels):.2f} seconds"


def _decoding_seconds(n_labels: int) -> float:
    sizes = dict.fromkeys(("sentence", "start", "end"), LONG_DOCUMENT_SENTENCES)
    sizes.update(length=9, transitions=n_labels)
    parts = {name: torch.randn(size, n_labels, dtype=torch.float64) for name, size in sizes.items()}
    scores = additive_scores(**parts)
    return _seconds(lambda: Posterior(scores).of(best_path(scores)))


def _seconds(work: Callable[[], object]) -> float:
    start = perf_counter()
    work()
    return perf_counter() - start
