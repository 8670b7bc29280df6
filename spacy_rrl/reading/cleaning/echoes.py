"""Headers that were poured into the text, with no page break or page number left beside them.

Such a header names the case, comes back about once a page, and lands after any word at all. The
judgment's own mentions of a case come at no fixed distance, and after words like "in" or "the".
"""

import re
from collections import defaultdict
from itertools import pairwise
from statistics import median

from ..sheet import Cut, Sheet
from .cues import ends_sentence
from .surroundings import past_shared_words

YEAR = re.compile(r"(?:/\s?|of\s+|\s(?=\d{4}[-/]\w\w))(?:19|20)\d\d\b\S*")
INTRODUCES = {
    *("in", "of", "the", "for", "to", "by", "being", "filed", "and", "under", "at", "on", "from"),
    *("with", "vide", "dated", "namely", "a", "that", "said"),
}
NUMBER_BEFORE = re.compile(r"(?<!\S)(\d{1,3})\s+$")
NUMBER_AFTER = re.compile(r"\s+(\d{1,3})(?!\S)")
FEWEST = 5
PAGE_SIZES = range(600, 4500)
SHORTEST = 12


def cut_echoes(sheet: Sheet) -> None:
    if len(sheet.page_ends) * PAGE_SIZES.stop > len(sheet.text):
        return
    groups = defaultdict(list)
    for year in YEAR.finditer(sheet.text):
        word = "".join(sheet.before(year.start(), 40).split()[-1:])
        groups[word, *year[0].split()].append(year)
    for years in sorted(groups.values(), key=len, reverse=True):
        # An earlier group may have been another part of the same header.
        years = [year for year in years if sheet.text[year.start() : year.end()] == year[0]]
        if len(years) >= FEWEST:
            starts = past_shared_words(sheet, [year.start() for year in years], -1)
            ends = past_shared_words(sheet, [year.end() for year in years], 1)
            spans = _with_page_numbers(sheet, _headers(sheet, starts, ends))
            sheet.cut(Cut(*span, "header") for span in spans)


def _headers(sheet: Sheet, starts: list[int], ends: list[int]) -> list[tuple[int, int]]:
    spans = list(zip(starts, ends, strict=True))
    sizes = [len("".join(sheet.text[start:end].split())) for start, end in spans]
    whole = max(sizes)
    spans = [span for span, size in zip(spans, sizes, strict=True) if size == whole]
    if whole < SHORTEST or len(spans) < FEWEST:
        return []
    gaps = [after[0] - before[1] for before, after in pairwise(spans)]
    page = median(gaps)
    regular = sum(0.55 * page < gap < 1.5 * page for gap in gaps) >= 0.65 * len(gaps)
    if int(page) not in PAGE_SIZES or not regular or sum(gaps) + 3 * page < 0.7 * len(sheet.text):
        return []
    before = [sheet.before(start, 60) for start, _ in spans]
    words = ["".join(text.split()[-1:]).lower() for text in before]
    breaking_in = {
        word
        for word, text in zip(words, before, strict=True)
        if word not in INTRODUCES and not ends_sentence(text)
    }
    if 2 * sum(word in INTRODUCES for word in words) > len(words) or len(breaking_in) < 2:
        return []
    # Of two that are too close, one is the judgment's own, and only its grammar can tell which.
    crowded = [min(pair) < page / 3 for pair in pairwise([page, *gaps, page])]
    return [
        span
        for span, word, doubtful in zip(spans, words, crowded, strict=True)
        if span[0] > page / 3 and not (doubtful and word in INTRODUCES)
    ]


def _with_page_numbers(sheet: Sheet, spans: list[tuple[int, int]]) -> list[tuple[int, int]]:
    """Take in the number on one side of the headers, if nearly all have one and it rises."""
    before = [NUMBER_BEFORE.search(sheet.text, max(start - 20, 0), start) for start, _ in spans]
    after = [NUMBER_AFTER.match(sheet.text, end) for _, end in spans]
    for found in (before, after):
        numbers = [int(match[1]) for match in found if match]
        if len(numbers) >= 0.8 * len(spans) and numbers == sorted(set(numbers)):
            spans = [
                (min(start, match.start()), max(end, match.end())) if match else (start, end)
                for (start, end), match in zip(spans, found, strict=True)
            ]
    return spans
