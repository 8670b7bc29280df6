"""Headers, footers, page numbers and watermarks: lines that come back from page to page."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from itertools import pairwise, takewhile
from typing import NamedTuple

from ..sheet import Cut, Sheet
from .cues import interrupts, is_prose, names_a_number

# How many lines from a page's edge are looked at, and how long they may be.
DEPTH = 5
LONGEST_LINE = 200
NUMBER = re.compile(r"(?<!\d)\d{1,4}(?!\d)")
PAGE_LABEL = re.compile(r"(?i)\W*(?:page\s*(?:no)?\W*)?(\d{1,4})(?:\s*(?:of|/)\s*\d+)?[^\w.]*")
# Odd and even pages can differ, so a line need be on only about every second page.
DENSITY = 0.45


class Line(NamedTuple):
    page: int
    kind: str
    depth: int
    start: int
    end: int
    text: str


class Repeat(NamedTuple):
    """Lines at one edge of their pages that are the same, or differ by the page's number."""

    lines: list[Line]
    counts_pages: bool
    could_be_body: bool


def cut_running_lines(sheet: Sheet, page_starts: list[int], *, numbered: bool = False) -> None:
    """`numbered` says that the pages were found by their numbers, which have been cut."""
    if len(page_starts) < 2:
        return
    pages = [list(sheet.lines(*page)) for page in pairwise([*page_starts, len(sheet.text)])]
    n_pages = sum(map(bool, pages))
    edges = [edge for page, lines in enumerate(pages) for edge in _edges(page, lines)]
    everywhere = Counter(_squeezed(line[0]) for lines in pages for line in lines)
    repeats = list(_repeats([line for edge in edges for line in edge], everywhere, n_pages))
    repeated = {line for repeat in repeats for line in repeat.lines}
    blocks = [list(takewhile(repeated.__contains__, edge)) for edge in edges]
    interrupting = _interrupting(sheet, blocks, page_starts)

    numbers = {
        line
        for repeat in repeats
        if repeat.counts_pages and not repeat.could_be_body
        for line in repeat.lines
    }
    if n_pages == 2 and not numbered:
        numbers.update(edge[0] for edge in edges if edge and _is_own_number(edge[0]))
    number_depths = {(line.page, line.kind): line.depth for line in numbers}
    at_edge = {line for block in blocks for line in block}
    furniture = set(numbers)
    for repeat in repeats:
        lines = [line for line in repeat.lines if line in at_edge]
        outside_number = all(number_depths.get(line[:2], -1) > line.depth for line in lines)
        beside_number = numbered or all(line[:2] in number_depths for line in lines)
        usual = len(lines) >= (n_pages - 1) * DENSITY
        is_title = beside_number or bool(re.search(r"\d|\bvs?\b", repeat.lines[0].text))
        if len(lines) >= 3 or (len(lines) == 2 and (usual or outside_number)):
            broken_in = 4 * sum(line in interrupting for line in lines) >= len(lines)
            plain = outside_number or (usual and (is_title or len(lines) > 3))
            if broken_in or (plain and not repeat.could_be_body):
                furniture.update(lines)
                # A first page can have a citation above its header.
                furniture.update(line for line in repeat.lines if usual and line.depth < 3)
    sheet.cut(
        Cut(line.start, line.end, "page number" if PAGE_LABEL.fullmatch(line.text) else line.kind)
        for line in furniture
    )


def cut_watermarks(sheet: Sheet) -> None:
    """A short line that stands once on nearly every page, anywhere, and breaks into sentences."""
    n_pages = len(sheet.page_starts)
    if n_pages < 3:
        return
    places = defaultdict(list)
    for page, limits in enumerate(pairwise([*sheet.page_starts, len(sheet.text)])):
        for line in sheet.lines(*limits):
            if 5 < len(line[0]) < 50:
                places[line[0]].append((page, line.span()))
    sheet.cut(
        Cut(*span, "watermark")
        for text, found in places.items()
        if len(found) == len(dict(found)) >= 0.8 * n_pages
        and not (text[0].islower() or is_prose(text))
        and 3 * sum(interrupts(sheet, *span) for _, span in found) >= len(found)
        for _, span in found
    )


def _edges(page: int, lines: list[re.Match[str]]) -> Iterator[list[Line]]:
    """The top lines, then the bottom ones, each from the edge inwards."""
    for kind, edge in (("header", lines[:DEPTH]), ("footer", lines[: -DEPTH - 1 : -1])):
        short = takewhile(lambda line: len(" ".join(line[0].split())) <= LONGEST_LINE, edge)
        yield [
            Line(page, kind, depth, *line.span(), " ".join(line[0].split()))
            for depth, line in enumerate(short)
        ]


def _repeats(lines: list[Line], everywhere: Counter[str], n_pages: int) -> Iterator[Repeat]:
    groups: dict[tuple, dict[int, Line]] = defaultdict(dict)
    for line in lines:
        groups[line.kind, line.text, "", None].setdefault(line.page, line)
        for number in NUMBER.finditer(line.text):
            around = line.text[: number.start()].rstrip(), line.text[number.end() :].lstrip()
            groups[line.kind, *around, int(number[0]) - line.page].setdefault(line.page, line)
    for (_, left, right, shift), by_page in groups.items():
        found = list(by_page.values())
        if len(found) < 2 or len(found) < DENSITY * (found[-1].page - found[0].page):
            continue
        if shift is None:
            # What is also found inside pages is a phrase that the judgment repeats.
            if len(found) >= 0.7 * (everywhere[_squeezed(left)] - 1):
                yield Repeat(found, False, is_prose(left) or left[0].islower())
        elif len(found) >= 3 or n_pages <= 5:
            listed = names_a_number(left) and "page" not in left.lower()
            listed |= not left and right[:1] in (".", ")")
            yield Repeat(found, True, listed or is_prose(f"{left} {right}"))


def _interrupting(sheet: Sheet, blocks: list[list[Line]], page_starts: list[int]) -> set[Line]:
    """The lines around each page break that a sentence runs across."""
    lines: set[Line] = set()
    for start, foot, head in zip(page_starts[1:], blocks[1::2], blocks[2::2], strict=False):
        if interrupts(sheet, foot[-1].start if foot else start, head[-1].end if head else start):
            lines.update(foot, head)
    return lines


def _is_own_number(line: Line) -> bool:
    label = PAGE_LABEL.fullmatch(line.text)
    return label is not None and int(label[1]) == line.page + 1


def _squeezed(text: str) -> str:
    return "".join(text.split())
