import copy
import os
import pickle
import subprocess
import sys

import pytest
import spacy
import torch
from thinc.api import Adam

from spacy_rrl.layers.int8 import Int8Linear, has_fast_int8, use_int8
from spacy_rrl.layers.shim import ModuleShim
from spacy_rrl.layers.standardizer import RunningStandardizer

needs_int8 = pytest.mark.skipif(not has_fast_int8(), reason="This CPU computes in floats.")


def layers(seed, n_inputs=96, bias=True):
    torch.manual_seed(seed)
    exact = torch.nn.Linear(n_inputs, 40, bias)
    quick = copy.deepcopy(exact)
    use_int8(quick)
    return exact, quick


@torch.no_grad()
def error(exact, quick, inputs):
    return float((quick(inputs) - exact(inputs)).norm() / exact(inputs).norm())


@needs_int8
@pytest.mark.parametrize("seed", range(6))
def test_results_are_near_the_exact_ones_and_rows_stand_alone(seed):
    exact, quick = layers(seed, n_inputs=17 + 40 * seed, bias=seed % 2)
    inputs = (torch.randn(3, 9, exact.in_features) + seed) * torch.logspace(-2, 2, 9)[:, None]
    inputs[0, 0] = 0
    assert 0 < error(exact, quick, inputs) < 0.02
    with torch.no_grad():
        torch.testing.assert_close(quick(inputs)[1, 4], quick(inputs[1, 4:5])[0])


@needs_int8
def test_the_largest_products_do_not_overflow_without_vnni():
    program = """
import torch
from spacy_rrl.layers.int8 import Int8Linear
layer = Int8Linear(64, 16, bias=False).requires_grad_(False)
layer.weight.fill_(1)
print(round(layer(torch.tensor([[0.0] + [1.0] * 63])).mean().item()))
"""
    environment = os.environ | {"ONEDNN_MAX_CPU_ISA": "AVX2"}
    assert int(subprocess.check_output([sys.executable, "-c", program], env=environment)) == 63


def test_a_layer_that_learns_is_exact():
    exact, quick = layers(0)
    inputs = torch.randn(5, 96)
    for layer in (exact, quick):
        layer(inputs).square().sum().backward()
    assert torch.equal(exact.weight.grad, quick.weight.grad)


@needs_int8
def test_results_follow_the_weights_through_training_averaging_and_pickling():
    shim, inputs = ModuleShim(lambda: Int8Linear(96, 40)), torch.randn(5, 96)
    quick, (exact, _) = shim.build(), layers(1)
    shim((inputs,), False)
    shim((inputs,), True)[0].sum().backward()
    shim.finish_update(Adam(0.5))
    exact.load_state_dict(quick.state_dict())
    assert error(exact, quick, inputs) < 0.02
    average, _ = layers(2)
    with shim.use_params({(shim.id, k): v.numpy() for k, v in average.state_dict().items()}):
        assert error(average, quick, inputs) < 0.02
    assert error(exact, quick, inputs) < 0.02
    assert error(exact, pickle.loads(pickle.dumps(quick)), inputs) < 0.02


def test_other_cpus_keep_their_layers(monkeypatch):
    monkeypatch.setattr("spacy_rrl.layers.int8.has_fast_int8", lambda: False)
    assert error(*layers(0), torch.randn(5, 96)) == 0


@needs_int8
def test_the_shipped_pipeline_uses_int8_and_agrees_with_fp32(root, judgment):
    (config,) = root.glob("pipelines/en_rrl_legal/en_rrl_legal/*/config.cfg")
    exact = {f"components.transformer.model.{name}": False for name in ("int8", "bf16")}
    docs = [spacy.load(config.parent, config=settings)(judgment) for settings in ({}, exact)]
    quick, slow = (doc.spans["roles"] for doc in docs)
    assert quick.attrs["scores"] != slow.attrs["scores"]
    assert quick.attrs["scores"] == pytest.approx(slow.attrs["scores"], abs=0.15)
    assert sum(a.label != b.label for a, b in zip(quick, slow, strict=True)) <= 1


def test_running_figures_follow_training_and_rest_in_prediction():
    torch.manual_seed(0)
    layer = RunningStandardizer(width=2)
    for mean in [50] + [-20] * 300:
        output = layer(torch.randn(400, 2) * torch.tensor([0.1, 3]) + mean)
    assert output.mean(0).abs().max() < 0.3
    assert output.std(0).tolist() == pytest.approx([1, 1], abs=0.2)
    before = layer.mean.clone()
    layer.eval()(torch.randn(400, 2))
    assert torch.equal(layer.mean, before)


@needs_int8
def test_int8_works_under_bf16_as_on_a_cpu_that_has_both(shipped, judgment, monkeypatch):
    expected = shipped(judgment[:1500])
    monkeypatch.setattr("spacy_rrl.layers.pretrained.has_native_bf16", lambda device: True)
    doc = shipped(judgment[:1500])
    scores = [one.spans["roles"].attrs["scores"] for one in (doc, expected)]
    assert scores[0] == pytest.approx(scores[1], abs=0.15)
