"""What is left on the sheet, as paragraphs: wrapped lines joined, and broken words mended."""

import re
from bisect import bisect_left
from collections.abc import Callable
from itertools import accumulate

from ..sheet import BLANK, PAGE_BREAK, Sheet
from .cues import NUMBERED, ends_sentence, is_prose, names_a_number
from .hyphens import SOFT_HYPHEN, Speller

# A line, or the part of one beside a cut.
PIECE = re.compile(rf"\S(?:[^\n{PAGE_BREAK}{BLANK}]*\S)?")
BROKEN_WORD = re.compile(rf"([^\W\d_]+)[-{SOFT_HYPHEN}\u2010]$")
HYPHENATED = re.compile(rf"\w[-{SOFT_HYPHEN}\u2010]$")
LETTERS = re.compile(r"[^\W\d_]+")
LIST_ITEM = re.compile(r"\(?(?:\d{1,3}|[a-zA-Z]|[ivxIVX]{1,5})[.)]\s|\[\d{1,3}\]\s|[•\u25aa]")
LONE_NUMBER = re.compile(
    r"[\"“(]?(?:\d{1,4}(?:\.\d{1,2})*|[a-z]|[ivx]{1,5})[.)]|\d{1,3}(?:\.\d{1,2})+"
)
PARAGRAPH_NUMBER = re.compile(r"\d{1,3}(?:\.\d{1,2})?\.?")
OPENS_PARAGRAPH = re.compile(r"\d{1,3}(?:\.\d{1,2})*\. ?[A-Z]")
UNFINISHED = re.compile(r"(?:,|\b(?:the|of|to|an?|in|by|for|that|with|under|from|dated|at|on|is))$")
LIGATURES = {"ﬀ": "ff", "ﬁ": "fi", "ﬂ": "fl", "ﬃ": "ffi", "ﬄ": "ffl"}
SPELLED_OUT = re.compile("[ﬀ-ﬄ\u200b\u2060\ufeff]")
UNPRINTABLE = re.compile(r"[\x00-\x08\x0e-\x1b\x7f-\x9f]+")
NEIGHBOURS = 4
WRAPPED_WIDTHS = range(25, 200)

PARAGRAPH, LINE, SPACE, NOTHING = "\n\n", "\n", " ", ""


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
            joint = _joint(pieces, index, gap, line)
            if joint == SPACE and piece.endswith(("-", SOFT_HYPHEN, "\u2010")):
                piece, joint = _mended(piece, pieces[index + 1], speller)
        if joint in (PARAGRAPH, LINE):
            line = ""
        parts.append(speller.without_soft_hyphens(piece) + joint)
    old_starts = [match.start() for match in matches]
    new_starts = [0, *accumulate(map(len, parts))]
    return "".join(parts), lambda offset: new_starts[bisect_left(old_starts, offset)]


def _joint(pieces: list[str], index: int, gap: str, line: str) -> str:
    """What goes between a piece and the next. `line` is the end of what has been joined so far."""
    piece, following = pieces[index], pieces[index + 1]
    if following[0] in ",.;:)]" and following[1:2] != ".":
        return NOTHING
    if "\n" not in gap and PAGE_BREAK not in gap:
        return PARAGRAPH if ends_sentence(piece) and NUMBERED.match(following) else SPACE
    if LONE_NUMBER.fullmatch(line) or (line.isdecimal() and is_prose(following)):
        return SPACE
    # The space around a page break says nothing about the paragraph.
    blank_line = gap.count("\n") > 1 and BLANK not in gap and PAGE_BREAK not in gap
    finished = ends_sentence(piece)
    listed = LIST_ITEM.match(f"{following[:12]} ") or NUMBERED.match(following)
    unfinished = UNFINISHED.search(piece[-8:]) or names_a_number(piece)
    if finished and (listed or _is_heading(following)):
        return PARAGRAPH
    in_sentence = following.isdecimal() and not finished and _among_lone_words(pieces, index)
    if PARAGRAPH_NUMBER.fullmatch(following) and not (unfinished or in_sentence):
        return PARAGRAPH
    if following[0].islower() and not listed and (not finished or not blank_line):
        in_text = is_prose(line, 1) or is_prose(following, 2) or is_prose(pieces[index - 1])
        return SPACE if in_text else LINE
    running = is_prose(line) and not finished
    if not unfinished and (OPENS_PARAGRAPH.match(following) or (listed and _is_heading(piece))):
        return PARAGRAPH
    if running and (unfinished or HYPHENATED.search(piece[-2:])):
        return SPACE
    full = _fills_its_line(pieces, index)
    if blank_line:
        return SPACE if running and full and not listed else PARAGRAPH
    if following[0] in "…_" or following.startswith("..."):
        return LINE
    if full or (running and " " not in piece) or (running and BLANK in gap and not listed):
        return SPACE
    if (
        " " not in piece
        and " " not in following
        and _among_lone_words(pieces, index)
        and not finished
    ):
        return SPACE
    return PARAGRAPH if (finished and is_prose(line)) or NUMBERED.match(following) else LINE


def _is_heading(piece: str) -> bool:
    return piece.isupper() and len(piece) > 4 and not re.search(r"[\d,]", piece)


def _fills_its_line(pieces: list[str], index: int) -> bool:
    """Whether the text here is wrapped, and the next word would not have fitted."""
    nearby = pieces[max(index - NEIGHBOURS, 0) : index + NEIGHBOURS + 1]
    if len(pieces[index]) not in WRAPPED_WIDTHS:
        return False
    if not any(
        other[0].islower() and " " in other and not LIST_ITEM.match(other) for other in nearby
    ):
        return (
            is_prose(pieces[index], 3)
            and not ends_sentence(pieces[index])
            and len(pieces[index]) > 45
        )
    width = max(map(len, pieces[max(index - 1, 0) : index + 2]))
    return len(pieces[index]) + len(pieces[index + 1].partition(" ")[0]) >= 0.85 * width


def _among_lone_words(pieces: list[str], index: int) -> bool:
    """Some tools write a justified line as one word a line."""
    nearby = pieces[max(index - NEIGHBOURS, 0) : index + NEIGHBOURS + 1]
    return any(other.isalpha() and other.islower() for other in nearby)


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
