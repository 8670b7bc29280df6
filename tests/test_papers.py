"""Every system of both papers trains from its config, on a tiny encoder."""

import json
import math
from pathlib import Path

import numpy
import pytest
import spacy
import torch
from checks import assert_whole
from spacy.cli.train import train
from spacy.util import load_config, registry

from spacy_rrl.layers.sentences import sentence_texts
from spacy_rrl.layers.span_getter import cohan_spans, dfcsc_spans, sharing_edges_spans
from spacy_rrl.training.chunk_corpus import chunk_corpus
from spacy_rrl.training.corpus import gold_sentence_corpus, write_corpus
from spacy_rrl.training.optimizer import fused_adam
from spacy_rrl.training.schedules import count_steps

CHUNKED = {"vars.epochs": 2, "vars.learn_rate": 0.005}
HSLN = {"vars.epochs": 6, "vars.learn_rate": 0.02, "vars.lstm_width": 16, "training.dropout": 0.0}
MEANS = "components.rrl_segmenter.model.sentence_vectors"
SYSTEMS = [
    ("singlesc", "wordpiece", CHUNKED),
    ("cohan", "bpe", CHUNKED),
    ("sharing_edges", "wordpiece", CHUNKED),
    ("dfcsc_sep", "modernbert", {**CHUNKED, "layout.c_len": 64, "layout.m": 32}),
    ("dfcsc_cls", "bpe", {**CHUNKED, "layout.c_len": 64, "layout.m": 32}),
    ("dfcsc_cls_longformer", "longformer", {**CHUNKED, "layout.c_len": 64, "layout.m": 32}),
    ("hsln_crf", "wordpiece", {**HSLN, "vars.epochs": 2, "vars.augment": ["deletion", "swapping"]}),
    ("hsln_spancrf", "wordpiece", {**HSLN, "span_scorer.max_length": 2}),
    ("bva", "bpe", {**HSLN, "span_scorer.representation": "grconv"}),
    (
        "frozen_means",
        "bpe",
        {**HSLN, f"{MEANS}.layers": [0, 1], f"{MEANS}.transformer_config": {}},
    ),
]


@pytest.mark.parametrize(("name", "encoder", "settings"), SYSTEMS, ids=[s[0] for s in SYSTEMS])
def test_a_config_learns_and_its_pipeline_loads(
    request, root, corpus, command, shipped, name, encoder, settings
):
    paths = {"paths.train": str(corpus), "paths.dev": str(corpus)}
    model = {"vars.encoder": request.getfixturevalue(f"{encoder}_encoder")}
    train(root / f"configs/{name}.cfg", "out", overrides=paths | model | settings)
    assert command("evaluate", "out/model-best", corpus, "-o", "scores.json")[0] == 0
    scores = json.loads(Path("scores.json").read_text())
    # Always to give the commonest role would score under 0.1.
    assert scores["gold_sentences"]["cats_score"] > 0.3 and not scores["raw_text"]
    nlp = spacy.load("out/model-best")
    nlp.add_pipe("rrl_splitter", source=shipped, first=True)
    nlp.to_disk("with-splitter")
    nlp = spacy.load("with-splitter")
    for text in (request.getfixturevalue("judgment"), "Allowed.", " ", ""):
        assert_whole(nlp(text), text)


@pytest.mark.parametrize(
    "get_spans", [dfcsc_spans(48, 16), cohan_spans(), sharing_edges_spans()], ids=str
)
def test_chunk_examples_are_the_documents_own_chunks(corpus, bpe_encoder, get_spans):
    nlp = spacy.blank("en")
    model = {"@architectures": "spacy-rrl.ChunkEncoder.v1", "name": bpe_encoder, "bf16": False}
    registry.span_getters.register("test_layout", func=lambda: get_spans)
    model["get_spans"] = {"@span_getters": "test_layout"}
    nlp.add_pipe("transformer", config={"model": model})
    nlp.initialize()
    documents = gold_sentence_corpus(corpus)

    def contents(reader):
        examples = list(reader(nlp))
        states = numpy.vstack([nlp(eg.predicted)._.trf_data.tensors[0] for eg in examples])
        sentences = [text for eg in examples for text in sentence_texts(eg.predicted)]
        roles = [span.label_ for eg in examples for span in eg.reference.spans["roles"]]
        return len(examples), states, sentences, roles

    whole, chunked = contents(documents), contents(chunk_corpus(documents, get_spans, bpe_encoder))
    assert chunked[0] > 3 * whole[0] and chunked[2:] == whole[2:]
    numpy.testing.assert_allclose(chunked[1], whole[1], atol=1e-4)


def test_steps_follow_the_corpus_as_it_changes(corpus, tmp_path):
    docs = [example.reference for example in gold_sentence_corpus(corpus)(spacy.blank("en"))]
    for size in (12, 7):
        write_corpus(docs[:size], tmp_path / "a.spacy")
        steps = count_steps(gold_sentence_corpus(tmp_path / "a.spacy"), batch_size=5, epochs=4)
        assert steps == 4 * math.ceil(size / 5)


def test_the_rate_decays_after_each_epoch_of_the_augmented_corpus(root, corpus):
    overrides = {"paths.train": str(corpus), "vars.augment": ["swapping"], "vars.learn_rate": 1.0}
    config = load_config(root / "configs/hsln_crf.cfg", overrides).interpolate()
    training = registry.resolve(config["training"])
    rates = []
    for _ in range(49):
        rates.append(training["optimizer"].learn_rate)
        training["optimizer"].step_schedules()
    assert (training["eval_frequency"], training["max_steps"]) == (24, 480)
    assert rates == pytest.approx([1] * 24 + [0.9] * 24 + [0.81])


@pytest.mark.parametrize("decoupled", [False, True])
def test_fused_adam_is_torchs_adam(decoupled):
    torch.manual_seed(0)
    parameter = torch.randn(5, 3, requires_grad=True)
    weights = parameter.detach().numpy().copy()
    ours = fused_adam(0.2, L2=0.1, L2_is_weight_decay=decoupled)
    theirs = torch.optim.Adam([parameter], 0.1, weight_decay=0.1, decoupled_weight_decay=decoupled)
    for scale in (0.01, 5, 1, 0.1):
        parameter.grad = scale * torch.randn(5, 3)
        weights, gradient = ours((0, "W"), weights, parameter.grad.numpy().copy(), lr_scale=0.5)
        torch.nn.utils.clip_grad_norm_(parameter, 1.0)
        theirs.step()
        assert not gradient.any()
    numpy.testing.assert_allclose(weights, parameter.detach(), atol=1e-5)
