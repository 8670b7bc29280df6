"""The places where a sentence might start, and hashed features of each, in array operations.

White space counts only as none, a space, a line break or a blank line, so indents and line-end
conventions change nothing. A trained splitter depends on every detail here: a change needs a new
version of the architecture.
"""

from collections.abc import Callable
from typing import Any, NamedTuple

import numpy
from numpy.typing import NDArray
from spacy.strings import get_string_id
from spacy.tokens import Doc

Keys = NDArray[numpy.uint64]

GLUED, SPACE, LINE_BREAK, BLANK_LINE = range(4)
REACH = 4
FULL_STOP = get_string_id(".")
MIXER = numpy.uint64(0x9E3779B97F4A7C15)
COLUMNS = ["ORTH", "NORM", "SHAPE", "SUFFIX", "LENGTH", "SPACY"]
FLAGS = ["IS_SPACE", "IS_ALPHA", "IS_DIGIT", "IS_LOWER"]


class Candidates(NamedTuple):
    tokens: NDArray[numpy.int64]  # [n]
    features: Keys  # [n, features]


def find_candidates(doc: Doc) -> Candidates:
    """Tokens that follow a line break, or punctuation and a space, or a full stop."""
    table: Any = doc.to_array([*COLUMNS, *FLAGS]).reshape(-1, len(COLUMNS) + len(FLAGS))
    orth, *_, spaced, is_space = table.T[: len(COLUMNS) + 1]
    words = numpy.flatnonzero(is_space == 0)
    gaps = _gaps(doc, words, orth, spaced, is_space)
    _, norm, shape, suffix, length, _, _, is_alpha, is_digit, is_lower = table[words].T
    after_mark = ((is_alpha | is_digit)[:-1] == 0) & (gaps[1:] != GLUED)
    at = 1 + numpy.flatnonzero((gaps[1:] >= LINE_BREAK) | after_mark | (norm[:-1] == FULL_STOP))
    if not len(at):
        return Candidates(at, numpy.zeros((0, 0), dtype="uint64"))

    def window(values: Keys) -> dict[int, Keys]:
        padded = numpy.zeros(len(values) + 2 * REACH, dtype="uint64")
        padded[REACH:-REACH] = values
        return {offset: padded[at + (REACH + offset)] for offset in range(-REACH, REACH)}

    word, form, gap = window(norm), window(shape), window(gaps)
    line_before, line_after, wrapping = _lines(at, gaps, length, is_lower)
    mark = _per_string(doc, suffix[at - 1], lambda text: ord(text[-1]))
    stops = numpy.concatenate([[0], numpy.flatnonzero(norm == FULL_STOP), [len(norm)]])
    next_stop = stops.searchsorted(at - 1).clip(min=1)
    features = [
        *(word[offset] for offset in range(-3, 3)),
        *(_mix(form[offset], gap[offset]) for offset in range(-REACH, REACH)),
        suffix[at - 1],
        _mix(mark, gap[0], form[0]),
        _mix(mark, gap[0], is_lower[at], is_digit[at], word[1] == FULL_STOP),
        _mix(word[-2], word[-1]),
        _mix(word[-1], word[0]),
        _mix(word[0], word[1]),
        _mix(word[-1], gap[0], form[0]),
        _mix(form[-2], gap[-2], word[-1], form[0]),
        _mix(word[-3], form[-2], word[-1]),
        _mix(gap[0], form[0], form[1], form[2]),
        _mix(gap[0], line_before),
        _mix(gap[0], line_after),
        _mix(gap[0], wrapping),
        _mix(gap[0], _magnitude(at)),
        _magnitude(at - stops[next_stop - 1]),
        _magnitude(stops[stops.searchsorted(at)] - at),
    ]
    slots = numpy.arange(len(features), dtype="uint64")
    hashes = _mix(numpy.stack(features, axis=1), slots) * MIXER
    # The high bits of a product are the well-mixed ones.
    return Candidates(words[at], hashes >> numpy.uint64(32))


def _gaps(doc: Doc, words: NDArray, orth: Keys, spaced: Keys, is_space: Keys) -> Keys:
    """The kind of white space before each word."""
    breaks = numpy.zeros(len(orth), dtype="uint64")
    breaks[is_space == 1] = _per_string(doc, orth[is_space == 1], _line_breaks)
    gaps = numpy.zeros(len(words), dtype="uint64")
    gaps[1:] = numpy.diff(numpy.cumsum(breaks)[words]).clip(max=BLANK_LINE - SPACE)
    gaps[1:] += (spaced | is_space)[words[1:] - 1]
    return gaps


def _line_breaks(space: str) -> int:
    return len(f"{space}.".splitlines()) - 1


def _per_string(doc: Doc, hashes: Keys, function: Callable[[str], int]) -> Keys:
    """`function` of each hash's string, called once for each distinct one."""
    distinct, index = numpy.unique(hashes, return_inverse=True)
    values = [function(doc.vocab.strings[key]) for key in distinct.tolist()]
    return numpy.array(values, dtype="uint64")[index]


def _lines(at: NDArray, gaps: Keys, length: Keys, is_lower: Keys) -> tuple[Keys, Keys, Keys]:
    """The length of the line up to each candidate and from it on, and how many nearby lines
    start in lower case, which tells hard-wrapped text from a list of short lines."""
    starts = numpy.concatenate([[0], numpy.flatnonzero(gaps >= LINE_BREAK), [len(gaps)]])
    characters = numpy.concatenate([[0], numpy.cumsum(length, dtype="int64")])
    before = characters[at] - characters[starts[starts.searchsorted(at) - 1]]
    line = starts.searchsorted(at, "right")
    after = characters[starts[line]] - characters[at]
    lower = numpy.concatenate([[0], numpy.cumsum(is_lower[starts[:-1]], dtype="int64")])
    nearby = lower.take(line + REACH, mode="clip") - lower.take(line - REACH, mode="clip")
    return _magnitude(before), _magnitude(after), nearby.astype("uint64")


def _magnitude(counts: NDArray) -> Keys:
    """Half-octave buckets, the last of which takes everything from 1,024 up."""
    return (2 * numpy.log2(counts.clip(1, 1024))).astype("uint64")


def _mix(first: Keys, *others: Keys | NDArray[numpy.bool]) -> Keys:
    for other in others:
        first = (first + 1) * MIXER + other
    return first
