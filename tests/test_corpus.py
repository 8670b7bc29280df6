import json

import pytest
import spacy
from spacy.training import Example

from spacy_rrl.errors import InputError
from spacy_rrl.layers.sentences import sentence_texts
from spacy_rrl.training import assets
from spacy_rrl.training.build import hold_out, read_build
from spacy_rrl.training.corpus import gold_sentence_corpus
from spacy_rrl.training.layouts import LAYOUTS, layout_augmenter


def annotation(text, *sentences):
    values = [
        {"start": text.index(part), "end": text.index(part) + len(part), "labels": [role]}
        for part, role in sentences
    ]
    return {"result": [{"value": value} for value in values]}


def task(text, *sentences):
    return {"id": 7, "data": {"text": text}, "annotations": [annotation(text, *sentences)]}


@pytest.fixture
def convert(tmp_path):
    def read(tasks, encoding="utf-8"):
        path = tmp_path / "tasks.json"
        path.write_text(json.dumps(tasks, ensure_ascii=False), encoding=encoding)
        return read_build(path)

    return read


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_the_quirks_of_build(convert, encoding):
    text = "  ORDER\n 1.  He fled.he was found \u201cin\u201d town.\n Dismissed. \n 12 "
    quirky = task(
        text,
        ("\n Dismissed. ", "RPC"),
        ("  ORDER", "PREAMBLE"),
        ("He fled.", "FAC"),
        ("he was found \u201cin\u201d town.", "FAC"),
    )
    quirky["annotations"].append(annotation(text, ("ORDER", "NONE")))
    (doc,) = convert([task("Nothing is labelled here."), quirky], encoding)
    assert doc.text == text
    assert [(span.text, span.label_) for span in doc.spans["sc"]] == [
        ("ORDER", "PREAMBLE"),
        ("He fled.he was found \u201cin\u201d town.", "FAC"),
        ("Dismissed.", "RPC"),
    ]
    labelled = [span.text for span in doc.spans["roles"]]
    assert labelled[1:3] == ["He fled.", "he was found \u201cin\u201d town."]
    assert sentence_texts(doc) == [labelled[0], "1.", *labelled[1:], "12"]


@pytest.mark.parametrize(
    ("tasks", "cause"),
    [
        ([{"text": "a"}], "no field 'data'"),
        ({"error": "log in"}, "not a Label Studio JSON export"),
        ([task("a b c", ("a b", "X"), ("b c", "Y"))], "document 7 overlap"),
        ([{**task("a b c", ("b c", "X")), "data": {"text": "a"}}], "miss their text"),
        ([task("a")], "no labelled sentences"),
    ],
)
def test_a_bad_corpus_is_explained(convert, tasks, cause):
    with pytest.raises(InputError, match=cause):
        convert(tasks)


def test_copies_stay_on_one_side_of_the_split(convert, tasks):
    docs = convert(tasks + tasks[:6])
    train, heldout = hold_out(docs, 0.5)
    assert len(train) + len(heldout) == len(docs)
    assert len({doc.text for doc in heldout}) == len(tasks) / 2
    assert not {doc.text for doc in train} & {doc.text for doc in heldout}


def test_a_limit_takes_the_first_documents(corpus):
    nlp = spacy.blank("en")
    first, every = ([eg.text for eg in gold_sentence_corpus(corpus, limit=n)(nlp)] for n in (3, 0))
    assert first == every[:3] != every


def test_layouts_change_only_white_space(convert, tasks):
    nlp = spacy.blank("en")
    (doc,) = convert(tasks[:1])
    examples = list(layout_augmenter()(nlp, Example(nlp.make_doc(doc.text), doc)))
    assert len({example.text for example in examples}) == 1 + len(LAYOUTS)
    for example in examples:
        assert example.predicted.text == example.reference.text
        assert sentence_texts(example.reference) == sentence_texts(doc)
        assert [(span.text.split(), span.label_) for span in example.reference.spans["sc"]] == [
            (span.text.split(), span.label_) for span in doc.spans["sc"]
        ]


def test_fetching_downloads_only_what_is_missing(tmp_path, monkeypatch):
    (tmp_path / "download").write_text("theirs")
    (tmp_path / "train.json").write_text("mine")
    monkeypatch.setattr(assets, "hf_hub_download", lambda *_, **__: tmp_path / "download")
    assets.fetch_build(tmp_path)
    contents = [(tmp_path / name).read_text() for name in ("train.json", "dev.json")]
    assert contents == ["mine", "theirs"]


def test_a_failed_download_says_where_to_get_the_corpus_and_put_it(tmp_path, monkeypatch):
    def refuse(*args, **kwargs):
        raise OSError("401 Unauthorized")

    monkeypatch.setattr(assets, "hf_hub_download", refuse)
    with pytest.raises(InputError) as error:
        assets.fetch_build(tmp_path)
    for part in ("401", "huggingface.co/datasets/opennyaiorg", "hf auth login", str(tmp_path)):
        assert part in str(error.value)
