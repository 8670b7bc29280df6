"""Word documents, with the paragraph numbers that Word adds itself and does not store as text."""

import io
import re
import zipfile
import zlib
from collections import defaultdict

from lxml import etree
from lxml.etree import _Element as Element

from .judgment import Refusal, check_length
from .sheet import PAGE_BREAK, RAISED, Sheet, SheetWriter

W = "{http://schemas.openxmlformats.org/wordprocessingml/2006/main}"
# Tracked deletions, and a second copy of each text box for old programs.
UNSEEN = [f"{W}del", f"{W}moveFrom", "{*}Fallback"]
CHARACTERS = {f"{W}tab": "\t", f"{W}br": "\n", f"{W}cr": "\n", f"{W}noBreakHyphen": "-"}
MARKUP_PER_CHARACTER = 30
ROMAN = [(100, "c"), (90, "xc"), (50, "l"), (40, "xl"), (10, "x"), (9, "ix"), (5, "v"), (4, "iv")]


def read_docx(data: bytes) -> Sheet:
    try:
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            parts = {
                match[1]: _parse(archive, name)
                for name in archive.namelist()
                if (match := re.fullmatch(r"word/(\w+)\.xml", name))
            }
    except zipfile.BadZipFile, zlib.error, etree.XMLSyntaxError:
        raise Refusal("unreadable", "is damaged or cut short. Find another copy.") from None
    body = parts.get("document", parts.get("document2"))
    if body is None or body.tag != f"{W}document":
        raise Refusal(
            "unreadable", "is an archive but no ordinary DOCX. Unpack it, or save it as DOCX."
        )
    return _sheet(body, parts)


def _parse(archive: zipfile.ZipFile, name: str) -> Element:
    check_length(archive.getinfo(name).file_size // MARKUP_PER_CHARACTER)
    root = etree.fromstring(archive.read(name), etree.XMLParser(resolve_entities=False))
    etree.strip_elements(root, *UNSEEN)
    return root


def _sheet(body: Element, parts: dict[str, Element]) -> Sheet:
    writer = SheetWriter()
    numbering = _Numbering(parts)
    notes = {
        (f"{note.tag}Reference", note.get(f"{W}id")): note
        for name in ("footnotes", "endnotes")
        for note in parts.get(name, ())
    }
    for name, part in parts.items():
        if name.startswith(("header", "footer")) and (text := _plain_text(part)):
            writer.write(f"{text}\n\n", name[:6])
    # Word records where its pages last fell, the breaks that were typed among them.
    rendered = body.find(f".//{W}lastRenderedPageBreak") is not None
    n_notes = 0
    for paragraph in body.iter(f"{W}p"):
        number, below = numbering.next(paragraph), []
        for element in paragraph.iter():
            if element is paragraph or next(element.iterancestors(f"{W}p")) is not paragraph:
                continue
            typed_break = element.tag == f"{W}br" and element.get(f"{W}type") == "page"
            if element.tag == f"{W}lastRenderedPageBreak" or (typed_break and not rendered):
                writer.write(PAGE_BREAK)
            elif (note := notes.get((element.tag, element.get(f"{W}id")))) is not None:
                n_notes += 1
                writer.write(str(n_notes).translate(RAISED), "footnote mark")
                below.append(f"\n\n{n_notes} {_plain_text(note)}")
            elif text := _characters(element):
                writer.write(number + text)
                number = ""
        for text in below:
            writer.write(text, "footnote")
        writer.write("\n\n")
        check_length(writer.size // 2)
    return writer.sheet()


def _characters(element: Element) -> str:
    if element.tag == f"{W}t":
        return element.text or ""
    parent = element.getparent()
    return CHARACTERS.get(element.tag, "") if parent is not None and parent.tag == f"{W}r" else ""


def _plain_text(element: Element) -> str:
    return " ".join("".join(map(_characters, p.iter())) for p in element.iter(f"{W}p")).strip()


def _value(element: Element | None, *path: str) -> str | None:
    found = None if element is None else element.find("/".join(W + name for name in path))
    return None if found is None else found.get(f"{W}val")


class _Numbering:
    def __init__(self, parts: dict[str, Element]) -> None:
        def by_id(part: str, tag: str, key: str) -> dict[str | None, Element]:
            return {one.get(W + key): one for one in parts.get(part, ()) if one.tag == W + tag}

        self._styles = by_id("styles", "style", "styleId")
        self._lists = by_id("numbering", "num", "numId")
        self._formats = by_id("numbering", "abstractNum", "abstractNumId")
        self._counts: dict[str | None, dict[int, int]] = defaultdict(dict)
        self._started: set[tuple[str | None, int]] = set()

    def next(self, paragraph: Element) -> str:
        """The paragraph's number as Word shows it, and a space; or nothing."""
        list_id, depth = (
            self._setting(paragraph, "numId"),
            int(self._setting(paragraph, "ilvl") or 0),
        )
        format_id = _value(self._lists.get(list_id), "abstractNumId")
        if format_id not in self._formats:
            return ""
        levels = {
            int(level.get(f"{W}ilvl", 0)): level
            for holder in (self._formats[format_id], self._lists[list_id])
            for level in holder.iter(f"{W}lvl")
        }
        if _value(levels.get(depth), "numFmt") in (None, "bullet", "none"):
            return ""
        counts = self._counts[format_id]
        restart = _value(self._lists[list_id], f'lvlOverride[@{W}ilvl="{depth}"]', "startOverride")
        if restart and (list_id, depth) not in self._started:
            counts[depth] = int(restart) - 1
        self._started.add((list_id, depth))

        def count(level: int) -> int:
            return counts.get(level, int(_value(levels.get(level), "start") or 1))

        counts[depth] = count(depth) + (depth in counts)
        for deeper in [level for level in counts if level > depth]:
            del counts[deeper]

        def shown(match: re.Match[str]) -> str:
            level = int(match[1]) - 1
            return _formatted(count(level), _value(levels.get(level), "numFmt") or "")

        return re.sub(r"%(\d)", shown, _value(levels[depth], "lvlText") or "") + " "

    def _setting(self, paragraph: Element, name: str) -> str | None:
        """The paragraph's own, or else its style's."""
        value = _value(paragraph, "pPr", "numPr", name)
        style_id = _value(paragraph, "pPr", "pStyle")
        seen = set()
        while value is None and style_id in self._styles and style_id not in seen:
            seen.add(style_id)
            value = _value(self._styles[style_id], "pPr", "numPr", name)
            style_id = _value(self._styles[style_id], "basedOn")
        return value


def _formatted(number: int, style: str) -> str:
    if style.endswith("Letter"):
        text = chr(ord("a") + (number - 1) % 26) * ((number - 1) // 26 + 1)
    elif style.endswith("Roman"):
        text = ""
        for value, letters in [*ROMAN, (1, "i")]:
            text, number = text + letters * (number // value), number % value
    else:
        text = str(number)
    return text.upper() if style.startswith("upper") else text
