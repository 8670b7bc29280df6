"""Whether a line break ends a paragraph, ends a line of a caption, or only wraps the text."""

import re

from ..sheet import BLANK, PAGE_BREAK
from .cues import NUMBERED, ends_sentence, is_prose, names_a_number
from .hyphens import SOFT_HYPHEN

LIST_ITEM = re.compile(r"\(?(?:\d{1,3}|[a-zA-Z]|[ivxIVX]{1,5})[.)]\s|\[\d{1,3}\]\s|[•\u25aa]")
LONE_NUMBER = re.compile(
    r"[\"“(]?(?:\d{1,4}(?:\.\d{1,2})*|[a-z]|[ivx]{1,5})[.)]|\d{1,3}(?:\.\d{1,2})+"
)
PARAGRAPH_NUMBER = re.compile(r"\d{1,3}(?:\.\d{1,2})?\.?")
OPENS_PARAGRAPH = re.compile(r"\d{1,3}(?:\.\d{1,2})*\. ?[A-Z]")
UNFINISHED = re.compile(r"(?:,|\b(?:the|of|to|an?|in|by|for|that|with|under|from|dated|at|on|is))$")
CLOSING_MARK = re.compile(r"[,;:)\]]|\.(?![\w./])")
HYPHENATED = re.compile(rf"\w[-{SOFT_HYPHEN}\u2010]$")
NEIGHBOURS = 4
WRAPPED_WIDTHS = range(25, 200)

PARAGRAPH, LINE, SPACE, NOTHING = "\n\n", "\n", " ", ""


def joint_after(pieces: list[str], index: int, gap: str, line: str) -> str:
    """What replaces the `gap` after a piece. `line` is the end of what has been joined so far."""
    piece, following = pieces[index], pieces[index + 1]
    if CLOSING_MARK.match(following):
        return NOTHING
    if "\n" not in gap and PAGE_BREAK not in gap:
        return PARAGRAPH if ends_sentence(piece) and NUMBERED.match(following) else SPACE
    if LONE_NUMBER.fullmatch(line) or (line.isdecimal() and is_prose(following)):
        return SPACE
    if _opens_paragraph(pieces, index):
        return PARAGRAPH
    # The space around a page break says nothing about the paragraph.
    blank_line = gap.count("\n") > 1 and BLANK not in gap and PAGE_BREAK not in gap
    finished, listed = ends_sentence(piece), _is_listed(following)
    if following[0].islower() and not listed and not (finished and blank_line):
        in_text = is_prose(line, 1) or is_prose(following, 2) or is_prose(pieces[index - 1])
        return SPACE if in_text else LINE
    in_sentence = is_prose(line) and not finished
    if in_sentence and (_needs_more(piece) or HYPHENATED.search(piece[-2:])):
        return SPACE
    full = _fills_its_line(pieces, index)
    if blank_line:
        return SPACE if in_sentence and full and not listed else PARAGRAPH
    if following.startswith(("…", "_", "...")):
        return LINE
    if full or (in_sentence and (" " not in piece or (BLANK in gap and not listed))):
        return SPACE
    if " " not in piece + following and not finished and _among_lone_words(pieces, index):
        return SPACE
    return PARAGRAPH if (finished and is_prose(line)) or NUMBERED.match(following) else LINE


def _opens_paragraph(pieces: list[str], index: int) -> bool:
    """Whether the next piece does so by its wording, however the lines are laid out."""
    piece, following = pieces[index], pieces[index + 1]
    if ends_sentence(piece) and (_is_listed(following) or _is_heading(following)):
        return True
    if PARAGRAPH_NUMBER.fullmatch(following):
        numbered = (
            not following.isdecimal()
            or ends_sentence(piece)
            or not _among_lone_words(pieces, index)
        )
    else:
        numbered = bool(OPENS_PARAGRAPH.match(following)) or (
            _is_heading(piece) and _is_listed(following)
        )
    return numbered and not _needs_more(piece)


def _is_listed(piece: str) -> bool:
    return bool(LIST_ITEM.match(f"{piece[:12]} ") or NUMBERED.match(piece))


def _needs_more(piece: str) -> bool:
    return bool(UNFINISHED.search(piece[-8:])) or names_a_number(piece)


def _is_heading(piece: str) -> bool:
    return piece.isupper() and len(piece) > 4 and not re.search(r"[\d,]", piece)


def _fills_its_line(pieces: list[str], index: int) -> bool:
    """Whether the text here is wrapped, and the next word would not have fitted."""
    piece = pieces[index]
    if len(piece) not in WRAPPED_WIDTHS:
        return False
    nearby = pieces[max(index - NEIGHBOURS, 0) : index + NEIGHBOURS + 1]
    if not any(one[0].islower() and " " in one and not _is_listed(one) for one in nearby):
        return len(piece) > 45 and is_prose(piece, 3) and not ends_sentence(piece)
    width = max(map(len, pieces[max(index - 1, 0) : index + 2]))
    return len(piece) + len(pieces[index + 1].partition(" ")[0]) >= 0.85 * width


def _among_lone_words(pieces: list[str], index: int) -> bool:
    """Some tools write a justified line as one word a line."""
    nearby = pieces[max(index - NEIGHBOURS, 0) : index + NEIGHBOURS + 1]
    return any(other.isalpha() and other.islower() for other in nearby)
