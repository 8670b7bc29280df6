"""An augmenter that lays a judgment out as real files do.

In the body of BUILD's judgments nearly every line break ends a sentence. A splitter trained on
them alone would cut hard-wrapped text at each line.
"""

import random
from collections.abc import Iterator
from functools import partial

import numpy
from spacy.language import Language
from spacy.tokens import Doc, Span, Token
from spacy.training import Example

from ..layers.sentences import start_sentences
from .corpus import Augmenter

# What stands for a line break of the original, and what stands at the end of a full line.
LAYOUTS = [
    ("\n", "\n"),
    ("\n\n", "\n"),
    ("\n\n", "\n\n"),
    ("\n\n", " "),
    (" ", " "),
]
LINE_WIDTHS = range(45, 120)
OPENING_QUOTES = str.maketrans("\"'", "\u201c\u2018")
CLOSING_QUOTES = str.maketrans("\"'", "\u201d\u2019")


def layout_augmenter(seed: int = 0) -> Augmenter:
    """Yield each example as it is, then as raw text in each of the LAYOUTS."""
    return partial(_augment, random.Random(seed))


def _augment(rng: random.Random, nlp: Language, example: Example) -> Iterator[Example]:
    yield example
    for paragraph_break, line_break in LAYOUTS:
        reference = lay_out(
            example.reference,
            paragraph_break=paragraph_break,
            line_break=line_break,
            width=rng.choice(LINE_WIDTHS),
            curly_quotes=rng.random() < 0.5,
        )
        yield Example(nlp.make_doc(reference.text), reference)


def lay_out(
    doc: Doc, *, paragraph_break: str, line_break: str, width: int, curly_quotes: bool
) -> Doc:
    """A copy with other white space, and the same words, sentences and span groups."""
    words: list[str] = []
    spaces: list[bool] = []
    new_index = numpy.zeros(len(doc), dtype="int64")
    gap, column = "", 0
    for token in doc:
        if token.is_space:
            gap += token.text_with_ws
            new_index[token.i] = len(words)
            continue
        if gap and words:
            wrap = line_break if column + len(token) >= width else " "
            gap = paragraph_break if "\n" in gap else wrap
            if gap == " ":
                spaces[-1] = True
                column += 1
            else:
                words.append(gap)
                spaces.append(False)
                column = 0
        new_index[token.i] = len(words)
        words.append(_curled(token, opening=bool(gap)) if curly_quotes else token.text)
        spaces.append(False)
        gap, column = token.whitespace_, column + len(token)
    return _annotated_like(doc, Doc(doc.vocab, words=words, spaces=spaces), new_index)


def _curled(token: Token, *, opening: bool) -> str:
    return token.text.translate(OPENING_QUOTES if opening else CLOSING_QUOTES)


def _annotated_like(doc: Doc, copy: Doc, new_index: numpy.ndarray) -> Doc:
    if not len(copy):
        return copy
    new_index = new_index.clip(max=len(copy) - 1)
    start_sentences(copy, new_index[doc.to_array("SENT_START") == 1])
    for key, spans in doc.spans.items():
        copy.spans[key] = [
            Span(copy, new_index[span.start], new_index[span.end - 1] + 1, span.label)
            for span in spans
        ]
    return copy
