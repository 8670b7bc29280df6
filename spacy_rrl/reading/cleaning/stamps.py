"""Furniture that is known by its wording, and so is found even on a single page."""

import re

from ..sheet import Cut, Sheet

# No word of a name starts in lower case, which keeps body text out of a stamp.
NAME = r"(?:[A-Z(][\w.()'-]*\s+){0,10}?"
NAME_ON_ITS_LINE = r"(?:\w+\s+){1,3}(?<=\n)"
MOMENT = r"\d{1,4}[./-]\w{1,3}[./-]\d{1,4}\s+(?:at\s+)?\d\d:\d\d(?::\d\d)?(?:\s*[AP]M)?"
ZONE = r"(?:\s*(?:IST|[+-]\d\d'?\d\d'?))?"
LINE_OF_NAMES = r"(?:[^\S\n]*[A-Z][^\n\f]{0,50}(?=\n|\f|$))?"
# Each pattern starts with a literal, which the regex engine finds quickly.
STAMPS = [
    r"Signature\s+Not\s+Verified(?![\"”\u2019'])",
    rf"Digitally\s+[Ss]igned\s+{NAME}(?:[Bb]y\s*:?\s*(?:{NAME}|{NAME_ON_ITS_LINE}))?"
    rf"(?:Signing\s+)?Date\s*:\s*{NAME}"
    rf"{MOMENT}{ZONE}(?:\s*Reason\s*:(?:\s*I\s+(?:am|attest|have)\s[^\f]{{5,70}}?document)?)?"
    rf"(?:\s*Location\s*:{LINE_OF_NAMES})?",
    rf"Signed\s+by\s*:\s*{NAME}Signing\s+time\s*:\s*{MOMENT}",
    r":::\s*(?:Up|Down)loaded\s+on\s*-?\s*[\d/.-]+(?:\s+[\d:]+)?(?:\s*:::(?!\s*Downloaded))?",
    rf"\(Downloaded\s+on\s+{MOMENT}\)",
    r"This\s+is\s+a\s+digitally\s+signed\s+(?:order|[Jj]udge?ment)\.(?![\"”])"
    rf"(?:\s+The\s+authenticity[^\f]{{50,260}}?{MOMENT})?",
    r"https?://(?:www\.)?(?:judis\.nic\.in|JUDIS\.NIC\.IN|mhc\.tn\.gov\.in/judis)/?(?![\w/.,)])",
]
# Around a judgment that was copied from Indian Kanoon's site.
MENUS = [
    r"(?s)Skip to main content.{0,1500}?\[Cites\s*\d+\s*,\s*Cited by\s*\d+\s*\]",
    r"(?s)Related AI tags, queries and research notes.{0,3000}?Share URL(?:\s+Mobile View)?",
]
PATTERNS = [
    (kind, re.compile(pattern))
    for kind, patterns in (("stamp", STAMPS), ("menu", MENUS))
    for pattern in patterns
]

EXPORTERS_FOOTER = re.compile(r"Indian Kanoon - https?://indiankanoon\.org/doc/\d+/\s*(\d+)")
LONGEST_TITLE = 400


def cut_stamps(sheet: Sheet) -> None:
    sheet.cut(
        Cut(*match.span(), kind)
        for kind, pattern in PATTERNS
        for match in pattern.finditer(sheet.text)
    )


def cut_exporters_footers(sheet: Sheet) -> None:
    """Indian Kanoon ends each page with the title, an address and the page's number. In a text
    dump these are often glued to the words on both sides."""
    opening = "".join(sheet.text[: LONGEST_TITLE * 4].partition("Indian Kanoon")[0].split())
    cuts, page = [], 0
    for match in EXPORTERS_FOOTER.finditer(sheet.text):
        # The next page may start with a digit.
        page = page + 1 if match[1].startswith(str(page + 1)) else int(match[1][:4])
        start = _title_start(sheet, match.start(), opening[:LONGEST_TITLE])
        cuts.append(Cut(start, match.start(1) + len(str(page)), "footer"))
    sheet.cut(cuts)
    if cuts:
        if len(sheet.page_starts) == 1:
            sheet.page_starts += [cut.end for cut in cuts if sheet.after(cut.end)]
        sheet.page_ends = []


def _title_start(sheet: Sheet, footer: int, opening: str) -> int:
    """The title is the longest text before the footer that the document opens with too."""
    title, start = "", footer
    for offset in reversed(range(max(footer - LONGEST_TITLE, 0), footer)):
        character = sheet.text[offset]
        if not character.isspace():
            title = character + title
            # On a short first page, the footer's own title is part of the opening.
            if opening.find(title, 0, len(opening) - len(title)) < 0:
                break
            if character.isupper() or opening.startswith(title):
                start = offset
    return start if {"vs", "on"} & set(sheet.text[start:footer].split()) else footer
