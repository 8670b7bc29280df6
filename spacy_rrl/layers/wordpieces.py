"""A transformer's tokenizer, set up never to truncate, pad or obey special tokens in the text."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from tokenizers import Encoding, Tokenizer
from transformers import AutoTokenizer

from ..errors import InputError


@dataclass
class WordPieces:
    tokenizer_json: str
    cls: int
    sep: int
    pad: int
    mask: int
    max_length: int

    @staticmethod
    def from_pretrained(name: str) -> "WordPieces":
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
        # With the space, BPE gives a first word the pieces that it has in running text.
        texts = [f" {sentence}" for sentence in sentences]
        encodings = self._tokenizer.encode_batch_fast(texts, add_special_tokens=False)
        return [encoding.ids for encoding in encodings]

    @cached_property
    def _tokenizer(self) -> Tokenizer:
        tokenizer = Tokenizer.from_str(self.tokenizer_json)
        tokenizer.no_truncation()
        tokenizer.no_padding()
        tokenizer.encode_special_tokens = True
        return tokenizer

    def __getstate__(self) -> dict[str, Any]:
        # A pickled Tokenizer forgets `encode_special_tokens`.
        return {key: value for key, value in vars(self).items() if key != "_tokenizer"}
