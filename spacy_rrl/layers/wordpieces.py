"""A transformer's tokenizer, set up never to truncate, pad or obey special tokens in the text."""

from collections.abc import Callable, Sequence
from dataclasses import asdict, dataclass
from functools import cached_property, lru_cache
from itertools import chain
from typing import Any

from tokenizers import Encoding, Tokenizer
lazy from transformers import AutoTokenizer

from ..errors import InputError

MOST_CACHED_WORDS = 2**16


@dataclass
class WordPieces:
    tokenizer_json: str
    cls: int
    sep: int
    pad: int
    mask: int
    max_length: int

    @staticmethod
    def from_pretrained(name: str) -> WordPieces:
        tokenizer: Any = AutoTokenizer.from_pretrained(name)
        if len(tokenizer) <= len(tokenizer.all_special_ids):
            raise InputError(f"'{name}' has no tokenizer files, or they could not be downloaded.")
        special = [getattr(tokenizer, f"{kind}_token_id") for kind in ("cls", "sep", "pad", "mask")]
        if None in special:
            raise InputError(f"'{name}' lacks a CLS, SEP, padding or mask token; chunks need them.")
        cls, sep, pad, mask = special
        # A tokenizer with no limit gives 1e30, which cannot be saved.
        max_length = min(tokenizer.model_max_length, 2**31)
        return WordPieces(tokenizer.backend_tokenizer.to_str(), cls, sep, pad, mask, max_length)

    def encode(self, text: str) -> Encoding:
        return self._tokenizer.encode(text, add_special_tokens=False)

    def ids(self, sentences: Sequence[str]) -> list[list[int]]:
        """No piece spans a space, so each distinct word is encoded once."""
        return [[*chain.from_iterable(map(self._word_ids, text.split()))] for text in sentences]

    @cached_property
    def _word_ids(self) -> Callable[[str], list[int]]:
        # With the space, BPE gives a word the pieces that it has in running text.
        return lru_cache(MOST_CACHED_WORDS)(lambda word: self.encode(f" {word}").ids)

    @cached_property
    def _tokenizer(self) -> Tokenizer:
        tokenizer = Tokenizer.from_str(self.tokenizer_json)
        tokenizer.no_truncation()
        tokenizer.no_padding()
        tokenizer.encode_special_tokens = True
        return tokenizer

    def __getstate__(self) -> dict[str, Any]:
        # A pickled Tokenizer forgets `encode_special_tokens`.
        return asdict(self)
