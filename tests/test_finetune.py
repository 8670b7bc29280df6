import json
import shutil
import subprocess
import sys

import pytest
import spacy
import torch
from checks import assert_whole
from spacy.cli.train import train

import spacy_rrl
from spacy_rrl.pipeline.annotations import annotated_doc
from spacy_rrl.segments import Segment
from spacy_rrl.training.build import read_build
from spacy_rrl.training.bva import write_bva
from spacy_rrl.training.corpus import gold_sentence_corpus
from spacy_rrl.training.fidelity import fidelity
from spacy_rrl.training.finetune import adopt_labels, in_sentences, write_config

OURS = {"PREAMBLE": "Caption", "RPC": "Order"}


def test_the_workflow_learns_new_labels(root, tmp_path, tasks, tiny_path, judgment):
    tasks = json.loads(json.dumps(tasks))
    for task in tasks:
        for result in task["annotations"][0]["result"]:
            result["value"]["labels"] = [OURS.get(result["value"]["labels"][0], "Body")]
    (tmp_path / "my export.json").write_text(json.dumps(tasks))
    shutil.copytree(root / "configs", tmp_path / "configs")
    shutil.copy(root / "project.yml", tmp_path)
    variables = {"corrections": "my export.json", "base": tiny_path, "finetune_steps": 100}
    command = [sys.executable, "-m", "spacy", "project", "run", "finetune", tmp_path]
    subprocess.run([*command, *(f"--vars.{k}={v}" for k, v in variables.items())], check=True)

    scores = json.loads((tmp_path / "metrics/finetuned.json").read_text())
    assert scores["gold_sentences"]["cats_score"] > 0.85
    nlp = spacy.load(tmp_path / "training/finetuned/model-best")
    doc = nlp(judgment)
    assert_whole(doc, judgment)
    assert nlp.get_pipe("rrl_segmenter").labels == ("Body", "Caption", "Order")
    assert "## Body" in spacy_rrl.brief(doc) and "Body" in spacy_rrl.view(doc).html


def test_the_small_pipeline_can_be_fine_tuned(root, corpus, tmp_path):
    (base,) = root.glob("pipelines/en_rrl_legal_sm/en_rrl_legal_sm/*-*")
    nlp = spacy.load(base)
    write_config(root / "configs/finetune.cfg", nlp, tmp_path / "config.cfg")
    paths = {"paths.base": str(base), "paths.train": str(corpus), "paths.dev": str(corpus)}
    overrides = {**paths, "paths.checkpoints": None, "training.max_steps": 40}
    train(tmp_path / "config.cfg", tmp_path, overrides=overrides)
    before = nlp.evaluate(gold_sentence_corpus(corpus)(nlp))["cats_score"]
    assert spacy.load(tmp_path / "model-best").meta["performance"]["cats_score"] > before


@pytest.mark.parametrize("name", ["rrl_categorizer", "rrl_segmenter"])
def test_labels_that_stay_keep_their_weights(tiny, judgment, name):
    pipe, doc = tiny.get_pipe(name), tiny(judgment)
    old, (before,) = pipe.labels, pipe.model.predict([doc])
    pipe.set_labels(["New", *old[::-1]])
    (after,) = pipe.model.predict([doc])
    for was, now in zip(before, after, strict=True):
        if was.shape == (len(old), len(old)):
            now = now[1:].flip(0)
        assert torch.allclose(was, now[..., 1:].flip(-1), atol=1e-5)


def test_a_few_corrections_drop_no_label_and_passages_become_sentences(shipped):
    text = "The tenant paid no rent. The landlord sued him. We allow the appeal."
    marked = annotated_doc(shipped, text, [Segment(0, 47, "FAC"), Segment(48, 68, "RPC")])
    doc = in_sentences(shipped, marked)
    assert [span.label_ for span in doc.spans["roles"]] == ["FAC", "FAC", "RPC"]
    assert len(adopt_labels(shipped, [doc])) == 13


def test_bva_decisions_keep_every_sentence(tmp_path):
    for case in range(8):
        sentences = [
            {"sentID": f"{case}P{paragraph}S1", "text": f" Case {case}.", "rhetClass": role}
            for paragraph, role in [(1, "Sentence"), (1, "Sentence"), (2, "FindingSentence")]
        ]
        (tmp_path / f"BVA{case}.json").write_text(json.dumps({"sentences": sentences}))
    assert list(write_bva(tmp_path, tmp_path / "out").values()) == [6, 2]
    doc = read_build(tmp_path / "out/test.json")[0]
    assert doc.text == "Case 3. Case 3.\n\nCase 3." and len(doc.spans["roles"]) == 3


def test_fidelity_counts_a_broken_sentence(tiny, tmp_path, tasks):
    (tmp_path / "tasks.json").write_text(json.dumps(tasks[:1]))
    (doc,) = read_build(tmp_path / "tasks.json")
    longest = max((span.text for span in doc.spans["roles"]), key=len)
    path = tmp_path / f"case_{doc.user_data['id']}.txt"
    path.write_text(doc.text.replace(longest, longest.replace(" ", " noise ", 1)))
    counts = fidelity(tiny, [doc], [path])
    assert counts["gold sentences"] - 1 == counts["unbroken"] >= counts["right from the file"] > 0
