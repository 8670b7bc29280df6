"""A document's text while it is being cleaned."""

import re
from collections.abc import Iterable, Iterator
from typing import NamedTuple

# Fills the place of what was cut, so that offsets never move. It is white space, but no line end.
BLANK = "\x1f"
PAGE_BREAK = "\f"
# A line's text, without the white space around it.
LINE = re.compile(r"\S(?:[^\n\f]*\S)?")
LINE_ENDS = re.compile("\r(?:\r?\n)?|[\v\u2028\u2029]")
SUPERSCRIPTS = "⁰¹²³⁴⁵⁶⁷⁸⁹"
RAISED = str.maketrans("0123456789", SUPERSCRIPTS)
LOWERED = str.maketrans(SUPERSCRIPTS, "0123456789")


class Cut(NamedTuple):
    start: int
    end: int
    kind: str


class Sheet:
    """`given` is the text as the file has it, and `cuts` is furniture that its markup shows."""

    def __init__(
        self, given: str, cuts: Iterable[Cut] = (), unread_pages: Iterable[int] = ()
    ) -> None:
        self.given = given
        self.unread_pages = list(unread_pages)
        self.text = LINE_ENDS.sub(lambda end: "\n".rjust(len(end[0])), given.replace(BLANK, " "))
        self.page_starts = form_feed_pages(given)
        # Where each of the court's pages ends: an exporter may have paged the text anew.
        self.page_ends = [*self.page_starts[1:], len(given)] if PAGE_BREAK in given else []
        self.removed: list[tuple[Cut, str]] = []
        self.cut(cuts)

    def cut(self, cuts: Iterable[Cut]) -> None:
        parts, done = [], 0
        for start, end, kind in sorted(cuts):
            start = max(start, done)
            if words := self.text[start:end].split():
                self.removed.append((Cut(start, end, kind), " ".join(words)))
                parts += [self.text[done:start], BLANK * (end - start)]
                done = end
        if parts:
            self.text = "".join([*parts, self.text[done:]])

    def lines(self, start: int, end: int) -> Iterator[re.Match[str]]:
        return LINE.finditer(self.text, start, end)

    def before(self, offset: int, reach: int = 600) -> str:
        return self.text[max(offset - reach, 0) : offset].rstrip()

    def after(self, offset: int, reach: int = 600) -> str:
        return self.text[offset : offset + reach].lstrip()


class SheetWriter:
    """Collects a Sheet from a format that has markup."""

    def __init__(self) -> None:
        self.size = 0
        self.cuts: list[Cut] = []
        self._parts: list[str] = []

    def write(self, text: str, kind: str | None = None) -> None:
        if kind:
            self.cuts.append(Cut(self.size, self.size + len(text), kind))
        self._parts.append(text)
        self.size += len(text)

    def sheet(self) -> Sheet:
        return Sheet("".join(self._parts), self.cuts)


def form_feed_pages(text: str) -> list[int]:
    return [0, *(match.end() for match in re.finditer(PAGE_BREAK, text))]
