"""Back-translation: each sentence through other languages and home again."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise
from pathlib import Path
from typing import Any

import torch
from thinc.api import get_torch_default_device
from transformers import AutoModelForSeq2SeqLM, AutoTokenizer

from ..cache import cached_map
from ..errors import InputError
from ..layers.pretrained import has_native_bf16

ROUTE = ("English", "German", "Spanish", "English")
OPUS_MT = tuple(f"Helsinki-NLP/opus-mt-{pair}" for pair in ("en-de", "de-es", "es-en"))
BATCH_SIZE = 32
# A round trip that changes the length by more than this factor has lost or invented text.
MOST_GROWTH = 2


@dataclass(frozen=True)
class BackTranslator:
    """`models` has one model for each leg of ROUTE, or one for all. `prompt` comes before each
    sentence, and may name the {source} and {target} languages."""

    cache: Path | None
    models: tuple[str, ...] = OPUS_MT
    prompt: str = ""

    def __post_init__(self) -> None:
        if len(self.models) not in (1, len(ROUTE) - 1):
            raise InputError(
                f"Back-translation needs one model, or one for each leg of {' > '.join(ROUTE)}; "
                f"got {len(self.models)}."
            )

    def __call__(self, sentences: Sequence[str]) -> list[str]:
        """A sentence stays as it was if it is too long to translate, or comes back ruined."""
        texts = [" ".join(sentence.split()) for sentence in sentences]
        lengths = [len(text) for text in texts]
        for leg, (source, target) in enumerate(pairwise(ROUTE)):
            model = self.models[leg % len(self.models)]
            prompt = self.prompt.replace("{source}", source).replace("{target}", target)
            results = cached_map(
                _Leg(model, prompt),
                texts,
                cache=self.cache,
                name=f"translation {model} {prompt}",
                batch_size=BATCH_SIZE,
                description=f"{source} to {target}",
            )
            texts = [" ".join(result.decode().split()) for result in results]
        return [
            new if length / MOST_GROWTH <= len(new) <= length * MOST_GROWTH else old
            for old, length, new in zip(sentences, lengths, texts, strict=True)
        ]


@dataclass
class _Leg:
    name: str
    prompt: str

    @cached_property
    def _loaded(self) -> tuple[Any, Any]:
        device = get_torch_default_device()
        dtype = torch.bfloat16 if has_native_bf16(device) else torch.float32
        try:
            model = AutoModelForSeq2SeqLM.from_pretrained(self.name, dtype=dtype)
            return AutoTokenizer.from_pretrained(self.name), model.to(device)
        except (OSError, ValueError) as error:
            reason = str(error).strip().partition("\n")[0]
            raise InputError(f"Cannot load the translation model '{self.name}': {reason}") from None

    def __call__(self, texts: list[str]) -> list[bytes]:
        tokenizer, model = self._loaded
        longest = tokenizer.model_max_length
        pieces = tokenizer([self.prompt + text for text in texts], verbose=False)["input_ids"]
        usable = {
            text: ids
            for text, ids in zip(texts, pieces, strict=True)
            if text and len(ids) < longest
        }
        if not usable:
            return [b""] * len(texts)
        batch = tokenizer.pad({"input_ids": list(usable.values())}, return_tensors="pt")
        output = model.generate(
            **batch.to(model.device),
            max_length=min(MOST_GROWTH * batch["input_ids"].shape[1] + 4, longest),
            # Small models fall into loops, which would run to the length limit.
            no_repeat_ngram_size=6,
        )
        decoded = tokenizer.batch_decode(output, skip_special_tokens=True)
        translations = dict(zip(usable, decoded, strict=True))
        return [translations.get(text, "").encode() for text in texts]
