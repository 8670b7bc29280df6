"""Footnotes: numbered notes at the foot of a page that has their marks."""

import re
from collections.abc import Iterator
from itertools import pairwise

from ..sheet import LOWERED, RAISED, SUPERSCRIPTS, Cut, Sheet
from .cues import NUMBERED, names_a_number

# A note's number opens a line or, if raised, follows the note before it.
NOTE = re.compile(
    rf"(?m)(?:^[^\S\n]*|(?<=\f))(?P<plain>\d{{1,3}})"
    r"(?=\s+[^\sa-z]|[A-Z“\"(\[]|\s+(?i:supra|ibid|for|here|in sh))"
    rf"|(?<!\S)(?P<raised>[{SUPERSCRIPTS}]{{1,3}})(?![{SUPERSCRIPTS}])(?=\.?\s*[^\s,.;:])"
)
# In plain text a mark is a number stuck to a word, to closing punctuation or to a year.
BEFORE_GLUED_MARK = (
    r"(?:[a-z]{2}|[A-Z]{3}|[A-Za-z][)”\u2019\"'][.,]?|[a-z]{2}[.,]|\b(?:19|20)\d\d[,)]?)"
)
BEFORE_LOOSE_MARK = r"(?:[A-Za-z.,)”\u2019]|\b(?:19|20)\d\d)\s+"
AFTER_MARK = r"(?![\w/%-]|[.,]\d)"
LONGEST_SKIP = 8
LONGEST_NOTE = 1500
LONGEST_UNRAISED_NOTE = 600


def cut_footnotes(sheet: Sheet) -> None:
    cuts: list[Cut] = []
    last = 0
    for start, end in pairwise([0, *(sheet.page_ends or _single_page(sheet))]):
        page = sheet.text[start:end].rstrip()
        notes, marks = _footnotes(page, last)
        if notes:
            last = notes[-1][0]
            limits = pairwise([*(offset for _, offset in notes), len(page)])
            cuts += [Cut(start + left, start + right, "footnote") for left, right in limits]
            cuts += [Cut(start + left, start + right, "footnote mark") for left, right in marks]
    sheet.cut(cuts)


def _single_page(sheet: Sheet) -> list[int]:
    """Text with no pages is one page, if raised marks can vouch for its notes."""
    return [len(sheet.text)] if re.search(f"[{SUPERSCRIPTS}]", sheet.text) else []


def _footnotes(page: str, last: int) -> tuple[list[tuple[int, int]], list[tuple[int, int]]]:
    """Each note's number and start, and the marks. `last` is the number of the note before."""
    candidates = [
        (int(match[0].translate(LOWERED).split()[0]), match.start(match.lastindex or 0))
        for match in NOTE.finditer(page)
    ]
    for notes in _runs(candidates):
        number, start = notes[0]
        body = page[:start]
        raised = str(number).translate(RAISED) in body
        longest = LONGEST_NOTE if raised else LONGEST_UNRAISED_NOTE
        texts = [page[a:b] for a, b in pairwise([*(at for _, at in notes), len(page)])]
        if any(len(" ".join(text.split())) > longest for text in texts):
            continue
        if any(
            NUMBERED.match(line.lstrip()) and _opens_paragraph(line)
            for line in texts[-1].split("\n")[1:]
        ):
            continue
        follows = last > 0 and number == last + 1
        set_apart = body[len(body.rstrip()) :].count("\n") > 1
        wrapped = names_a_number(body.rstrip()) and not set_apart
        if not raised and (wrapped or not (number == 1 or last < number <= last + LONGEST_SKIP)):
            continue
        marks = _marks(body, [number for number, _ in notes])
        if raised or marks or (set_apart and (follows or _has_loose_mark(body, number))):
            return notes, marks
    return [], []


def _runs(candidates: list[tuple[int, int]]) -> Iterator[list[tuple[int, int]]]:
    """Runs of consecutive numbers, longest first. Of two with one number, the later is the note."""
    latest = dict(candidates)
    runs = []
    for number, start in latest.items():
        run = [(number, start)]
        while latest.get(run[-1][0] + 1, -1) > run[-1][1]:
            run.append((run[-1][0] + 1, latest[run[-1][0] + 1]))
        runs.append(run)
    yield from sorted(runs, key=lambda run: run[0][1])


def _opens_paragraph(line: str) -> bool:
    return bool(re.match(r"\s*\d{1,3}(?:\.\d+)*\.?\s+[A-Z][a-z]", line))


def _marks(body: str, numbers: list[int]) -> list[tuple[int, int]]:
    """The marks of these notes. One that could be either of two numbers in the text stays."""
    marks = []
    for number in numbers:
        raised = f"(?<![{SUPERSCRIPTS}])({str(number).translate(RAISED)})(?![{SUPERSCRIPTS}])"
        found = list(re.finditer(raised, body)) or [
            match
            for match in re.finditer(f"{BEFORE_GLUED_MARK}({number}){AFTER_MARK}", body)
            if not names_a_number(body[: match.start(1)])
        ]
        if len(found) == 1:
            marks.append(found[0].span(1))
    return marks


def _has_loose_mark(body: str, number: int) -> bool:
    return any(
        not names_a_number(body[: match.start(1)])
        for match in re.finditer(rf"{BEFORE_LOOSE_MARK}({number})(?=\s+[a-z(,.]|[,.]\s)", body)
    )
