"""Web pages, whole or in fragments."""

import re

from lxml import etree

from .sheet import PAGE_BREAK, RAISED, Cut, Sheet, SheetWriter

UNSEEN = {"head", "title", "script", "style", "template", "svg", "noscript", "iframe"}
BLOCKS = set(
    re.findall(
        r"\w+",
        "p div pre blockquote h1 h2 h3 h4 h5 h6 li ol ul dl dt dd table tr hr center section "
        "article main header footer nav aside address form figure caption",
    )
)
MENUS = {"nav", "button", "select"}
MENU_ROLES = {"navigation", "banner", "contentinfo", "search"}
# Where a page marks out its judgment, the most particular first.
CONTENT = ['//div[contains(concat(" ", @class, " "), " judgments ")]', "//main", "//article"]
# A line break after a hyphen is kept, as it may have broken a word.
SOURCE_SPACE = re.compile(r"(?<![-\s])\s+")


def read_html(text: str) -> Sheet:
    parser = etree.HTMLParser(encoding="utf-8", huge_tree=True, remove_comments=True)
    # Browsers go on reading after these, and scraped pages often have them too early.
    root = etree.fromstring(re.sub(r"(?i)</(?:body|html)\s*>", "", text).encode(), parser)
    return Sheet("") if root is None else _Page(root).sheet()


class _Page(SheetWriter):
    def __init__(self, root: etree._Element) -> None:
        super().__init__()
        self._page = 1
        self._page_start = self._preformatted = 0
        self._items: dict[etree._Element, int] = {}
        content, starts = _content(root), []
        walk = etree.iterwalk(root, events=("start", "end"))
        for event, element in walk:
            if event == "start":
                starts.append(self.size)
                if element.tag in UNSEEN:
                    walk.skip_subtree()
                else:
                    self._open(element)
                continue
            start = starts.pop()
            if kind := _furniture(element):
                self.cuts.append(Cut(start, self.size, kind))
            if element is content:
                limits = start, self.size
            self._close(element)
        if content is not None:
            self.cuts += [Cut(0, limits[0], "menu"), Cut(limits[1], self.size, "menu")]

    def _open(self, element: etree._Element) -> None:
        text = element.text or ""
        self._preformatted += element.tag == "pre"
        self.write("\n\n" if element.tag in BLOCKS else "\n" if element.tag == "br" else "")
        if element.tag == "li" and (parent := element.getparent()) is not None:
            self._number_item(parent, element)
        # Indian Kanoon keeps the court's page numbers, at the head or the foot of each page.
        if "hidden_text" in element.get("class", "") and text.strip().isdecimal():
            in_footer = int(text) == self._page and self.size - self._page_start > 300
            turns = in_footer or self.size > 300
            self.write(PAGE_BREAK * (turns and not in_footer))
            self.write(text.strip(), "page number")
            self.write(PAGE_BREAK * in_footer)
            self._page, self._page_start = self._page + turns, self.size
        elif text.strip("[]() ").isdecimal() and _is_raised(element):
            self.write(text.strip("[]() ").translate(RAISED))
        else:
            self._write_text(text)

    def _close(self, element: etree._Element) -> None:
        self._preformatted -= element.tag == "pre"
        self.write("\n\n" if element.tag in BLOCKS else " " if element.tag in ("td", "th") else "")
        self._write_text(element.tail or "")

    def _number_item(self, parent: etree._Element, item: etree._Element) -> None:
        """The number that a browser shows, which may be a paragraph's."""
        if parent.tag == "ol" and parent.get("type", "1") == "1":
            stated = item.get("value") or (parent not in self._items and parent.get("start")) or ""
            number = int(stated) if stated.isdecimal() else self._items.get(parent, 0) + 1
            self._items[parent] = number
            self.write(f"{number}. ")

    def _write_text(self, text: str) -> None:
        self.write(text if self._preformatted else SOURCE_SPACE.sub(" ", text))


def _content(root: etree._Element) -> etree._Element | None:
    """The one element that the page marks as its content, if that has most of the text."""
    for path in CONTENT:
        found = root.xpath(path)
        if len(found) == 1 and 2 * _text_size(found[0]) > _text_size(root):
            return found[0]
    return None


def _text_size(element: etree._Element) -> int:
    shown = ".//text()[not(parent::script or parent::style or parent::a or parent::option)]"
    return sum(len(text.strip()) for text in element.xpath(shown))


def _furniture(element: etree._Element) -> str | None:
    if element.tag in MENUS or element.get("role") in MENU_ROLES:
        return "menu"
    if element.tag in ("header", "footer", "aside"):
        inside = any(True for _ in element.iterancestors("article", "main", "blockquote"))
        # A header with no link may well be the caption.
        if not inside and (element.tag != "header" or element.find(".//a") is not None):
            return "menu"
    if element.get("role") in ("doc-footnote", "doc-endnotes"):
        return "footnote"
    if "hidden_text" in element.get("class", "") and not (element.text or "").strip().isdecimal():
        return "header"
    return None


def _is_raised(element: etree._Element) -> bool:
    parent = element.getparent()
    return element.tag == "sup" or (parent is not None and parent.tag == "sup")
