"""PDF files, through PDFium."""

import re
import threading
from contextlib import closing

import pypdfium2
from pypdfium2 import raw as pdfium

from .judgment import Refusal, check_length
from .language import language_fault
from .sheet import PAGE_BREAK, Cut, Sheet
from .superscripts import with_superscripts

# PDFium may not be entered by two threads, even for different documents.
LOCK = threading.Lock()
# What PDFium leaves of a hyphen and the line break after it.
WRAPPED_HYPHEN = re.compile("[\x02\ufffe]")
# A scan can have a stamp or a header laid over it as text.
SPARSE_PAGE = 250
# So many shapes on a page with no text are letters drawn as outlines.
DRAWN_LETTERS = 50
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
    with_text = {number for number, page in enumerate(pages, 1) if page.strip()}
    if scanned and with_text <= set(scanned):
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
            text = with_superscripts(characters, text)
    return WRAPPED_HYPHEN.sub("-\n", text).replace("\r\n", "\n").replace(PAGE_BREAK, " ")


def _is_scanned(page: pypdfium2.PdfPage, text: str) -> bool:
    if len(text.strip()) > SPARSE_PAGE or PROSE.search(text):
        return False
    objects = list(page.get_objects())
    images = [one.get_bounds() for one in objects if one.type == pdfium.FPDF_PAGEOBJ_IMAGE]
    if not text.strip():
        return bool(images) or len(objects) > DRAWN_LETTERS
    width, height = page.get_size()
    covered = sum((right - left) * (top - bottom) for left, bottom, right, top in images)
    return covered > width * height / 2
