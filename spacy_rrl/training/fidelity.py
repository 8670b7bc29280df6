"""What reading a file costs, against the same judgment's clean, labelled text."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import accumulate
from pathlib import Path

from spacy.language import Language
from spacy.tokens import Doc

from ..errors import InputError
from ..export.labelling import label
from ..export.records import Record, as_record
from ..metrics import covering_labels
from ..pipeline.annotations import SENTENCES_KEY
from ..segments import Segment

SHORTEST = 20


def fidelity(nlp: Language, references: Sequence[Doc], files: Sequence[Path]) -> Counter[str]:
    """Counts of gold sentences: all, those found unbroken, and of those the ones whose role is
    right from the file and from the clean text. A file's name must end in its judgment's id."""
    by_id = {str(doc.user_data.get("id")): doc for doc in references}
    counts: Counter[str] = Counter()
    for path in files:
        reference = by_id.get(re.split(r"[\W_]", path.stem)[-1])
        if reference is None:
            raise InputError(f"The name of {path} does not end in the id of a judgment.")
        gold = [
            (letters, span.label_)
            for span in reference.spans[SENTENCES_KEY]
            if len(letters := _letters(span.text)) >= SHORTEST
        ]
        sentences = [letters for letters, _ in gold]
        from_file = _roles(next(label(path, nlp)), sentences)
        from_text = _roles(as_record(nlp(reference.text)), sentences)
        for (_, role), read, clean in zip(gold, from_file, from_text, strict=True):
            counts["gold sentences"] += 1
            if read is not None:
                counts["unbroken"] += 1
                counts["right from the file"] += read == role
                counts["right from clean text"] += clean == role
    return counts


def _roles(record: Record, sentences: list[str]) -> Iterator[str | None]:
    """The role that the record gives each sentence, or None if it does not have it whole."""
    text = _letters(record["text"])
    before = [0, *accumulate(len(_letters(character)) for character in record["text"])]
    stretches = [
        Segment(before[entry["start"]], before[entry["end"]], entry["role"])
        for entry in record["segments"]
    ]
    done = 0
    for sentence in sentences:
        start = text.find(sentence, done)
        start = text.find(sentence) if start < 0 else start
        if start < 0:
            yield None
        else:
            done = start + len(sentence)
            yield covering_labels([(start, done)], stretches)[0]


def _letters(text: str) -> str:
    return re.sub(r"[^A-Za-z0-9]", "", text).lower()
