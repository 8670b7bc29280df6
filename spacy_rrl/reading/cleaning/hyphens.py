"""Whether a hyphen at the end of a line, or a soft one, belongs to its word."""

import re
from collections.abc import Container
from functools import cache, cached_property

lazy from spellchecker import SpellChecker

SOFT_HYPHEN = "\xad"
WITH_SOFT_HYPHENS = re.compile(rf"\b[^\W\d_]+(?:{SOFT_HYPHEN}[^\W\d_]+)+")
PREFIXES = {"non", "self", "ex", "cross", "quasi", "anti", "co"}


class Speller:
    """Goes by the judgment's own spelling, and then by a dictionary."""

    def __init__(self, text: str) -> None:
        self._text = text

    def knows(self, word: str) -> bool:
        return word.lower() in self._words or word.lower() in _dictionary()

    def is_one_word(self, *parts: str) -> bool:
        if any(part[0].isupper() and not parts[0].isupper() for part in parts[1:]):
            return False
        parts = tuple(part.lower() for part in parts)
        if "-".join(parts) in self._words:
            return False
        if "".join(parts) in self._words:
            return True
        if "".join(parts) in _dictionary():
            return parts[0] != "non"
        known = (part in _dictionary() or part in PREFIXES for part in parts)
        return min(map(len, parts)) > 1 and not all(known) and parts[0] not in PREFIXES

    def without_soft_hyphens(self, text: str) -> str:
        """Some PDF writers use the soft hyphen for every hyphen."""
        if SOFT_HYPHEN not in text:
            return text
        return WITH_SOFT_HYPHENS.sub(self._respelled, text).replace(SOFT_HYPHEN, "-")

    def _respelled(self, match: re.Match[str]) -> str:
        parts = match[0].split(SOFT_HYPHEN)
        # Between words on one line, only a known word shows that the hyphen was not printed.
        word = "".join(parts)
        known = self.knows(word)
        return (
            word
            if (known or not self._prints_soft_hyphens) and self.is_one_word(*parts)
            else "-".join(parts)
        )

    @cached_property
    def _prints_soft_hyphens(self) -> bool:
        return self._text.count(SOFT_HYPHEN) > self._text.count("-") and bool(
            re.search(rf"[\d/:]{SOFT_HYPHEN}|{SOFT_HYPHEN}\d", self._text)
        )

    @cached_property
    def _words(self) -> set[str]:
        return {word.strip(".,;:()\"'“”?") for word in set(self._text.lower().split())}


@cache
def _dictionary() -> Container[str]:
    return SpellChecker().word_frequency.dictionary
