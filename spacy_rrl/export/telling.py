"""How much each sentence tells of its judgment, for choosing those of a brief."""

import math
import re
from bisect import bisect_right
from collections import Counter
from dataclasses import dataclass

from ..reading.paragraphs import QUOTATION
from .records import Entry, Record, text_of

Vector = dict[str, float]

WORD = re.compile(r"[a-z]{3,}")
OWN_NUMBER = re.compile(r"^[(\[]?\d{1,4}(?:\.\d{1,2})*[.)\]]*\s+(?=[\"“(]?[A-Z])")
# Wording with which a sentence does its role's work.
CUES = {
    "FAC": r"appeal (?:is|arises)|directed against|challeng|aggrieved|filed|case of the|accused of",
    "RLC": r"held|convicted|acquitted|dismissed|allowed|decreed",
    "ISSUE": r"whether|question",
    "ARG_PETITIONER": r"(?:submit|conten[dt]|argu|urge)\w*[^.]{0,60}\bthat",
    "ARG_RESPONDENT": r"(?:submit|conten[dt]|argu|urge)\w*[^.]{0,60}\bthat",
    "ANALYSIS": r"\b(?:we|I) (?:hold|find|conclude|(?:are|am) of)|in (?:our|my) (?:view|opinion)",
    "RATIO": r"\b(?:we|I) (?:hold|find|conclude|(?:are|am) of)|in (?:our|my) |therefore",
    "RPC": r"allow|dismiss|set aside|quash|acquit|convict|remand|remit|uph[eo]ld|affirm|answered",
}
# A sentence that leans on the one before, leads into a quotation, or is a formality.
EMPTY = re.compile(
    r"^(?:He|She|They|It is further|That|These|Those|Such|But|And|[a-z\"“(])"
    r"|(?::|under|follows)\W*$|\bThe said\b"
    r"|(?i:have heard|^heard|leave granted|order as to costs|pending application|certified cop)"
)
FULL_LENGTH, TOO_LONG = 15, 60


@dataclass
class Candidate:
    sentence: Entry
    text: str
    words: int
    vector: Vector
    merit: float = 0.0
    # Its greatest likeness to a sentence that has been chosen.
    repeats: float = 0.0


def candidates(record: Record) -> list[Candidate]:
    """Merit is confidence in the role, times likeness to the rest of that role, times wording."""
    sentences = record["sentences"]
    texts = [_without_number(text_of(record, sentence), sentence) for sentence in sentences]
    terms = [set(WORD.findall(text.lower())) for text in texts]
    counts = Counter(term for found in terms for term in found)
    rarity = {term: math.log(1 + len(texts) / count) for term, count in counts.items()}
    found = [
        Candidate(sentence, text, len(text.split()), _unit({term: rarity[term] for term in own}))
        for sentence, text, own in zip(sentences, texts, terms, strict=True)
        if own
    ]
    totals: dict[str, Counter] = {sentence["role"]: Counter() for sentence in sentences}
    for candidate in found:
        totals[candidate.sentence["role"]].update(candidate.vector)
    centres = {role: _unit(dict(total)) for role, total in totals.items()}
    opening = next((one for one in found if one.sentence["role"] == "FAC" and one.words > 8), None)
    quotations = [match.span() for match in QUOTATION.finditer(record["text"])]

    def is_quoted(sentence: Entry) -> bool:
        index = bisect_right(quotations, (sentence["start"] + 1,)) - 1
        return index >= 0 and quotations[index][1] >= sentence["end"] - 1

    for candidate in found:
        role, text = candidate.sentence["role"], candidate.text
        cued = role in CUES and re.search(CUES[role], text, re.IGNORECASE)
        length = min(candidate.words / (5 if cued else FULL_LENGTH), 1, TOO_LONG / candidate.words)
        wording = (2 if cued else 1) * (0.4 if EMPTY.search(text) else 1) * length
        # What a court quotes is not its own finding; and it opens by saying what the case is.
        wording *= 0.3 if is_quoted(candidate.sentence) else 2 if candidate is opening else 1
        central = 0.2 + likeness(candidate.vector, centres[role])
        score = candidate.sentence["score"]
        candidate.merit = (1.0 if score is None else score) * central * wording
    return found


def likeness(first: Vector, second: Vector) -> float:
    return math.fsum(weight * second.get(term, 0) for term, weight in first.items())


def _unit(vector: Vector) -> Vector:
    size = math.sqrt(math.fsum(weight**2 for weight in vector.values()))
    return {term: weight / size for term, weight in vector.items()}


def _without_number(text: str, sentence: Entry) -> str:
    """The citation gives the paragraph's number."""
    text = " ".join(text.split())
    number = OWN_NUMBER.match(text)
    is_own = number and number[0].strip("()[]. ") == sentence["paragraph"]
    return text[number.end() :] if number and is_own else text
