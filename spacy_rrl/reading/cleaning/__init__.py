"""From a file's text to the judgment's own. Each step cuts only what it has evidence for."""

from bisect import bisect_right

from ..judgment import Judgment, SetAside
from ..sheet import Sheet
from .counters import cut_page_counters
from .echoes import cut_echoes
from .footnotes import cut_footnotes
from .reflow import reflow
from .running import cut_running_lines, cut_watermarks
from .stamps import cut_exporters_footers, cut_stamps


def clean(sheet: Sheet) -> Judgment:
    cut_exporters_footers(sheet)
    cut_stamps(sheet)
    cut_running_lines(sheet, sheet.page_starts)
    cut_page_counters(sheet)
    cut_echoes(sheet)
    cut_watermarks(sheet)
    cut_footnotes(sheet)
    text, moved = reflow(sheet)
    set_aside = [
        SetAside(cut.kind, words, bisect_right(sheet.page_starts, cut.start), moved(cut.start))
        for cut, words in sorted(sheet.removed)
    ]
    page_starts = [moved(start) for start in sheet.page_starts]
    return Judgment(text=text, page_starts=page_starts, set_aside=set_aside)
