"""spaCy's tokenizer, kept linear and with its cache in use."""

import re
from collections import Counter
from collections.abc import Callable
from functools import cached_property

from spacy.language import Language
from spacy.tokenizer import Tokenizer
from spacy.tokens import Doc
from spacy.util import compile_infix_regex, compile_prefix_regex, compile_suffix_regex

from ..limits import MAX_CHARACTERS

# spaCy peels punctuation off one mark at a time: a rule of 20,000 underscores takes half a minute.
OVERLONG = re.compile(r".{200}")
MOST_CACHED_WORDS = 50_000


class CachingTokenizer(Tokenizer):
    """spaCy caches no word after a text's first special case, and a line break is one."""

    def __call__(self, string: str) -> Doc:
        self.cache_words(string)
        return super().__call__(string)

    def cache_words(self, text: str) -> None:
        """Tokenize each repeated word alone. A memory zone caches nothing, so call it first."""
        room = MOST_CACHED_WORDS - len(self._cached)
        if room > 0 and not self.vocab.in_memory_zone:
            self.max_cache_size = 2 * MOST_CACHED_WORDS
            counts = Counter(text.split())
            new = [word for word in counts.keys() - self._cached if counts[word] > 1][:room]
            self._cached.update(new)
            for word in new:
                super().__call__(word)

    @cached_property
    def _cached(self) -> set[str]:
        return set()


def make_tokenizer() -> Callable[[Language], Tokenizer]:
    """The language's tokenizer, except that 200 or more characters with no space are one token."""
    return _create


def _create(nlp: Language) -> Tokenizer:
    # spaCy's limit of a million is for its parser, and is not saved with a pipeline.
    nlp.max_length = max(nlp.max_length, MAX_CHARACTERS)
    defaults = nlp.Defaults
    return CachingTokenizer(
        nlp.vocab,
        rules=defaults.tokenizer_exceptions,
        prefix_search=compile_prefix_regex(defaults.prefixes or []).search,
        suffix_search=compile_suffix_regex(defaults.suffixes or []).search,
        infix_finditer=compile_infix_regex(defaults.infixes or []).finditer,
        token_match=OVERLONG.match,
        url_match=defaults.url_match,
    )
