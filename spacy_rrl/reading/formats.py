"""Which reader a file needs. Its content counts for more than its name, which scrapers choose."""

import io
import re

from ..limits import MAX_BYTES, MAX_CHARACTERS
from .judgment import Refusal, check_length
from .sheet import Sheet
from .text import decode
lazy from .docx import read_docx
lazy from .html import read_html
lazy from .pdf import read_pdf

PDF = re.compile(rb"%PDF-\d\.\d\s*[%\d]")
ZIP, OLD_OFFICE, RTF = b"PK\x03\x04", b"\xd0\xcf\x11\xe0", b"{\\rtf"
ENCRYPTED_OFFICE = "EncryptedPackage".encode("utf-16-le")
MARKUP = re.compile(
    r"(?is)\s*(?:<\?xml[^>]*>\s*)?<(?:!doctype html|!--|(?:html|head|body|meta|title|script|div"
    r"|p|pre|h[1-6]|span|table|article|section)[\s>])"
)
HTML_SUFFIXES = {".html", ".htm", ".xhtml"}
JSON_SUFFIXES = {".json", ".jsonl", ".ndjson"}
SUFFIXES = {".pdf", ".docx", ".txt", ".text", *HTML_SUFFIXES, *JSON_SUFFIXES}
# These can decode as text, and their markup would then be given roles.
OTHER_SUFFIXES = {".xml", ".csv", ".tsv", ".mht", ".mhtml"}
# UTF-32 takes four, and a web page's markup can take more.
BYTES_A_CHARACTER = 8
BLOCK = 1_000_000
OTHER_FORMAT = "is not PDF, DOCX, HTML, text or JSON. Save it as one of those."


def is_json(head: bytes, suffix: str) -> bool:
    opening = head[:200].replace(b"\0", b"").lstrip(b"\xef\xbb\xbf\xff\xfe")
    return suffix in JSON_SUFFIXES or bool(re.match(rb'\s*(?:\[\s*)?\{\s*"', opening))


def read_data(file: io.BufferedReader) -> bytes:
    """Only a PDF or a DOCX can be large and still within the limit of characters."""
    blocks = [file.read(BLOCK)]
    has_pictures = PDF.search(blocks[0], 0, 1024) or blocks[0].startswith(ZIP)
    limit = MAX_BYTES if has_pictures else BYTES_A_CHARACTER * (MAX_CHARACTERS + 1)
    while len(blocks[-1]) == BLOCK and len(blocks) * BLOCK <= limit:
        blocks.append(file.read(BLOCK))
    if len(blocks) * BLOCK > MAX_BYTES:
        raise Refusal("too_long", f"is over {MAX_BYTES // BLOCK:,} MB. Split it into parts.")
    return b"".join(blocks)


def read_sheet(data: bytes, suffix: str) -> Sheet:
    """Each reader is imported when first needed, so that a run pays only for its own."""
    if header := PDF.search(data, 0, 1024):
        return read_pdf(data[header.start() :])
    if data.startswith(ZIP):
        return read_docx(data)
    if data.startswith(OLD_OFFICE) and ENCRYPTED_OFFICE in data:
        raise Refusal("encrypted", "is encrypted. Open it with its password, and save it without.")
    if data.startswith((OLD_OFFICE, RTF)) or suffix in OTHER_SUFFIXES:
        raise Refusal("unreadable", OTHER_FORMAT)
    if suffix in (".pdf", ".docx") and data.strip():
        raise _misnamed(data, suffix[1:].upper())
    check_length(len(data) // BYTES_A_CHARACTER)
    return text_sheet(decode(data), is_html=suffix in HTML_SUFFIXES)


def text_sheet(text: str, *, is_html: bool = False) -> Sheet:
    if is_html or MARKUP.match(text):
        return read_html(text)
    check_length(len(text))
    return Sheet(text)


def _misnamed(data: bytes, kind: str) -> Refusal:
    if MARKUP.match(data[:1024].decode("utf-8-sig", "ignore")):
        return Refusal(
            "web_page",
            f"is a web page, not a {kind}: often a site's bot check or error page. Download it "
            f"again or, if it does hold the judgment, rename it to .html.",
        )
    return Refusal("unreadable", f"is not a {kind}. Download it again, or correct its name.")
