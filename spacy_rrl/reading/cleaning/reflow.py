"""What is left on the sheet, as paragraphs: wrapped lines joined, and broken words mended."""

import re
from bisect import bisect_left
from collections.abc import Callable
from itertools import accumulate

from ..sheet import BLANK, PAGE_BREAK, Sheet
from .hyphens import SOFT_HYPHEN, Speller
from .joints import LINE, NOTHING, PARAGRAPH, SPACE, joint_after

# A line, or the part of one beside a cut.
PIECE = re.compile(rf"\S(?:[^\n{PAGE_BREAK}{BLANK}]*\S)?")
BROKEN_WORD = re.compile(rf"([^\W\d_]+)[-{SOFT_HYPHEN}\u2010]$")
LETTERS = re.compile(r"[^\W\d_]+")
LIGATURES = {"ﬀ": "ff", "ﬁ": "fi", "ﬂ": "fl", "ﬃ": "ffi", "ﬄ": "ffl"}
SPELLED_OUT = re.compile("[ﬀ-ﬄ\u200b\u2060\ufeff]")
# With the colour codes of text that was saved from a terminal.
UNPRINTABLE = re.compile(r"\x1b\[[\d;]*m|[\x00-\x08\x0e-\x1b\x7f-\x9f]+")


def reflow(sheet: Sheet) -> tuple[str, Callable[[int], int]]:
    """The text, and a function from an offset on the sheet to that of the next word in it."""
    sheet.text = UNPRINTABLE.sub(lambda run: " " * len(run[0]), sheet.text)
    speller = Speller(sheet.text)
    matches = list(PIECE.finditer(sheet.text))
    pieces = [" ".join(match[0].split()) for match in matches]
    if SPELLED_OUT.search(sheet.text):
        pieces = [SPELLED_OUT.sub(lambda m: LIGATURES.get(m[0], ""), p) or " " for p in pieces]
    parts, line = [], ""
    for index, piece in enumerate(pieces):
        line = f"{line[-200:]} {piece}".lstrip()
        joint = NOTHING
        if index + 1 < len(pieces):
            gap = sheet.text[matches[index].end() : matches[index + 1].start()]
            joint = joint_after(pieces, index, gap, line)
            if joint == SPACE and piece.endswith(("-", SOFT_HYPHEN, "\u2010")):
                piece, joint = _mended(piece, pieces[index + 1], speller)
        if joint in (PARAGRAPH, LINE):
            line = ""
        parts.append(speller.without_soft_hyphens(piece) + joint)
    old_starts = [match.start() for match in matches]
    new_starts = [0, *accumulate(map(len, parts))]
    return "".join(parts), lambda offset: new_starts[bisect_left(old_starts, offset)]


def _mended(piece: str, following: str, speller: Speller) -> tuple[str, str]:
    """The piece before a hyphen's line break, and its joint."""
    broken, rest = BROKEN_WORD.search(piece[-40:]), LETTERS.match(following)
    if not piece[-2:-1].isalnum() or not following[0].isalnum():
        return piece, SPACE
    if rest and rest[0] in ("and", "or") and not (broken and speller.knows(broken[1] + rest[0])):
        return piece, SPACE
    if broken and rest and speller.is_one_word(broken[1], rest[0]):
        return piece[:-1], NOTHING
    return piece, NOTHING
