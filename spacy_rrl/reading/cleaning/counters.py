"""Page numbers where no page break shows: in text dumps, and in pages that were set anew.

A page counter is a number that goes up by one in the same surroundings, about a page apart, and
that breaks into sentences. Numbered paragraphs and issues go up too, but never break in.
"""

import re
from collections import defaultdict
from collections.abc import Iterator
from itertools import pairwise
from statistics import median
from typing import NamedTuple

from ..sheet import Cut, Sheet
from .cues import NUMBERED, interrupts, is_prose, names_a_number
from .running import NUMBER, PAGE_LABEL, cut_running_lines
from .surroundings import REACH, past_shared_words

PAGE_SIZES = range(200, 8000)
LONGEST_SKIP = 3
LONGEST_LINE = 120
PAGE_OF = [
    re.compile(r"P(?:age|AGE)\s*(?:No\.?\s*)?:?\s*(\d{1,4})\s*(?:of|OF|/)\s*(\d{1,4})"),
    re.compile(r"\((\d{1,3})\s+of\s+(\d{1,3})\)"),
]
CITES_A_PAGE = re.compile(r"(?i)\b(?:at|on|see)$")
CASE_NUMBER = re.compile(r"/\S*\d\d\b|\b(?:19|20)\d\d\b")


class Mark(NamedTuple):
    start: int
    end: int
    number: int


def cut_page_counters(sheet: Sheet) -> None:
    """First those that read "Page 2 of 9", which may stand inside a line; then whole lines."""
    for labelled in (True, False):
        groups = _labelled(sheet) if labelled else _on_own_lines(sheet)
        found = [
            one for group in groups.values() for one in _series(sheet, group, labelled=labelled)
        ]
        marks: list[Mark] = []
        for series in sorted(found, key=len, reverse=True):
            # A judgment has one counter at a time, or two if odd and even pages differ.
            if not {mark.number for mark in series} & _numbers_among(marks, series):
                marks += _grown(sheet, series) if labelled else series
        if marks:
            _cut(sheet, sorted(marks))


def _labelled(sheet: Sheet) -> dict[tuple, list[Mark]]:
    groups = defaultdict(list)
    for pattern in PAGE_OF:
        for match in pattern.finditer(sheet.text):
            groups[pattern, match[2]].append(Mark(*match.span(), int(match[1])))
    return groups


def _on_own_lines(sheet: Sheet) -> dict[tuple, list[Mark]]:
    groups = defaultdict(list)
    for line in sheet.lines(0, len(sheet.text)):
        if len(line[0]) > LONGEST_LINE * 2 or not NUMBER.search(line[0]):
            continue
        text = " ".join(line[0].split())
        judged_already = any(pattern.search(text) for pattern in PAGE_OF)
        if len(text) > LONGEST_LINE or is_prose(text) or judged_already:
            continue
        for number in NUMBER.finditer(text):
            left, right = text[: number.start()].rstrip(), text[number.end() :].lstrip()
            mark = Mark(*line.span(), int(number[0]))
            listed = names_a_number(left or sheet.before(line.start(), 20))
            is_year = 1900 < int(number[0]) < 2100
            if is_year or right[:1] in (".", ",") or (not left and right[:1] == ")"):
                continue
            if "page" in left.lower() or not listed or (not left and _set_apart(sheet, mark)):
                groups[left, right].append(mark)
    return groups


def _series(
    sheet: Sheet, marks: list[Mark], *, labelled: bool, opinions: int = 20
) -> Iterator[list[Mark]]:
    """The best run of page numbers, and those before and after it: each opinion can have one."""
    if not marks or (len(marks) == 1 and marks[0].number > 2):
        return
    series = _best_run(sheet, marks)
    if _counts_pages(sheet, series, labelled=labelled):
        yield series
        for rest in (marks[: marks.index(series[0])], marks[marks.index(series[-1]) + 1 :]):
            if len(rest) > 1 and opinions > 1:
                yield from _series(sheet, rest, labelled=labelled, opinions=opinions - 1)


def _best_run(sheet: Sheet, marks: list[Mark]) -> list[Mark]:
    best: dict[Mark, tuple[float, Mark | None]] = {}
    by_number: dict[int, list[Mark]] = defaultdict(list)
    by_header = _by_a_header(sheet, marks)
    for mark in marks:
        # A number with no sign of a page break counts for little: it may be a paragraph's.
        signs = 2 * _is_out_of_place(sheet, mark) + (mark in by_header)
        own = signs + (0.1, 0.3, 1.5)[_set_apart(sheet, mark)]
        own += 0.5 * (not _is_bare(sheet, mark))
        shortest = 20 if mark.end > len(sheet.text) - PAGE_SIZES.start else PAGE_SIZES.start
        options = [
            (best[earlier][0] - (step - 1) / 2, earlier)
            for step in range(1, LONGEST_SKIP + 1)
            for earlier in by_number[mark.number - step][-4:]
            if shortest <= (mark.start - earlier.end) // step < PAGE_SIZES.stop
        ]
        score, previous = max(options) if options else (0, None)
        best[mark] = (score + own, previous)
        by_number[mark.number].append(mark)
    run = [max(marks, key=lambda mark: best[mark][0])]
    while previous := best[run[-1]][1]:
        run.append(previous)
    return run[::-1]


