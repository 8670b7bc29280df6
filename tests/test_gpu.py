"""What a GPU must share with a CPU. Without one, these are skipped."""

import json
import pickle

import pytest
import spacy
from checks import assert_whole, roles
from spacy.cli.train import train
from spacy.tokens import DocBin
from thinc.api import require_cpu, require_gpu
from thinc.compat import has_cupy_gpu

from spacy_rrl.training.corpus import gold_sentence_corpus

pytestmark = pytest.mark.skipif(not has_cupy_gpu, reason="needs a GPU and CuPy")


@pytest.fixture(autouse=True)
def back_to_the_cpu():
    yield
    require_cpu()


@pytest.fixture(params=["transformer", "small"])
def path(request, root, tiny_path):
    (config,) = root.glob("pipelines/en_rrl_legal_sm/en_rrl_legal_sm/*/config.cfg")
    return config.parent if request.param == "small" else tiny_path


@pytest.fixture
def texts(tasks):
    texts = [task["data"]["text"] for task in tasks]
    return ["", *texts, " ", "\n".join(texts * 3)]


def on_the_gpu(path):
    require_gpu()
    nlp = spacy.load(path)
    assert nlp.get_pipe("rrl_segmenter").model.shims[0].device.type == "cuda"
    return nlp


def scores(doc):
    return doc.spans["roles"].attrs["scores"]


def test_a_gpu_gives_the_roles_of_a_cpu(path, texts):
    expected = list(spacy.load(path).pipe(texts[:-1]))
    for doc, other in zip(on_the_gpu(path).pipe(texts[:-1]), expected, strict=True):
        assert_whole(doc, other.text)
        assert roles(doc) == roles(other)
        assert scores(doc) == pytest.approx(scores(other), abs=0.03)


def test_no_score_depends_on_the_batch(path, texts):
    nlp = on_the_gpu(path)
    alone = [scores(nlp(text)) for text in texts]
    for size in (3, 100):
        assert [scores(doc) for doc in nlp.pipe(texts, batch_size=size)] == alone


def test_docs_from_a_gpu_open_on_a_cpu(path, texts):
    docs = list(on_the_gpu(path).pipe(texts))
    stored = DocBin(docs=docs, store_user_data=True).to_bytes()
    require_cpu()
    loaded = DocBin().from_bytes(stored).get_docs(spacy.blank("en").vocab)
    assert [roles(doc) for doc in loaded] == [roles(doc) for doc in docs]


def test_a_pipeline_on_a_gpu_can_be_pickled(path, judgment):
    nlp = on_the_gpu(path)
    assert roles(pickle.loads(pickle.dumps(nlp))(judgment)) == roles(nlp(judgment))


def test_what_a_gpu_trains_labels_on_a_cpu(root, overrides, corpus, tmp_path):
    train(root / "configs/roles.cfg", tmp_path, use_gpu=0, overrides=overrides)
    require_cpu()
    nlp = spacy.load(tmp_path / "model-best")
    assert nlp.evaluate(gold_sentence_corpus(corpus)(nlp))["cats_score"] > 0.9


def test_the_command_labels_on_a_gpu(command, path, texts, tmp_path):
    (tmp_path / "a.txt").write_text(texts[1])
    passages = []
    for gpu_id in (-1, 0):
        output = tmp_path / f"on{gpu_id}.jsonl"
        assert command("label", "a.txt", "--model", path, "-o", output, "-g", gpu_id)[0] == 0
        segments = json.loads(output.read_text())["segments"]
        passages.append([(one["role"], one["start"], one["end"]) for one in segments])
    assert passages[0] == passages[1] != []
