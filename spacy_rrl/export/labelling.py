"""Files to records."""

import os
import re
from collections.abc import Iterable, Iterator, Sequence
from contextlib import nullcontext
from typing import Any

lazy from spacy.language import Language
lazy from spacy.tokens import Doc

from ..reading.judgment import Judgment
from ..reading.reader import read
from ..reading.sources import Paths
from ..roles import find_roles
from .records import Record, Roles, make_record, only
lazy from ..pipeline.loading import last_role_pipe, load_model
lazy from ..pipeline.tokenizer import CachingTokenizer

DEFAULT_MODEL = "en_rrl_legal"
NUMBER_AND_SPACE = re.compile(r"[\d.()\[\]]+\s*")


def label(
    paths: Paths,
    model: str | os.PathLike[str] | Language = DEFAULT_MODEL,
    *,
    roles: Roles = None,
    as_given: bool = False,
    any_language: bool = False,
) -> Iterator[Record]:
    """Yield a record for each judgment that `read` finds, failed ones too."""
    labeller = Labeller(model, as_given)
    wanted = None if roles is None else labeller.check_roles(roles)
    judgments = read(paths, as_given=as_given, any_language=any_language)
    return (only(labeller.records([judgment])[0], wanted) for judgment in judgments)


class Labeller:
    """The pipeline is loaded when first needed, so that a bad file is refused at once."""

    def __init__(self, model: str | os.PathLike[str] | Language, as_given: bool) -> None:
        self._model = model
        self._as_given = as_given
        self._loaded: tuple[Language, Any] | None = None

    def load(self) -> tuple[Language, Any]:
        """The pipeline, and its component that has the last word on roles."""
        if self._loaded is None:
            model = self._model
            nlp = load_model(model) if isinstance(model, str | os.PathLike) else model
            self._loaded = nlp, last_role_pipe(nlp)
        return self._loaded

    def check_roles(self, roles: str | Iterable[str]) -> set[str]:
        return find_roles(roles, self.load()[1].labels)

    def records(self, judgments: Sequence[Judgment]) -> list[Record]:
        judgments = [self._within_limit(judgment) for judgment in judgments]
        usable = [judgment for judgment in judgments if judgment.status == "ok"]
        labelled = iter(self._label(usable) if usable else [])
        return [next(labelled) if one.status == "ok" else make_record(one) for one in judgments]

    def _within_limit(self, judgment: Judgment) -> Judgment:
        if judgment.status != "ok" or len(judgment.text) <= (limit := self.load()[0].max_length):
            return judgment
        message = (
            f"{judgment.source} has {len(judgment.text):,} characters, and this pipeline's "
            f"limit is {limit:,}. Split it, or raise nlp.max_length in Python."
        )
        return Judgment(judgment.id, judgment.source, "", "too_long", message)

    def _label(self, judgments: list[Judgment]) -> list[Record]:
        nlp, pipe = self.load()
        if isinstance(nlp.tokenizer, CachingTokenizer):
            for judgment in judgments:
                nlp.tokenizer.cache_words(judgment.text)
        # The vocabulary would grow without end. A caller's own pipeline may be in use elsewhere.
        with nullcontext() if nlp is self._model else nlp.memory_zone():
            docs = [nlp.make_doc(judgment.text) for judgment in judgments]
            for doc, judgment in zip(docs, judgments, strict=True):
                if not self._as_given:
                    _start_sentences_at_paragraphs(doc, judgment)
            return [
                make_record(
                    judgment, doc.spans[pipe.sentences_key], doc.spans[pipe.spans_key], pipe.labels
                )
                for judgment, doc in zip(judgments, nlp.pipe(docs), strict=True)
            ]


def _start_sentences_at_paragraphs(doc: Doc, judgment: Judgment) -> None:
    """A numbered paragraph starts a sentence, of which its number is part."""
    offsets = doc.to_array("IDX").astype("int64")
    starts: Any = doc.to_array("SENT_START").astype("int64")
    for start in (paragraph.start for paragraph in judgment.paragraphs):
        number = NUMBER_AND_SPACE.match(judgment.text, start)
        first = offsets.searchsorted(start)
        if number and first < len(offsets) and offsets[first] == start:
            starts[first + 1 : offsets.searchsorted(number.end(), "right")] = -1
            starts[first] = 1
    doc.from_array(["SENT_START"], starts.view("uint64"))