def _counts_pages(sheet: Sheet, series: list[Mark], *, labelled: bool) -> bool:
    first, last = series[0], series[-1]
    if labelled:
        cited = sum(bool(CITES_A_PAGE.search(sheet.before(mark.start, 20))) for mark in series)
        # One or two pages of a longer document are a reference to it.
        total = int(NUMBER.findall(sheet.text, first.start, first.end)[-1])
        enough = len(series) >= min(3, total - 1) and (len(series) > 1 or _ends_line(sheet, first))
        return enough and 2 * cited < len(series)
    sizes = [(b.start - a.end) / (b.number - a.number) for a, b in pairwise(series)]
    size = median(sizes or [first.start])
    regular = sum(size / 2.5 < other < size * 2 for other in sizes) >= 0.7 * len(sizes)
    covering = last.end - first.start + 2.5 * size >= 0.8 * len(sheet.text)
    if size < 2 * PAGE_SIZES.start or not regular or not (covering or len(series) >= 6):
        return False
    if sheet.text[first.start : first.end].lower().startswith("page"):
        return True
    if len(series) < 3 and not (first.number <= 2 and _set_apart(sheet, last)):
        return False
    if len(series) == 1 and not _is_bare(sheet, first):
        return False
    if 4 * len(_by_a_header(sheet, series)) >= 3 * len(series):
        return True
    return 4 * sum(_is_out_of_place(sheet, mark) for mark in series) >= len(series)


def _by_a_header(sheet: Sheet, marks: list[Mark]) -> set[Mark]:
    """The bare numbers beside a case's number that stands beside two others too."""
    beside = defaultdict(set)
    for mark in marks:
        if _is_bare(sheet, mark):
            above = sheet.before(mark.start, 200).rpartition("\n")[2]
            for line in (above, sheet.after(mark.end, 200).partition("\n")[0]):
                if CASE_NUMBER.search(line) and not is_prose(line):
                    beside[line.strip()].add(mark)
    return {mark for found in beside.values() if len(found) > 2 for mark in found}


def _is_out_of_place(sheet: Sheet, mark: Mark) -> bool:
    """No paragraph's number stands inside a sentence, before another number, or at the end."""
    after = sheet.after(mark.end)
    if not after or NUMBERED.match(after) or interrupts(sheet, mark.start, mark.end):
        return True
    above = sheet.before(mark.start).rpartition("\n")[2]
    if not _is_bare(sheet, mark) and is_prose(above, 4) and above[-1].isalpha():
        return True
    # What stands before it may be a footnote, which ends like a sentence.
    return after[:2].isalpha() and after[:2].islower() and _set_apart(sheet, mark) > 0


def _is_bare(sheet: Sheet, mark: Mark) -> bool:
    return bool(PAGE_LABEL.fullmatch(sheet.text[mark.start : mark.end]))


def _set_apart(sheet: Sheet, mark: Mark) -> int:
    """On how many sides the mark has a blank line."""
    above = sheet.text[max(mark.start - 200, 0) : mark.start]
    below = sheet.text[mark.end : mark.end + 200]
    spaces = above[len(above.rstrip()) :], below[: len(below) - len(below.lstrip())]
    return sum(space.count("\n") > 1 for space in spaces)


def _ends_line(sheet: Sheet, mark: Mark) -> bool:
    return not sheet.text[mark.end : mark.end + REACH].partition("\n")[0].strip()


def _numbers_among(marks: list[Mark], series: list[Mark]) -> set[int]:
    margin = PAGE_SIZES.start
    low, high = series[0].start - margin, series[-1].end + margin
    return {mark.number for mark in marks if low <= mark.start <= high}


def _grown(sheet: Sheet, series: list[Mark]) -> list[Mark]:
    """Each mark with the words around it that most of the others have too."""
    starts = past_shared_words(sheet, [mark.start for mark in series], -1)
    ends = past_shared_words(sheet, [mark.end for mark in series], 1)
    grown = []
    for mark, start, end in zip(series, starts, ends, strict=True):
        if not _ends_line(sheet, mark):
            mark = mark._replace(end=end)
        line = sheet.text[max(mark.start - LONGEST_LINE * 2, 0) : mark.start].rpartition("\n")[2]
        # Too few to compare, but a line that ends in its page's number is a header.
        if len(series) < 3 and _ends_line(sheet, mark) and not is_prose(line):
            start = mark.start - len(line.lstrip())
        grown.append(mark._replace(start=start))
    return grown


def _in_footer(sheet: Sheet, marks: list[Mark]) -> bool:
    if marks[0].number == 1:
        return len("".join(sheet.text[: marks[0].start].split())) > PAGE_SIZES.start
    rest = sheet.text[marks[-1].end :].strip()
    return len(rest) < PAGE_SIZES.start and not is_prose(rest)


def _cut(sheet: Sheet, marks: list[Mark]) -> None:
    in_footer = _in_footer(sheet, marks)
    kind = "footer" if in_footer else "header"
    sheet.cut(
        Cut(start, end, "page number" if PAGE_LABEL.fullmatch(sheet.text[start:end]) else kind)
        for start, end, _ in marks
    )
    breaks = [mark.end if in_footer else mark.start for mark in marks]
    cut_running_lines(sheet, [0, *breaks], numbered=True)
    sheet.page_ends = sorted({*sheet.page_ends, *breaks, len(sheet.text)})
    if len(sheet.page_starts) == 1:
        # A page whose number was not found still counts.
        number = 0 if in_footer else 1
        for mark, offset in zip(marks, breaks, strict=True):
            step = mark.number - number if 0 < mark.number - number <= LONGEST_SKIP else 1
            if sheet.after(offset) and (offset >= PAGE_SIZES.start or in_footer):
                sheet.page_starts += [offset] * step
            number = mark.number
