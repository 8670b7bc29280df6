"""How far a piece of furniture reaches, judged by what its copies have in common."""

import re
from collections import Counter
from functools import partial

from ..sheet import Sheet
from .cues import is_prose

REACH = 400
# So many pages do not end or start with the same word by chance.
MANY = 8


def past_shared_words(sheet: Sheet, offsets: list[int], direction: int) -> list[int]:
    """Move each offset over the words that three in four have there, however they are wrapped."""
    if len(offsets) < 3:
        return offsets
    windows = [
        sheet.text[offset : offset + REACH]
        if direction > 0
        else sheet.text[max(offset - REACH, 0) : offset][::-1]
        for offset in offsets
    ]
    contexts = ["".join(window.split()) for window in windows]
    size, common = 0, ""
    while True:
        longer, count = Counter(context[: size + 1] for context in contexts).most_common(1)[0]
        if len(longer) <= size or count < max(3, 0.75 * len(offsets)):
            break
        size, common = size + 1, longer
    ends = [
        [0, *(match.end() for match in re.finditer(r"\S", window))]
        if context.startswith(common)
        else []
        for window, context in zip(windows, contexts, strict=True)
    ]
    sharing = [(window, end) for window, end in zip(windows, ends, strict=True) if end]
    is_limit = partial(_is_limit, direction=direction, many=len(sharing) >= MANY)
    while size and not all(is_limit(window, end[size]) for window, end in sharing):
        size -= 1
    return [
        offset + direction * (end[size] if end else 0)
        for offset, end in zip(offsets, ends, strict=True)
    ]


def _is_limit(window: str, size: int, *, direction: int, many: bool) -> bool:
    """Furniture stops at a whole word that is no prose, or where a capital is glued to the text."""
    words = window[:size][::direction].split()
    outer, beyond = words[-1 if direction > 0 else 0], window[size : size + 1]
    if many and not beyond.strip():
        return not is_prose(" ".join(words), 4)
    if outer[0].islower() or outer in ("The", "A", "In", "It") or is_prose(" ".join(words), 3):
        return False
    if direction > 0:
        return not beyond.strip()
    return outer[0].isalnum() and (not beyond.isupper() and not beyond.isdigit())
