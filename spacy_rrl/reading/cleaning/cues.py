"""Signs that tell a judgment's running text from what is printed around it."""

import re

from ..sheet import SUPERSCRIPTS, Sheet

# A word after which a number belongs to the text.
ENUMERATOR = re.compile(
    r"(?i)(?:\b(?:issue|point|question|ground|section|article|rule|order|part|chapter|clause"
    r"|annexure|exhibit|schedule|paragraph|charge|claim|count|item|step|table|witness|accused)s?"
    r"|\b(?:nos?|paras?|ex[ht]?|[pdc]\.?w|rs|secs?|arts?|(?<![\w.'\u2019])(?-i:[Ss]s?|Q|pp?))\.?|§)"
    r"[\s(-]*$"
)
ABBREVIATION = re.compile(
    r"(?:(?<![\w.'\u2019])(?:Mrs?|Ms|Dr|Smt|Sh|Sri|Shri|Nos?|Rs|[Vv]s?|Ss?|ss?|Secs?|Arts?|Ex[ht]?|pp?|[Ll]d|viz"
    r"|[Pp]aras?|M/s|dt|Cl|cl|u/s))\.$"
)
STOP = re.compile(rf"(?:[.?!:;…]|[:.]\s?[-\u2013—]|—)[\"'”\u2019)\]*]*[{SUPERSCRIPTS}]*$")
NUMBERED = re.compile(r"\d{1,4}(?:\.\d{1,2})*\.(?!\d)|\d{1,3}(?:\.\d{1,2})+\s+[A-Z]")
LOWER_WORD = re.compile(r"(?<!\S)[a-z]{2,}(?![\w./:@]*[/@])")
# These also join the names in a case's title.
LINKING_WORDS = {"of", "and", "vs", "versus", "on", "no", "nos", "etc", "with", "page", "ors"}


def ends_sentence(text: str) -> bool:
    tail = text[-12:]
    return bool(STOP.search(tail)) and not ABBREVIATION.search(tail)


def names_a_number(text: str) -> bool:
    return bool(ENUMERATOR.search(text[-16:]))


def is_prose(text: str, words: int = 2) -> bool:
    for word in LOWER_WORD.finditer(text):
        words -= word[0] not in LINKING_WORDS
        if not words:
            return True
    return False


def interrupts(sheet: Sheet, start: int, end: int) -> bool:
    """Whether a sentence runs on across this stretch."""
    before = sheet.before(start)
    return bool(before) and not ends_sentence(before) and sheet.after(end)[:1].islower()
