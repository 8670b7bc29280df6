"""The span paper's layers, each against a plain rendering of its definition."""

import random
from itertools import product

import pytest
import spacy
import torch
from torch import nn
from torch.testing import assert_close
from transformers import AutoModel, AutoTokenizer

from spacy_rrl.layers.frozen import FrozenTransformer, build_frozen_means
from spacy_rrl.layers.hsln import WordPooling
from spacy_rrl.layers.span_features import REPRESENTATIONS
from spacy_rrl.layers.span_scorers import capped_span_scorer

N_LABELS = 3


def ends_and_mean(rows, linear):
    parts = [rows[0], rows[min(1, len(rows) - 1)], rows[max(len(rows) - 2, 0)], rows[-1]]
    scores = linear(torch.stack([*parts, rows.mean(0)])).view(5, 5, N_LABELS)
    return scores.diagonal().sum(1)


def span_lstm(module, span):
    total = 0
    for cell, linear, rows in zip(module.cells, module.parts, (span, span.flip(0)), strict=True):
        state, outputs = None, []
        for row in rows:
            state = cell(row, state)
            outputs.append(state[0])
        total += ends_and_mean(torch.stack(outputs), linear)
    return total


def gated(module, span):
    if len(span) == 1:
        return module.projection(span[0])
    left, right = gated(module, span[:-1]), gated(module, span[1:])
    new, *gates = module.combine(torch.cat([left, right])).chunk(4)
    to_left, to_right, to_new = torch.stack(gates).softmax(0)
    return to_left * left + to_right * right + to_new * new.tanh()


DEFINITIONS = {
    "bilstm": span_lstm,
    "no_bilstm": lambda module, span: ends_and_mean(span, module.parts),
    "simple": lambda module, span: (
        module.parts(span[0])[:N_LABELS] + module.parts(span[-1])[N_LABELS:]
    ),
    "grconv": lambda module, span: module.output(gated(module, span)),
}


@pytest.mark.parametrize(("name", "seed"), [*product(REPRESENTATIONS, range(8))])
def test_each_span_is_scored_from_its_own_sentences(name, seed):
    rng = random.Random(seed)
    torch.manual_seed(seed)
    size, max_length = rng.randint(1, 7), rng.randint(1, 5)
    module, states = REPRESENTATIONS[name](6, N_LABELS, max_length, 4), torch.randn(size, 6)
    scores = module(states)
    assert scores.shape == (size, max_length, N_LABELS)
    for start in range(size):
        for end in range(start + 1, min(start + max_length, size) + 1):
            expected = DEFINITIONS[name](module, states[start:end])
            assert_close(scores[start, end - start - 1], expected)


def test_the_span_lstm_keeps_activations_linear_in_the_maximum_length():
    def numbers_kept(max_length):
        module, kept = REPRESENTATIONS["bilstm"](8, N_LABELS, max_length, 32), []
        with torch.autograd.graph.saved_tensors_hooks(lambda x: kept.append(x) or x, lambda x: x):
            module(torch.randn(100, 8))
        return sum(tensor.numel() for tensor in kept)

    assert numbers_kept(30) < 3.1 * numbers_kept(10)


def test_word_pooling_is_attention_over_a_bilstm():
    torch.manual_seed(0)
    module = WordPooling(4, 5, 3, n_inputs=6).eval()
    bilstm = nn.LSTM(6, 4, bidirectional=True)
    forward, backward = (lstm.state_dict() for lstm in module.lstms)
    bilstm.load_state_dict(forward | {f"{key}_reverse": value for key, value in backward.items()})
    sentences = [torch.randn(length, 6) for length in torch.randint(1, 9, [40])]
    for sentence, vector in zip(sentences, module(sentences, 0.5), strict=True):
        states = bilstm(sentence)[0]
        assert_close(vector, (module.attention(states).softmax(0).T @ states).flatten())


def test_recomputing_the_span_lstm_changes_no_gradient(monkeypatch):
    module, states = REPRESENTATIONS["bilstm"](4, N_LABELS, 3, 5), torch.randn(6, 4)
    kept = torch.autograd.grad(module(states).sin().sum(), list(module.parameters()))
    monkeypatch.setattr("spacy_rrl.layers.span_features.MOST_KEPT", 0)
    assert_close(torch.autograd.grad(module(states).sin().sum(), list(module.parameters())), kept)


def test_frozen_means_are_those_of_the_plain_transformer(encoder):
    doc = spacy.blank("en")("The appeal is allowed.")
    doc[0].is_sent_start, doc[1].is_sent_start = True, False
    ids = AutoTokenizer.from_pretrained(encoder)(f" {doc.text}", return_tensors="pt")["input_ids"]
    layers = AutoModel.from_pretrained(encoder)(ids, output_hidden_states=True).hidden_states
    expected = nn.functional.layer_norm(torch.cat(layers[:2], 2).mean(1), [128])
    (vectors,) = build_frozen_means(encoder, [0, 1]).initialize().predict([doc])
    assert_close(torch.from_numpy(vectors), expected, atol=0.05, rtol=0)


def test_frozen_means_are_standardized_on_the_sample_and_stay_so(bpe_encoder, judgment):
    nlp = spacy.blank("en")
    nlp.add_pipe("sentencizer")
    docs = [nlp(judgment)]
    saved = build_frozen_means(bpe_encoder, [1]).initialize(X=docs).to_bytes()
    (vectors,) = build_frozen_means("gone", [1]).from_bytes(saved).predict(docs)
    assert vectors.mean(0) == pytest.approx(0, abs=0.05)
    assert vectors.std(0) == pytest.approx(1, abs=0.05)


def test_the_cache_serves_training_alone_and_only_its_own_model(
    bpe_encoder, wordpiece_encoder, judgment, tmp_path, monkeypatch
):
    nlp, cache = spacy.blank("en"), tmp_path / "states.sqlite"
    nlp.add_pipe("sentencizer")
    docs, encoded, encode = [nlp(judgment)], [], FrozenTransformer._encode
    monkeypatch.setattr(FrozenTransformer, "_encode", lambda *a: encoded.append(1) or encode(*a))

    def vectors(model):
        encoded.clear()
        return model.predict(docs)[0].tolist(), bool(encoded)

    model = build_frozen_means(bpe_encoder, [1], cache=cache).initialize()
    first, _ = vectors(model)
    assert vectors(build_frozen_means(bpe_encoder, [1], cache=cache).initialize()) == (first, False)
    for name, layers in ((bpe_encoder, [0]), (wordpiece_encoder, [1])):
        assert vectors(build_frozen_means(name, layers, cache=cache).initialize())[1]
    cache.unlink()
    assert vectors(build_frozen_means("gone", [1], cache=cache).from_bytes(model.to_bytes()))[1]
    assert not cache.exists()


def test_unusable_settings_are_named(bpe_encoder):
    with pytest.raises(ValueError, match=r"`representation`.*grconv"):
        capped_span_scorer(representation="lstm")
    with pytest.raises(ValueError, match="max_length"):
        capped_span_scorer(max_length=0)
    with pytest.raises(ValueError, match="`layers` takes numbers from 0 to 1"):
        build_frozen_means(bpe_encoder, [6]).initialize()
