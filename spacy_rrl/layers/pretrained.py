"""A Hugging Face encoder and its tokenizer, as a module that can be rebuilt with no network."""

import json
from collections.abc import Sequence
from typing import Any

import torch
from torch import Tensor, nn
from transformers import AutoConfig, AutoModel
from transformers.initialization import no_init_weights

from ..errors import RRLError
from .shim import ModuleShim
from .wordpieces import WordPieces


def has_native_bf16(device: torch.device) -> bool:
    if device.type == "cuda":
        return torch.cuda.is_bf16_supported(including_emulation=False)
    return device.type == "cpu" and bool(torch.cpu.get_capabilities().get("avx512_bf16"))


class PretrainedModule(nn.Module):
    def __init__(self, c_len: int, *, config_json: str, wordpieces: dict[str, Any]) -> None:
        super().__init__()
        self.wordpieces = WordPieces(**wordpieces)
        config = AutoConfig.for_model(**json.loads(config_json))
        longest = min(self.wordpieces.max_length, config.max_position_embeddings)
        if c_len > longest:
            raise RRLError(f"c_len is {c_len}, but this encoder reads at most {longest}.")
        # Its weights are about to be loaded, and drawing random ones would slow every start.
        with no_init_weights():
            self.transformer = AutoModel.from_config(config, dtype=torch.float32)
        self.transformer.pooler = None

    @property
    def width(self) -> int:
        return self.transformer.config.hidden_size

    def autocast(self, bf16: bool) -> torch.autocast:
        device = self.transformer.device
        return torch.autocast(device.type, torch.bfloat16, bf16 and has_native_bf16(device))

    def pad(self, rows: Sequence[Sequence[int]]) -> Tensor:
        tensors = [torch.tensor(row) for row in rows]
        return nn.utils.rnn.pad_sequence(tensors, True, self.wordpieces.pad)

    def read(self, ids: Tensor, lengths: Sequence[int], **options: Any) -> Any:
        """The transformer's output for padded `ids`."""
        mask = (torch.arange(ids.shape[1]) < torch.tensor(lengths)[:, None]).to(ids)
        if self.transformer.config.model_type == "longformer":
            # Without this, CLS and SEP would see only their own windows.
            is_frame = (ids == self.wordpieces.cls) | (ids == self.wordpieces.sep)
            options["global_attention_mask"] = is_frame * mask
        return self.transformer(input_ids=ids, attention_mask=mask, **options)


def load_pretrained(shim: ModuleShim, name: str, overrides: dict[str, Any]) -> Any:
    """Build the shim's PretrainedModule from a Hugging Face model's name or folder."""
    wordpieces = WordPieces.from_pretrained(name)
    transformer = AutoModel.from_pretrained(name, dtype=torch.float32, **overrides)
    transformer.pooler = None
    config = json.loads(transformer.config.to_json_string(use_diff=False))
    config.pop("_name_or_path", None)
    shim.build(config_json=json.dumps(config), wordpieces=vars(wordpieces))
    shim.module.transformer.load_state_dict(transformer.state_dict())
    return shim.module
