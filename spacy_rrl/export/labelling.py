"""Files to records."""

import os
import re
from collections.abc import Iterator
from functools import cached_property
from typing import TYPE_CHECKING, Any

from ..reading.judgment import Judgment
from ..reading.sources import Paths, read
from ..roles import find_roles
from .records import Record, Roles, make_record, only

if TYPE_CHECKING:
    from spacy.language import Language
    from spacy.tokens import Doc

DEFAULT_MODEL = "en_rrl_legal"
NUMBER_AND_SPACE = re.compile(r"[\d.()\[\]]+\s*")


def label(
    paths: Paths,
    model: "str | os.PathLike[str] | Language" = DEFAULT_MODEL,
    *,
    roles: Roles = None,
    as_given: bool = False,
    any_language: bool = False,
) -> Iterator[Record]:
    """Yield a record for each judgment that `read` finds, failed ones too."""
    labeller = _Labeller(model, as_given)
    wanted = None if roles is None else find_roles(roles, labeller.labels)
    judgments = read(paths, as_given=as_given, any_language=any_language)
    return (only(labeller.record(judgment), wanted) for judgment in judgments)


class _Labeller:
    """The pipeline is loaded when first needed, so that a bad file is refused at once."""

    def __init__(self, model: "str | os.PathLike[str] | Language", as_given: bool) -> None:
        self._model = model
        self._as_given = as_given

    @cached_property
    def _nlp(self) -> "Language":
        from ..pipeline.loading import load_model

        model = self._model
        return load_model(model) if isinstance(model, str | os.PathLike) else model

    @cached_property
    def _pipe(self) -> Any:
        from ..pipeline.loading import last_role_pipe

        return last_role_pipe(self._nlp)

    @property
    def labels(self) -> tuple[str, ...]:
        return self._pipe.labels

    def record(self, judgment: Judgment) -> Record:
        if judgment.status != "ok":
            return make_record(judgment)
        nlp, pipe = self._nlp, self._pipe
        if len(judgment.text) > nlp.max_length:
            message = (
                f"{judgment.source} has {len(judgment.text):,} characters, and this pipeline's "
                f"limit is {nlp.max_length:,}. Split it, or raise nlp.max_length in Python."
            )
            return make_record(Judgment(judgment.id, judgment.source, "", "too_long", message))
        doc = nlp.make_doc(judgment.text)
        if not self._as_given:
            _start_sentences_at(doc, [paragraph.start for paragraph in judgment.paragraphs])
        doc = nlp(doc)
        return make_record(
            judgment, doc.spans[pipe.sentences_key], doc.spans[pipe.spans_key], pipe.labels
        )


def _start_sentences_at(doc: "Doc", paragraph_starts: list[int]) -> None:
    """A numbered paragraph starts a sentence, of which its number is part."""
    offsets, text = doc.to_array("IDX").astype("int64"), doc.text
    starts: Any = doc.to_array("SENT_START").astype("int64")
    for start in paragraph_starts:
        number = NUMBER_AND_SPACE.match(text, start)
        first = offsets.searchsorted(start)
        if number and first < len(offsets) and offsets[first] == start:
            starts[first + 1 : offsets.searchsorted(number.end(), "right")] = -1
            starts[first] = 1
    doc.from_array(["SENT_START"], starts.view("uint64"))
