"""Attention as two matrix products, for CPUs where torch's fused kernel is slow in bf16."""

from typing import Any

import torch
from torch import Tensor, nn
from transformers import AttentionInterface, AttentionMaskInterface, PreTrainedModel
from transformers.integrations.sdpa_attention import sdpa_attention_forward
from transformers.masking_utils import sdpa_mask

NAME = "spacy_rrl"


def use_fastest_attention(transformer: PreTrainedModel) -> None:
    """The fused kernel has bf16 code for AMX alone. Elsewhere it gains nothing on fp32."""
    is_fused = transformer.config._attn_implementation == "sdpa"
    if is_fused and not torch.cpu.get_capabilities().get("amx_bf16"):
        transformer.set_attn_implementation(NAME)


def attend(
    module: nn.Module,
    query: Tensor,
    key: Tensor,
    value: Tensor,
    mask: Tensor | None,
    dropout: float = 0.0,
    scaling: float | None = None,
    **options: Any,
) -> tuple[Tensor, None]:
    is_plain = not getattr(module, "is_causal", True) and options.get("position_bias") is None
    if not (is_plain and query.is_cpu and torch.is_autocast_enabled("cpu")):
        return sdpa_attention_forward(module, query, key, value, mask, dropout, scaling, **options)
    # Transformers' "eager" scales the scores, which are many times as large as the queries.
    scores = (query * (scaling or query.shape[-1] ** -0.5)) @ key.mT
    if mask is not None:
        scores.masked_fill_(~mask, torch.finfo(scores.dtype).min)
    weights = nn.functional.dropout(scores.softmax(-1), dropout)
    return (weights @ value).transpose(1, 2).contiguous(), None


AttentionInterface.register(NAME, attend)
AttentionMaskInterface.register(NAME, sdpa_mask)
