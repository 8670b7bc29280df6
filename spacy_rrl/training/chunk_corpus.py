"""One example for each chunk, so that a batch is a few chunks from anywhere in the corpus."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass

import numpy
from spacy.language import Language
from spacy.tokens import Doc, Span
from spacy.training import Example

from ..chunking import Planner
from ..layers.sentences import sentence_texts, sentence_tokens, start_sentences
from ..layers.span_getter import planner_of
from ..layers.transformer import CHUNK_KEY
from ..layers.wordpieces import WordPieces
from ..pipeline.annotations import SEGMENTS_KEY, SENTENCES_KEY, sentence_roles
from .corpus import Reader


@dataclass(frozen=True)
class ChunkCorpus:
    """An example's text is its chunk's core. The edges travel with it, as word pieces."""

    documents: Reader
    planner: Planner
    tokenizer: str
    spans_key: str
    sentences_key: str

    def __call__(self, nlp: Language) -> Iterator[Example]:
        pieces = WordPieces.from_pretrained(self.tokenizer)
        for example in self.documents(nlp):
            doc = example.reference
            roles = sentence_roles(doc, spans_key=self.spans_key, sentences_key=self.sentences_key)
            bounds = sentence_tokens(doc)
            words, spaces = [token.text for token in doc], doc.to_array("SPACY").tolist()
            ids, stop = pieces.ids(sentence_texts(doc)), 0
            for chunk in self.planner.pack(ids, cls=pieces.cls, sep=pieces.sep):
                first, stop = stop, stop + len(chunk.separators) - 1
                tokens = slice(bounds[first, 0], bounds[stop - 1, 1])
                sentences: numpy.ndarray = bounds[first:stop] - tokens.start
                predicted, reference = (
                    Doc(nlp.vocab, words=words[tokens], spaces=spaces[tokens]) for _ in range(2)
                )
                start_sentences(predicted, sentences[:, 0])
                start_sentences(reference, sentences[:, 0])
                predicted.user_data[CHUNK_KEY] = chunk
                reference.spans[self.sentences_key] = [
                    Span(reference, start, end, role)
                    for (start, end), role in zip(
                        sentences.tolist(), roles[first:stop], strict=True
                    )
                    if role
                ]
                yield Example(predicted, reference)


def chunk_corpus(
    documents: Callable,
    get_spans: Callable,
    tokenizer: str,
    spans_key: str = SEGMENTS_KEY,
    sentences_key: str = SENTENCES_KEY,
) -> Reader:
    return ChunkCorpus(documents, planner_of(get_spans), tokenizer, spans_key, sentences_key)
