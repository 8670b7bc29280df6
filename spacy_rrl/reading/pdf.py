"""PDF files, through PDFium."""

import re
import threading
from contextlib import closing

import pypdfium2
from pypdfium2 import raw as pdfium

from .judgment import Refusal, check_length
from .language import language_fault
from .sheet import PAGE_BREAK, RAISED, Cut, Sheet

# PDFium may not be entered by two threads, even for different documents.
LOCK = threading.Lock()
# What PDFium leaves of a hyphen and the line break after it.
WRAPPED_HYPHEN = re.compile("[\x02\ufffe]")
DIGITS = re.compile(r"[0-9]+(?![0-9/-]|[.,][0-9])")
# A raised digit's type is at most this share of its neighbour's.
SMALL = 0.85
# A scan can have a stamp or a header laid over it as text.
SPARSE_PAGE = 250
PROSE = re.compile(r"(?:\b[a-z]{2,}\s+){3}")


def read_pdf(data: bytes) -> Sheet:
    # PDFium opens some truncated files, and silently lacks their last pages.
    _, end, tail = data.rpartition(b"%%EOF")
    if not end or b" obj" in tail:
        raise Refusal("truncated", "is a PDF whose end is missing. Download it again.")
    pages, scanned, size = [], [], 0
    try:
        with LOCK, closing(pypdfium2.PdfDocument(data)) as document:
            for number in range(1, len(document) + 1):
                with closing(document[number - 1]) as page:
                    pages.append(_page_text(page))
                    if _is_scanned(page, pages[-1]):
                        scanned.append(number)
                size += len(pages[-1])
                check_length(size)
    except pypdfium2.PdfiumError as error:
        if error.err_code in (pdfium.FPDF_ERR_PASSWORD, pdfium.FPDF_ERR_SECURITY):
            raise Refusal(
                "encrypted", "is encrypted. Open it with its password, and save a copy without."
            ) from None
        raise Refusal("unreadable", f"is a damaged PDF. Find another copy. {error}") from None
    if scanned and not any(p.strip() for n, p in enumerate(pages, 1) if n not in set(scanned)):
        raise Refusal("scanned", "is a scan, with no text to read. Run OCR on it first (ocrmypdf).")
    return _sheet(pages, scanned)


def _sheet(pages: list[str], scanned: list[int]) -> Sheet:
    """One font can be broken in a PDF that is otherwise sound."""
    cuts, garbled, start = [], [], 0
    for number, page in enumerate(pages, 1):
        if len(page) > SPARSE_PAGE and " the " not in page and language_fault(page) == "garbled":
            garbled.append(number)
            cuts.append(Cut(start, start + len(page), "garbled"))
        start += len(page) + 1
    return Sheet(PAGE_BREAK.join(pages), cuts, sorted({*scanned, *garbled}))


def _page_text(page: pypdfium2.PdfPage) -> str:
    with closing(page.get_textpage()) as characters:
        text = characters.get_text_range(errors="replace")
        if len(text) == characters.count_chars():
            text = DIGITS.sub(lambda digits: _with_superscripts(characters, digits), text)
    return WRAPPED_HYPHEN.sub("-\n", text).replace("\r\n", "\n").replace(PAGE_BREAK, " ")


def _with_superscripts(characters: pypdfium2.PdfTextPage, digits: re.Match[str]) -> str:
    """Raised digits as Unicode superscripts, which is how footnotes and their marks are known."""
    text, (start, end) = digits.string, digits.span()
    box = pdfium.FS_RECTF()

    def line_of(index: int) -> tuple[float, float]:
        pdfium.FPDFText_GetLooseCharBox(characters.raw, index, box)
        return box.bottom, box.top - box.bottom

    bottom, height = line_of(end - 1)
    before = text[max(start - 4, 0) : start]
    after = text[end : end + 4]
    neighbours = [start, start - 1 - len(before) + len(before.rstrip())]
    neighbours.append(end + len(after) - len(after.lstrip()))
    for neighbour in neighbours:
        if 0 <= neighbour < len(text) and neighbour != end - 1:
            base, size = line_of(neighbour)
            if height < SMALL * size and 0.15 * size < bottom - base < 0.8 * size:
                first = end - 1
                while first > start and abs(line_of(first - 1)[0] - bottom) < 0.1 * size:
                    first -= 1
                return text[start:first] + text[first:end].translate(RAISED)
    return digits[0]


def _is_scanned(page: pypdfium2.PdfPage, text: str) -> bool:
    if len(text.strip()) > SPARSE_PAGE or PROSE.search(text):
        return False
    objects = list(page.get_objects())
    images = [one.get_px_size() for one in objects if one.type == pdfium.FPDF_PAGEOBJ_IMAGE]
    if not text.strip():
        # Letters can also be drawn as outlines.
        return bool(images) or len(objects) > 50
    bounds = [one.get_bounds() for one in objects if one.type == pdfium.FPDF_PAGEOBJ_IMAGE]
    width, height = page.get_size()
    return (
        sum((right - left) * (top - low) for left, low, right, top in bounds) > width * height / 2
    )
