"""An endless reader of gold and taught lessons, with the noise of real input."""

import random
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field, fields
from itertools import count, islice
from pathlib import Path

from spacy.language import Language
from spacy.training import Example

from ..errors import InputError, RRLError
from . import noise
from .corpus import gold_sentence_corpus
from .layouts import LAYOUTS, LINE_WIDTHS, lay_out
from .lessons import Lesson, example_of, from_line, lesson_of

JOINED_JUDGMENTS = range(2, 9)


@dataclass(frozen=True)
class NoiseShares:
    """The share of steps that get each kind."""

    own_sentences: float = 0.0
    curly_quotes: float = 0.0
    furniture: float = 0.0
    no_preamble: float = 0.0
    long: float = 0.0


@dataclass
class LessonStream:
    gold: Callable
    taught: Path | None
    gold_share: float
    gold_only_from: int
    shares: NoiseShares
    seed: int
    # Each gold judgment in its gold sentences, then in the splitter's. spaCy starts a reader
    # several times.
    _versions: list[tuple[Lesson, Lesson]] = field(default_factory=list, init=False)

    def __call__(self, nlp: Language) -> Iterator[Example]:
        rng = random.Random(self.seed)
        versions = self._gold_versions(nlp)
        # spaCy looks for labels in only the first hundred examples of a stream.
        openers = {one.role: lesson for lesson, _ in versions for one in lesson}
        yield from map(example_of, openers.values())
        gold = (pair[rng.random() < self.shares.own_sentences] for pair in _endless(versions, rng))
        taught = _taught(self.taught, rng) if self.taught else gold
        for step in count(len(openers)):
            is_gold = step >= self.gold_only_from or rng.random() < self.gold_share
            yield example_of(self._noisy(gold if is_gold else taught, rng))

    def _gold_versions(self, nlp: Language) -> list[tuple[Lesson, Lesson]]:
        if not self._versions:
            rng = random.Random(self.seed)
            for example in self.gold(nlp):
                if lesson := lesson_of(example):
                    own = _split_anew(nlp, example, rng) if self.shares.own_sentences else lesson
                    self._versions.append((lesson, own))
        if not self._versions:
            raise InputError("The training corpus holds no sentences.")
        return self._versions

    def _noisy(self, lessons: Iterator[Lesson], rng: random.Random) -> Lesson:
        lesson = next(lessons)
        if rng.random() < self.shares.long:
            join = rng.choice([noise.as_one_opinion, noise.as_separate_opinions])
            lesson = join([lesson, *islice(lessons, rng.choice(JOINED_JUDGMENTS) - 1)], rng)
        if rng.random() < self.shares.furniture:
            lesson = noise.with_furniture(lesson, rng)
        if rng.random() < self.shares.no_preamble:
            lesson = noise.without_preamble(lesson, rng)
        if rng.random() < self.shares.curly_quotes:
            lesson = noise.with_curly_quotes(lesson)
        return lesson


def lesson_stream(
    path: Path | None,
    steps: int,
    taught: Path | None = None,
    gold_share: float = 0.2,
    gold_finish: float = 0.1,
    noise: dict[str, float] | None = None,
    seed: int = 0,
) -> Callable[[Language], Iterator[Example]]:
    """docs/components.md explains each setting."""
    noise, kinds = noise or {}, [one.name for one in fields(NoiseShares)]
    if not set(noise) <= set(kinds):
        raise RRLError(f"`noise` takes any of {kinds}; got {[*noise]}.")
    for name, share in (noise | {"gold_share": gold_share, "gold_finish": gold_finish}).items():
        if not 0 <= share <= 1:
            raise RRLError(f"{name} is a share, from 0 to 1; got {share}.")
    return LessonStream(
        gold=gold_sentence_corpus(path),
        taught=Path(taught) if taught else None,
        gold_share=gold_share,
        gold_only_from=round(steps * (1 - gold_finish)),
        shares=NoiseShares(**noise),
        seed=seed,
    )


def _split_anew(nlp: Language, example: Example, rng: random.Random) -> Lesson:
    if "rrl_splitter" not in nlp.component_names:
        raise RRLError("The noise `own_sentences` needs a trained 'rrl_splitter' in the pipeline.")
    paragraph_break, line_break = rng.choice(LAYOUTS)
    reference = lay_out(
        example.reference,
        paragraph_break=paragraph_break,
        line_break=line_break,
        width=rng.choice(LINE_WIDTHS),
        curly_quotes=False,
    )
    return lesson_of(Example(nlp.get_pipe("rrl_splitter")(nlp.make_doc(reference.text)), reference))


def _taught(path: Path, rng: random.Random) -> Iterator[Lesson]:
    try:
        lines = path.read_bytes().splitlines()
        if not lines:
            raise ValueError
        yield from map(from_line, _endless(lines, rng))
    except OSError, ValueError, KeyError, TypeError:
        raise InputError(f"{path} is missing, or was not written by `project teach`.") from None


def _endless[Item](items: Sequence[Item], rng: random.Random) -> Iterator[Item]:
    while True:
        yield from rng.sample(items, len(items))
