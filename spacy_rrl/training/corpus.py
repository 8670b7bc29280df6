"""Corpus files, and examples that come with their gold sentences, as both papers' do."""

import hashlib
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from itertools import islice
from pathlib import Path

import numpy
from spacy.language import Language
from spacy.tokens import Doc, DocBin
from spacy.training import Corpus, Example
from spacy.training.corpus import walk_corpus

from ..errors import InputError
from ..export.files import replace_when_done
from ..layers.sentences import start_sentences

Reader = Callable[[Language], Iterator[Example]]
Augmenter = Callable[[Language, Example], Iterator[Example]]


def write_corpus(docs: Iterable[Doc], path: Path) -> None:
    with replace_when_done(path) as file:
        file.write(DocBin(docs=docs, store_user_data=True).to_bytes())


def corpus_digest(path: Path) -> bytes:
    """Changes whenever the corpus in this file or folder does."""
    digest = hashlib.sha256()
    for file in [path, *sorted(path.rglob("*.spacy"))]:
        if file.is_file():
            digest.update(file.read_bytes())
    return digest.digest()


@dataclass(frozen=True)
class GoldSentenceCorpus:
    """Like spacy.Corpus.v1, but whole documents keep their gold tokens and sentences.

    Two readers are equal if they give the same examples.
    """

    path: Path
    digest: bytes
    augmenter: Augmenter | None
    limit: int

    def __call__(self, nlp: Language) -> Iterator[Example]:
        for example in islice(_examples(self.path, nlp), self.limit or None):
            yield from self.augmenter(nlp, example) if self.augmenter else [example]


def gold_sentence_corpus(
    path: Path | None, augmenter: Callable | None = None, limit: int = 0
) -> Reader:
    if path is None:
        raise InputError("The corpus has no path. Set --paths.train and --paths.dev.")
    if limit < 0:
        raise InputError(f"limit is a number of documents, or 0 for all; got {limit}.")
    return GoldSentenceCorpus(Path(path), corpus_digest(Path(path)), augmenter, limit)


def _examples(path: Path, nlp: Language) -> Iterator[Example]:
    if not path.exists():
        raise InputError(f"{path} does not exist. `spacy project run corpus` makes the corpus.")
    if path.is_file() and path.suffix != ".spacy":
        raise InputError(f"{path} is not a .spacy file. `spacy-rrl project convert` makes them.")
    try:
        references = list(Corpus(path).read_docbin(nlp.vocab, walk_corpus(path, ".spacy")))
    except ValueError:
        raise InputError(f"{path} is damaged, or is not a spaCy DocBin.") from None
    if not references:
        raise InputError(f"{path} holds no documents.")
    for reference in references:
        if not reference.has_annotation("SENT_START"):
            raise InputError(f"A document in {path} has no gold sentence boundaries.")
        yield Example(with_sentences_only(reference), reference)


def with_sentences_only(reference: Doc) -> Doc:
    words = [token.text for token in reference]
    doc = Doc(reference.vocab, words=words, spaces=reference.to_array("SPACY").tolist())
    start_sentences(doc, numpy.flatnonzero(reference.to_array("SENT_START") == 1))
    return doc
