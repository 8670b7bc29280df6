"""Files, folders and standard input, as one judgment after another."""

import io
import os
import sys
from collections.abc import Callable, Iterable, Iterator
from contextlib import nullcontext
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

from ..segments import longest_runs
from .cleaning import clean
from .entries import id_of, read_entries, text_of
from .formats import OTHER_FORMAT, SUFFIXES, is_json, read_sheet, text_sheet
from .judgment import Judgment, Refusal, SetAside, check_length
from .language import MESSAGES, language_fault
from .paragraphs import find_paragraphs
from .sheet import Sheet, form_feed_pages

STDIN = "-"

Paths = str | os.PathLike[str] | Iterable[str | os.PathLike[str]]


class Source(NamedTuple):
    path: str
    id: str
    refusal: Refusal | None = None


def read(paths: Paths, *, as_given: bool = False, any_language: bool = False) -> Iterator[Judgment]:
    """Yield each judgment in these files and folders; "-" is standard input.

    One that cannot be read is yielded too, with a status and a message, and no text.
    """
    reader = _Reader(as_given, any_language)
    for source in find_sources(paths):
        yield from reader.judgments(source)


def find_sources(paths: Paths) -> Iterator[Source]:
    """A file's id is its name, from its folder's name down; or its path, if that is taken."""
    taken = set()
    for one in [paths] if isinstance(paths, str | os.PathLike) else paths:
        given = os.fspath(one)
        is_folder = given != STDIN and os.path.isdir(given)
        files = list(_files_in(given)) if is_folder else [(given, None)]
        for path, refusal in files or [(given, Refusal("empty", "is a folder with no files."))]:
            name = Path(os.path.abspath(path)).relative_to(Path(os.path.abspath(given)).parent)
            yield Source(path, path if name in taken else name.as_posix(), refusal)
            taken.add(name)


def _files_in(folder: str) -> Iterator[tuple[str, Refusal | None]]:
    try:
        # "~$" starts the name of Word's lock file.
        names = sorted(name for name in os.listdir(folder) if not name.startswith((".", "~$")))
    except OSError as error:
        yield folder, Refusal("unreadable", f"cannot be read: {error.strerror}.")
        return
    for path in (os.path.join(folder, name) for name in names):
        if os.path.isdir(path):
            # A link to a folder above would never end.
            if not Path(folder).resolve().is_relative_to(Path(path).resolve()):
                yield from _files_in(path)
        elif Path(path).suffix.lower() in SUFFIXES and os.path.isfile(path):
            yield path, None
        else:
            yield path, Refusal("unreadable", f"is in a folder, and by its name {OTHER_FORMAT}")


@dataclass
class _Reader:
    as_given: bool
    any_language: bool

    def judgments(self, source: Source) -> Iterator[Judgment]:
        name = "Standard input" if source.path == STDIN else source.path
        suffix = Path(source.path).suffix.lower()
        try:
            if source.refusal:
                raise source.refusal
            stdin: Any = sys.stdin
            with (
                nullcontext(stdin.buffer)
                if source.path == STDIN
                else open(source.path, "rb") as file
            ):
                if is_json(file.peek(200), suffix):
                    yield from self._entries(file, suffix, source, name)
                else:
                    yield _named(partial(self._file, file, suffix), source.id, source, name)
        except (OSError, Refusal, UnicodeError) as error:
            yield _refused(error, source.id, source, name)

    def _file(self, file: io.BufferedReader, suffix: str) -> Judgment:
        return self._judgment(read_sheet(file, suffix))

    def _entries(
        self, file: io.BufferedReader, suffix: str, source: Source, name: str
    ) -> Iterator[Judgment]:
        place = 0
        for place, value in read_entries(file, suffix):
            own_id = id_of(value)
            identifier = f"{source.id}:{place}" if own_id is None else own_id
            called = f"{name}, entry {place}" + ("," if own_id is None else f" (id {own_id}),")
            yield _named(partial(self._entry, value), identifier, source, called)
        if not place:
            raise Refusal("empty", "holds no judgments.")

    def _entry(self, value: Any) -> Judgment:
        text = text_of(value)
        if "schema" in value and value.get("status") == "ok" and "page_starts" in value:
            # One of our records, whose text is clean and no longer shows its pages.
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


def _named(
    make: Callable[[], Judgment], identifier: str | int, source: Source, name: str
) -> Judgment:
    try:
        judgment = make()
    # Whatever one odd file does to a reader, the other files must go on.
    except Exception as error:
        return _refused(error, identifier, source, name)
    judgment.id, judgment.source = identifier, source.path
    if judgment.unread_pages:
        judgment.message = (
            f"{name} has scanned or garbled pages, which were not read: "
            f"{_ranges(judgment.unread_pages)}. Run OCR on it (ocrmypdf) to label them too."
        )
    return judgment


def _refused(error: Exception, identifier: str | int, source: Source, name: str) -> Judgment:
    if not isinstance(error, Refusal):
        cause = error.strerror if isinstance(error, OSError) else repr(error)
        error = Refusal("unreadable", f"cannot be read: {cause}.")
    return Judgment(identifier, source.path, status=error.status, message=f"{name} {error}")


def _ranges(pages: list[int]) -> str:
    runs = longest_runs(page - index for index, page in enumerate(pages))
    return ", ".join(
        str(pages[start]) + (f"-{pages[end - 1]}" if end - start > 1 else "")
        for start, end, _ in runs
    )
