"""A PDF's raised digits as Unicode superscripts, by which footnotes and their marks are known."""

import ctypes
import math
import re

import pypdfium2
from pypdfium2 import raw as pdfium

from .sheet import RAISED

# PDFium often takes the step up to a raised digit, or down from it, for a line break.
DIGITS = re.compile(r"(\r\n)?([0-9]++)(?![/-]|[.,][0-9])(\r\n)?")
# A raised digit's type is at most this share of its neighbour's.
SMALL = 0.85
REACH = 6


def with_superscripts(characters: pypdfium2.PdfTextPage, text: str) -> str:
    """`text` must have one character for each of `characters`."""
    x, y, matrix = ctypes.c_double(), ctypes.c_double(), pdfium.FS_MATRIX()

    def baseline(index: int) -> float:
        pdfium.FPDFText_GetCharOrigin(characters.raw, index, x, y)
        return y.value

    def size(index: int) -> float:
        pdfium.FPDFText_GetMatrix(characters.raw, index, matrix)
        return pdfium.FPDFText_GetFontSize(characters.raw, index) * math.hypot(matrix.c, matrix.d)

    def is_raised(index: int, beside: int) -> bool:
        rise = baseline(index) - baseline(beside) if 0 <= beside < len(text) else 0
        return (
            rise > 0.5
            and 0.15 < rise / (size(beside) or 1) < 0.8
            and size(index) < SMALL * size(beside)
        )

    # For each mark so far, the size of the type beside it.
    marked: dict[str, float] = {}

    def rewritten(digits: re.Match[str]) -> str:
        start, end = digits.span(2)
        left, right = text[max(start - REACH, 0) : start], text[end : end + REACH]
        previous = start - 1 - len(left) + len(left.rstrip())
        on_left = is_raised(end - 1, previous)
        on_right = is_raised(end - 1, end + len(right) - len(right.lstrip()))
        if not (on_left or on_right or is_raised(end - 1, start)):
            # A note's own number may only be in smaller type.
            is_note = digits[1] and digits[2] in marked and size(start) < 0.95 * marked[digits[2]]
            return digits[0].translate(RAISED) if is_note and right[:1].isspace() else digits[0]
        # A mark can follow a year.
        first = end - 1
        while first > start and not is_raised(end - 1, first - 1):
            first -= 1
        marked[text[first:end]] = size(max(previous, 0) if first == start else start)
        before = "" if on_left and first == start else digits[1] or ""
        after = " " if on_right and digits[3] else digits[3] or ""
        return before + text[start:first] + text[first:end].translate(RAISED) + after

    return DIGITS.sub(rewritten, text)
