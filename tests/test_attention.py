from types import SimpleNamespace

import pytest
import torch
from transformers import AutoModel
from transformers.integrations.sdpa_attention import sdpa_attention_forward

from spacy_rrl.layers.attention import NAME, attend, use_fastest_attention


@pytest.fixture
def has_amx(monkeypatch):
    def pretend(value):
        monkeypatch.setattr(torch.cpu, "get_capabilities", lambda: {"amx_bf16": value})

    return pretend


@pytest.mark.parametrize("seed", range(4))
@pytest.mark.parametrize("is_causal", [False, True])
@pytest.mark.parametrize("is_padded", [False, True])
def test_states_and_gradients_are_those_of_the_fused_kernel(seed, is_causal, is_padded):
    torch.manual_seed(seed)
    inputs = [torch.randn(3, 2, 9, 8, requires_grad=True) for _ in range(3)]
    mask = torch.arange(9) < torch.randint(1, 9, (3, 1, 1, 1)) if is_padded else None
    module, scaling = SimpleNamespace(is_causal=is_causal), [None, 0.2][seed % 2]
    expected, _ = sdpa_attention_forward(module, *inputs, mask, scaling=scaling)
    with torch.autocast("cpu", torch.bfloat16):
        states, _ = attend(module, *inputs, mask, scaling=scaling)
    results = [
        [one.float(), *torch.autograd.grad(one.float().sin().sum(), inputs)]
        for one in (states, expected)
    ]
    torch.testing.assert_close(*results, atol=0.05, rtol=0.03)


def test_padding_is_not_attended_to(encoder, has_amx):
    has_amx(False)
    model = AutoModel.from_pretrained(encoder)
    use_fastest_attention(model)
    assert model.config._attn_implementation == NAME
    ids = torch.tensor([[5, 6, 7, 8, 8], [5, 6, 7, 9, 10]])
    with torch.autocast("cpu", torch.bfloat16):
        padded, unpadded = (
            model(ids, torch.tensor([mask] * 2)).last_hidden_state[:, :3]
            for mask in ([1, 1, 1, 0, 0], [1] * 5)
        )
    assert torch.equal(*padded)
    assert not torch.equal(*unpadded)


def test_amx_keeps_the_fused_kernel(wordpiece_encoder, has_amx):
    has_amx(True)
    model = AutoModel.from_pretrained(wordpiece_encoder)
    use_fastest_attention(model)
    assert model.config._attn_implementation == "sdpa"
