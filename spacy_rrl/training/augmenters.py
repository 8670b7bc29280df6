"""The span paper's augmentations (Santosh et al., ECIR 2023).

Each rewrites a document's sentences and leaves their number alone, so the nth sentence keeps the
nth role. They are dataclasses so that equal settings make equal readers.
"""

import random
import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from spacy.language import Language
from spacy.tokens import Doc
from spacy.training import Example

from ..errors import RRLError
from ..layers.sentences import sentence_offsets
from ..pipeline.annotations import SEGMENTS_KEY, SENTENCES_KEY, annotated_doc, sentence_roles
from ..segments import Segment, longest_runs
from .corpus import Augmenter, with_sentences_only
from .translation import OPUS_MT, BackTranslator

Roles = list[str | None]
Rewrite = Callable[[list[str], Roles, random.Random], list[str]]


@dataclass(frozen=True)
class _Deletion:
    rate: float

    def __call__(self, sentences: list[str], roles: Roles, rng: random.Random) -> list[str]:
        shortened = []
        for sentence in sentences:
            words = re.findall(r"\S+\s*", sentence)
            count = rng.randint(0, int(self.rate * len(words)))
            deleted = set(rng.sample(range(len(words)), count))
            shortened.append("".join(w for i, w in enumerate(words) if i not in deleted).rstrip())
        return shortened


@dataclass(frozen=True)
class _Swapping:
    rate: float

    def __call__(self, sentences: list[str], roles: Roles, rng: random.Random) -> list[str]:
        swapped = list(sentences)
        for start, end, role in longest_runs(roles):
            if role and end - start > 1:
                for _ in range(max(1, round(self.rate * (end - start)))):
                    one, other = rng.sample(range(start, end), 2)
                    swapped[one], swapped[other] = swapped[other], swapped[one]
        return swapped


@dataclass(frozen=True)
class _Translation:
    translator: BackTranslator

    def __call__(self, sentences: list[str], roles: Roles, rng: random.Random) -> list[str]:
        return self.translator(sentences)


@dataclass(unsafe_hash=True)
class SentenceAugmenter:
    rewrite: Rewrite
    spans_key: str
    sentences_key: str
    seed: int = 0
    rng: random.Random = field(init=False, compare=False)

    def __post_init__(self) -> None:
        self.rng = random.Random(self.seed)

    def __call__(self, nlp: Language, example: Example) -> Iterator[Example]:
        doc, text = example.reference, example.reference.text
        offsets = sentence_offsets(doc)
        if not offsets:
            yield example
            return
        roles = sentence_roles(doc, spans_key=self.spans_key, sentences_key=self.sentences_key)
        sentences = self.rewrite([text[start:end] for start, end in offsets], roles, self.rng)
        ends = [end for _, end in offsets]
        gaps = [text[end:start] or " " for end, (start, _) in zip(ends, offsets[1:], strict=False)]
        reference = self._document(nlp, sentences, roles, [*gaps, ""])
        if example.predicted.has_annotation("SENT_START"):
            yield Example(with_sentences_only(reference), reference)
        else:
            yield Example(nlp.make_doc(reference.text), reference)

    def _document(self, nlp: Language, sentences: list[str], roles: Roles, gaps: list[str]) -> Doc:
        text, stretches = "", []
        for sentence, role, gap in zip(sentences, roles, gaps, strict=True):
            stretches.append(Segment(len(text), len(text) + len(sentence), role or ""))
            text += sentence + gap
        doc = annotated_doc(nlp, text, stretches)
        groups = [doc.spans.pop(key) for key in (SEGMENTS_KEY, SENTENCES_KEY)]
        for key, spans in zip((self.spans_key, self.sentences_key), groups, strict=True):
            doc.spans[key] = [span for span in spans if span.label_]
        return doc


@dataclass(frozen=True)
class _Combination:
    augmenters: tuple[Augmenter, ...]
    copies: bool

    def __call__(self, nlp: Language, example: Example) -> Iterator[Example]:
        examples = [example]
        for augmenter in self.augmenters:
            if self.copies:
                examples += augmenter(nlp, example)
            else:
                examples = [new for old in examples for new in augmenter(nlp, old)]
        yield from examples


def word_deletion(
    rate: float = 0.2,
    seed: int = 0,
    spans_key: str = SEGMENTS_KEY,
    sentences_key: str = SENTENCES_KEY,
) -> Augmenter:
    """Each sentence loses a random share of its words, of at most `rate`."""
    return SentenceAugmenter(_Deletion(_checked(rate)), spans_key, sentences_key, seed)


def sentence_swapping(
    rate: float = 0.2,
    seed: int = 0,
    spans_key: str = SEGMENTS_KEY,
    sentences_key: str = SENTENCES_KEY,
) -> Augmenter:
    """In each passage, `rate` random swaps for each sentence, and at least one."""
    return SentenceAugmenter(_Swapping(_checked(rate)), spans_key, sentences_key, seed)


def back_translation(
    cache: Path | None,
    models: list[str] | None = None,
    prompt: str = "",
    spans_key: str = SEGMENTS_KEY,
    sentences_key: str = SENTENCES_KEY,
) -> Augmenter:
    translator = BackTranslator(Path(cache) if cache else None, tuple(models or OPUS_MT), prompt)
    return SentenceAugmenter(_Translation(translator), spans_key, sentences_key)


def combined(augmenters: dict[str, Any], use: list[str], copies: bool = True) -> Augmenter:
    """With `copies`, the original and one copy for each that is in `use`, as in the paper.
    Otherwise one example that has been through them all."""
    if not isinstance(use, list) or not set(use) <= set(augmenters):
        raise RRLError(f"`use` takes a list of any of {[*augmenters]}; got {use!r}.")
    return _Combination(tuple(augmenters[name] for name in use), copies)


def _checked(rate: float) -> float:
    if not 0 < rate < 1:
        raise RRLError(f"An augmenter's rate is a share, between 0 and 1; got {rate}.")
    return rate
