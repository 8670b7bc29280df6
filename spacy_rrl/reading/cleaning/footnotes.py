"""Footnotes: numbered notes at the foot of a page that has their marks."""

import re
from collections.abc import Iterator
from itertools import islice, pairwise

from ..sheet import LOWERED, SUPERSCRIPTS, Cut, Sheet
from .cues import names_a_number

# A note's number opens a line or, if raised, follows the note before it.
NOTE = re.compile(
    r"(?m)(?:^[^\S\n]*|(?<=\f))(\d{1,3})"
    r"(?=\s+[^\sa-z]|[A-Z][a-z]|[“\"]|[(\[]\d{4}|\s+(?:supra|ibid|for|here|in sh))"
    rf"|(?<!\S)([{SUPERSCRIPTS}]{{1,3}}+)(?![{SUPERSCRIPTS}])(?=\.?\s*[^\s,.;:])"
)
# A date or a citation that was wrapped after its first part.
WRAPPED = re.compile(
    r"\d+\s+(?:(?:Jan|Febr)uary|March|April|May|June|July|August|(?:Septem|Octo|Novem|Decem)ber"
    r"|S\.?C\.?[CR]|SCALE|All ER|WLR)\b"
)
# In plain text a mark is a number stuck to a word, to closing punctuation or to a year.
BEFORE_GLUED_MARK = (
    r"(?:[a-z]{2}|[A-Z]{3}|[A-Za-z][)”\u2019\"'][.,]?|[a-z]{2}[.,]|\b(?:19|20)\d\d[,)]?)"
)
BEFORE_LOOSE_MARK = r"(?:[A-Za-z.,)”\u2019]|\b(?:19|20)\d\d)\s+"
AFTER_MARK = r"(?![\w/%-]|[.,]\d)"
# No note runs on into a numbered paragraph, or into the judges' signatures.
BODY = re.compile(r"\n[^\S\n]*\d{1,3}(?:\.|(?:\.\d{1,2})+\.?)\s+[A-Z][a-z]|[.…]{4}\s?C?JI?\b")
MOST_TRIES = 40
LONGEST_SKIP = 8
LONGEST_PAGE, LONGEST_FOOT = 12000, 6000
LONGEST_NOTE = 2000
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
        for match in NOTE.finditer(page, max(len(page) - LONGEST_FOOT, 0))
    ]
    for notes in islice(_runs(candidates), MOST_TRIES):
        number, start = notes[0]
        body = page[:start]
        texts = [page[a:b] for a, b in pairwise([*(at for _, at in notes), len(page)])]
        longest = max(len(" ".join(text.split())) for text in texts)
        if longest > LONGEST_NOTE or BODY.search(texts[-1]):
            continue
        raised = _raised_marks(body)
        marks = _marks(body, [number for number, _ in notes], raised)
        if page[start] in SUPERSCRIPTS:
            if number in raised:
                return notes, marks
            continue
        # A number in ordinary type needs more to show that it is a note's.
        set_apart = body[len(body.rstrip()) :].count("\n") > 1
        wrapped = not set_apart and (names_a_number(body.rstrip()) or WRAPPED.match(page, start))
        in_order = number == 1 or last < number <= last + LONGEST_SKIP
        if wrapped or not in_order or longest > LONGEST_UNRAISED_NOTE:
            continue
        if marks or (set_apart and (0 < last == number - 1 or _has_loose_mark(body, number))):
            return notes, marks
    return [], []


def _runs(candidates: list[tuple[int, int]]) -> Iterator[list[tuple[int, int]]]:
    """Runs of consecutive numbers, from the top. Of two with one number, the later is the note."""
    latest = dict(candidates)
    runs = []
    for number, start in latest.items():
        run = [(number, start)]
        while latest.get(run[-1][0] + 1, -1) > run[-1][1]:
            run.append((run[-1][0] + 1, latest[run[-1][0] + 1]))
        runs.append(run)
    yield from sorted(runs, key=lambda run: run[0][1])


def _marks(
    body: str, numbers: list[int], raised: dict[int, list[tuple[int, int]]]
) -> list[tuple[int, int]]:
    """The marks of these notes. One that could be either of two numbers in the text stays."""
    marks = []
    for number in numbers:
        if number in raised or len(body) > LONGEST_PAGE:
            marks += raised.get(number, [])
            continue
        glued = [
            match.span(1)
            for match in re.finditer(f"{BEFORE_GLUED_MARK}({number}){AFTER_MARK}", body)
            if not names_a_number(body[: match.start(1)])
        ]
        marks += glued if len(glued) == 1 else []
    return marks


def _raised_marks(body: str) -> dict[int, list[tuple[int, int]]]:
    marks: dict[int, list[tuple[int, int]]] = {}
    for run in re.finditer(f"[{SUPERSCRIPTS}]+", body):
        marks.setdefault(int(run[0][:9].translate(LOWERED)), []).append(run.span())
    return marks


def _has_loose_mark(body: str, number: int) -> bool:
    return any(
        not names_a_number(body[: match.start(1)])
        for match in re.finditer(rf"{BEFORE_LOOSE_MARK}({number})(?=\s+[a-z(,.]|[,.]\s)", body)
    )
