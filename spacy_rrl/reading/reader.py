"""Inputs, as one judgment after another."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from ..segments import longest_runs
from .cleaning import clean
from .formats import read_sheet, text_sheet
from .items import Item, items_of
from .judgment import Judgment, Refusal, SetAside, check_length
from .language import MESSAGES, language_fault
from .paragraphs import find_paragraphs
from .sheet import Sheet, form_feed_pages
from .sources import Paths, find_sources, unreadable


def read(paths: Paths, *, as_given: bool = False, any_language: bool = False) -> Iterator[Judgment]:
    """Yield each judgment in these files, folders, archives and URLs; "-" is standard input.

    One that cannot be read is yielded too, with a status and a message, and no text.
    """
    reader = Reader(as_given, any_language)
    for source in find_sources(paths):
        yield from map(reader, items_of(source))


@dataclass(frozen=True)
class Reader:
    as_given: bool
    any_language: bool

    def __call__(self, item: Item) -> Judgment:
        if isinstance(item.content, Refusal):
            return refused(item, item.content)
        try:
            if isinstance(item.content, bytes):
                judgment = self._judgment(read_sheet(item.content, item.suffix))
            else:
                judgment = self._entry(item.content)
        # Whatever one odd file does to a reader, the other files must go on.
        except Exception as error:
            return refused(item, unreadable(error))
        judgment.id, judgment.source = item.id, item.source
        if judgment.unread_pages:
            judgment.message = (
                f"{item.name} has scanned or garbled pages, which were not read: "
                f"{_ranges(judgment.unread_pages)}. Run OCR on it (ocrmypdf) to label them too."
            )
        return judgment

    def _entry(self, value: dict[str, Any]) -> Judgment:
        text = value["text"]
        if "page_starts" in value:
            # One of our records, whose text is clean.
            return Judgment(
                text=text,
                page_starts=value["page_starts"],
                paragraphs=find_paragraphs(text),
                set_aside=[SetAside(**entry) for entry in value["set_aside"]],
                unread_pages=value["unread_pages"],
            )
        return self._judgment(Sheet(text) if self.as_given else text_sheet(text))

    def _judgment(self, sheet: Sheet) -> Judgment:
        check_length(len(sheet.given))
        fault = language_fault(sheet.given)
        if fault and not self.any_language:
            raise Refusal(fault, MESSAGES[fault])
        if self.as_given:
            judgment = Judgment(text=sheet.given, page_starts=form_feed_pages(sheet.given))
        else:
            judgment = clean(sheet)
        if not judgment.text.strip():
            raise Refusal("empty", "holds no text" + (" but furniture." if sheet.removed else "."))
        judgment.paragraphs = find_paragraphs(judgment.text)
        judgment.unread_pages = sheet.unread_pages
        return judgment


def refused(item: Item, refusal: Refusal) -> Judgment:
    return Judgment(item.id, item.source, status=refusal.status, message=f"{item.name} {refusal}")


def _ranges(pages: list[int]) -> str:
    runs = longest_runs(page - index for index, page in enumerate(pages))
    return ", ".join(
        str(pages[start]) + (f"-{pages[end - 1]}" if end - start > 1 else "")
        for start, end, _ in runs
    )
