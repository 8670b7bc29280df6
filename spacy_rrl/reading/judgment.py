"""What reading gives."""

from bisect import bisect_right
from dataclasses import dataclass, field
from typing import NamedTuple

from ..errors import InputError
from ..limits import MAX_CHARACTERS


class SetAside(NamedTuple):
    """Matter that was taken out of the text at the offset `at`."""

    kind: str
    text: str
    page: int
    at: int


class Paragraph(NamedTuple):
    start: int
    end: int
    number: str


@dataclass
class Judgment:
    """docs/reading.md explains each field. Only a judgment whose status is "ok" has text."""

    id: str | int = ""
    source: str = ""
    text: str = field(default="", repr=False)
    status: str = "ok"
    message: str | None = None
    page_starts: list[int] = field(default_factory=lambda: [0], repr=False)
    paragraphs: list[Paragraph] = field(default_factory=list, repr=False)
    set_aside: list[SetAside] = field(default_factory=list, repr=False)
    unread_pages: list[int] = field(default_factory=list)

    def page_at(self, offset: int) -> int:
        return bisect_right(self.page_starts, offset)

    def paragraph_at(self, offset: int) -> str | None:
        index = bisect_right(self.paragraphs, offset, key=lambda paragraph: paragraph.start) - 1
        if index < 0 or offset >= self.paragraphs[index].end:
            return None
        return self.paragraphs[index].number


class Refusal(InputError):
    """Why a document gets no labels. The message goes on from the document's name."""

    def __init__(self, status: str, message: str) -> None:
        super().__init__(message)
        self.status = status

    def __reduce__(self) -> tuple:
        return Refusal, (self.status, str(self))


def check_length(characters: int) -> None:
    if characters > MAX_CHARACTERS:
        raise Refusal(
            "too_long",
            f"is longer than the limit of {MAX_CHARACTERS:,} characters. Split it into parts.",
        )
