"""What a sentence inherits from far before it: an open quotation, a paragraph's number, a speaker.

Most wrong roles come in long runs, such as a quoted precedent taken for the court's own analysis.
A few hundred judgments are too few for an LSTM to learn to carry these by itself.

Stored weights depend on these exact rules, so they share nothing with the reader's paragraph
numbering, which needs line breaks and is free to change.
"""

import re
from collections.abc import Sequence
from typing import NamedTuple

import numpy

CUES = (
    "starts in a quotation",
    "ends in a quotation",
    "opens a paragraph of the court's",
    "is under a number out of sequence",
    "petitioner spoke last",
    "respondent spoke last",
)
# In sentences. Marks that are farther apart are more likely two strays.
LONGEST_QUOTATION = 80
# A paragraph's number may be this far above the last, since some are missed.
LARGEST_STEP = 3
# In paragraphs: what a sequence must be longer than, so that a short list is not taken for one.
SEQUENCE_COST = 3
# What is left of a speaker's cue after each sentence.
FADING = 0.9

QUOTATION_MARK = re.compile('["“”]')
OPENING_MARK = re.compile(r'“|(?<![^ (\[])"(?=[^ ])|(?<=[:-])"(?=.)|^"')
NUMBER = re.compile(r"(\d{1,3})(?:[.)](?!\d)|$| [A-Z])")
ARGUING = re.compile("submit|submission|contend|contention|argu|urge|counsel")
SPEAKER = re.compile(
    r"(?:for|behalf of|by) (?:the )?"
    r"(?:(?P<petitioner>appellant|petitioner|applicant|revisionist)|respondent|state|opposite)"
    r"|prosecutor|per contra|on the other hand|\ba\.?p\.?p\b|government pleader"
)


class _Sequence(NamedTuple):
    """Paragraph numbers that follow one another, linked from the last to the first."""

    score: int
    sentence: int
    before: _Sequence | None


def cues_of(sentences: Sequence[str]) -> numpy.ndarray:
    """[sentences, cues], each from 0 to 1. The sentences' white space is single spaces."""
    parts = [_quotations(sentences), _numbering(sentences), _speakers(sentences)]
    return numpy.hstack(parts, dtype="f")


def _quotations(sentences: Sequence[str]) -> numpy.ndarray:
    cues = numpy.zeros((len(sentences), 2))
    opened: list[int] = []
    for index, sentence in enumerate(sentences):
        for mark in QUOTATION_MARK.finditer(sentence):
            if OPENING_MARK.match(sentence, mark.start()):
                opened.append(index)
            elif opened and index - (first := opened.pop()) <= LONGEST_QUOTATION:
                cues[first + 1 : index + 1, 0] = cues[first:index, 1] = 1
    return cues


def _numbering(sentences: Sequence[str]) -> numpy.ndarray:
    """A quoted judgment keeps its own paragraph numbers, which break the court's sequence."""
    matches = enumerate(map(NUMBER.match, sentences))
    numbers = {index: int(match[1]) for index, match in matches if match}
    own = _in_sequence(numbers)
    cues = numpy.zeros((len(sentences), 2))
    first = min(own, default=len(sentences))
    for index, stop in zip(numbers, [*numbers, len(sentences)][1:], strict=True):
        cues[index, 0] = index in own
        cues[index:stop, 1] = index > first and index not in own
    return cues


def _in_sequence(numbers: dict[int, int]) -> set[int]:
    """The most sentences whose numbers rise in small steps. Each opinion may start anew."""
    best = nothing = _Sequence(0, -1, None)
    ending_in: dict[int, _Sequence] = {}
    for sentence, number in numbers.items():
        before = best if number <= LARGEST_STEP else nothing
        options = [(before.score - SEQUENCE_COST, before)]
        for step in range(1, LARGEST_STEP + 1):
            if earlier := ending_in.get(number - step):
                options.append((earlier.score, earlier))
        score, before = max(options, key=lambda option: option[0])
        sequence = _Sequence(score + 1, sentence, before)
        if number not in ending_in or sequence.score > ending_in[number].score:
            ending_in[number] = sequence
        if sequence.score > best.score:
            best = sequence
    found = set()
    while best.before:
        found.add(best.sentence)
        best = best.before
    return found


def _speakers(sentences: Sequence[str]) -> numpy.ndarray:
    cues = numpy.zeros((len(sentences), 2))
    side, strength = 0, 0.0
    for index, sentence in enumerate(map(str.lower, sentences)):
        strength *= FADING
        if ARGUING.search(sentence) and (speaker := SPEAKER.search(sentence)):
            side, strength = 0 if speaker["petitioner"] else 1, 1.0
        cues[index, side] = strength
    return cues
