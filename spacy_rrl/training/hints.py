"""Roles that a large language model, or any other source, gave to unlabelled judgments.

Such a model knows who is speaking and which cases are followed, but not the corpus's habits.
So its roles only lean on a teacher's scores. A file holds no text, so it can be shared.
"""

import hashlib
import json
from itertools import pairwise
from pathlib import Path

from ..errors import InputError
from ..reading.text import read_text
from ..segments import Segment

# Each judgment's passages, in characters, by its `text_hash`.
Hints = dict[str, list[Segment[str]]]


def text_hash(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()


def read_hints(path: Path, labels: tuple[str, ...]) -> Hints:
    hints: Hints = {}
    for number, line in enumerate(read_text(path).split("\n"), 1):
        if not line.strip():
            continue
        where = f"Line {number} of {path}"
        try:
            saved = json.loads(line)
            key = bytes.fromhex(saved["sha256"]).hex()
            passages = sorted(
                Segment(int(start), int(end), str(role)) for start, end, role in saved["segments"]
            )
        except ValueError, KeyError, TypeError:
            raise InputError(
                f'{where} is not like {{"sha256": "9f86...", "segments": [[0, 120, "FAC"]]}}.'
            ) from None
        if unknown := {passage.label for passage in passages} - {*labels}:
            raise InputError(f"{where} has {sorted(unknown)}. The teachers' roles: {[*labels]}.")
        limits = [0, *(limit for start, end, _ in passages for limit in (start, end))]
        if any(before > after for before, after in pairwise(limits)):
            raise InputError(f"{where} has segments that overlap, or that end before they start.")
        if hints.setdefault(key, passages) != passages:
            raise InputError(f"{where} gives other roles to a judgment of an earlier line.")
    return hints
