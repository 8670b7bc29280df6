import subprocess
import sys
from importlib.metadata import distribution

import numpy
import pytest
import spacy
from checks import assert_whole, roles
from spacy.tokens import Doc, Span
from spacy.training import Example
from thinc.api import Adam

from spacy_rrl.roles import ROLES
from spacy_rrl.training.corpus import gold_sentence_corpus, with_sentences_only

ENTRY_POINTS = [
    point for point in distribution("spacy-rrl").entry_points if point.group != "console_scripts"
]


@pytest.fixture
def fresh(root, overrides):
    config = spacy.util.load_config(root / "configs/roles.cfg", overrides, interpolate=True)
    return spacy.util.load_model_from_config(config, auto_fill=True)


@pytest.mark.parametrize("point", ENTRY_POINTS, ids=lambda point: point.name)
def test_every_name_is_registered_and_documented(point, root):
    spacy.blank("en")
    assert callable(spacy.registry.get(point.group.partition("_")[2], point.name))
    assert point.name in (root / "docs/components.md").read_text()


def test_unrelated_pipelines_are_left_alone():
    code = (
        "import spacy, sys; spacy.blank('en');"
        "print(spacy.explain('FAC'), 'spacy_rrl.layers.shim' in sys.modules)"
    )
    output = subprocess.check_output([sys.executable, "-c", code], text=True)
    assert output.strip() == "Buildings, airports, highways, bridges, etc. False"


def test_roles_are_explained(tiny):
    assert all(spacy.explain(role).startswith(ROLES[role]) for role in ROLES)
    assert spacy.explain("FAC").count("Buildings") == 1


@pytest.mark.parametrize("disable", [[], ["rrl_segmenter"], ["rrl_categorizer"]])
def test_each_head_learns_and_writes_both_groups(tiny, corpus, judgment, disable):
    with tiny.select_pipes(disable=disable):
        assert tiny.evaluate(gold_sentence_corpus(corpus)(tiny))["cats_score"] > 0.6
        assert_whole(tiny(judgment), judgment)


@pytest.mark.parametrize("name", ["rrl_splitter", "transformer"])
@pytest.mark.parametrize("how", ["disable", "exclude"])
def test_a_missing_component_is_named(tiny_path, judgment, name, how):
    nlp = spacy.load(tiny_path, **{how: [name]})
    with pytest.raises(ValueError, match=f"'{name}' component is missing or disabled"):
        nlp(judgment)
    with pytest.raises(ValueError, match=f"'{name}' component is missing or disabled"):
        list(nlp.pipe([judgment]))


def test_an_untrained_component_is_named(fresh, corpus, judgment, tmp_path):
    with pytest.raises(ValueError, match="'transformer' component has no weights"):
        fresh(judgment)
    with fresh.select_pipes(disable=["rrl_splitter"]):
        fresh.initialize(lambda: gold_sentence_corpus(corpus)(fresh))
    fresh.to_disk(tmp_path)
    for nlp in (fresh, spacy.load(tmp_path)):
        with pytest.raises(ValueError, match="'rrl_categorizer' component is untrained"):
            nlp(judgment)
        with pytest.raises(ValueError, match="'rrl_segmenter' component is untrained"):
            list(nlp.pipe([judgment], disable=["rrl_categorizer"]))
    blank = spacy.blank("en")
    blank.add_pipe("rrl_splitter", name="sentences")
    blank.initialize()
    with pytest.raises(ValueError, match="'sentences' component is untrained"):
        blank(judgment)


def test_given_sentences_are_kept(tiny):
    words = ["The", "appeal", "fails", ".", "It", "is", "dismissed", ".", "\n", "Costs"]
    doc = Doc(tiny.vocab, words=words, sent_starts=[i in (0, 2, 8, 9) for i in range(10)])
    assert [(span.start, span.end) for span in tiny(doc).spans["roles"]] == [
        (0, 2),
        (2, 8),
        (9, 10),
    ]
    partly = tiny.make_doc("We have read the record with care. It contains no note of any reasons.")
    partly[3].is_sent_start = True
    assert [span.start for span in tiny(partly).spans["roles"]] == [0, 3, 8]


def test_overrides_at_load_take_effect(tiny_path, judgment):
    config = {
        "keys.segments": "passages",
        "keys.sentences": "lines",
        "components.transformer.model.get_spans.m": 60,
    }
    doc = spacy.load(tiny_path, config=config)(judgment)
    assert set(doc.spans) == {"passages", "lines"}
    assert_whole(doc, judgment, "passages", "lines")
    usual = spacy.load(tiny_path)(judgment)
    assert not numpy.allclose(doc._.trf_data.tensors[0], usual._.trf_data.tensors[0])


def test_saving_and_loading_changes_nothing(tiny, judgment, tmp_path):
    tiny.to_disk(tmp_path)
    from_bytes = spacy.util.load_model_from_config(tiny.config).from_bytes(tiny.to_bytes())
    expected = tiny(judgment)
    for nlp in (spacy.load(tmp_path), from_bytes):
        doc = nlp(judgment)
        assert (roles(doc), doc.spans["sc"].attrs) == (roles(expected), expected.spans["sc"].attrs)


def test_any_labels_partial_labels_and_empty_documents(fresh):
    def example(labels):
        reference = fresh.get_pipe("rrl_splitter")(fresh.make_doc(text))
        reference.spans["sc"] = [
            Span(reference, sentence.start, sentence.end, label)
            for sentence, label in zip(reference.sents, labels, strict=True)
            if label
        ]
        return Example(with_sentences_only(reference), reference)

    text = "We have read the record with care. The appeal is allowed."
    empty = Example(fresh.make_doc(""), fresh.make_doc(""))
    examples = [example(["why", None]), empty, example([None, "what"]), example([None, None])]
    with fresh.select_pipes(disable=["rrl_splitter"]):
        fresh.initialize(lambda: examples)
        optimizer = Adam(0.003, use_averages=True)
        for _ in range(30):
            fresh.update(examples, sgd=optimizer)
        with pytest.raises(ValueError, match=r"not initialized with the labels \['who'\]"):
            fresh.update([example(["who", "what"])])
    last = fresh(text)
    assert [span.label_ for span in last.spans["roles"]] == ["why", "what"]
    states = last._.trf_data.tensors[0]
    with fresh.use_params(optimizer.averages):
        assert not numpy.array_equal(fresh(text)._.trf_data.tensors[0], states)
    assert numpy.array_equal(fresh(text)._.trf_data.tensors[0], states)


def test_the_segmenter_trains_the_encoder_but_not_its_frozen_part(tiny, corpus):
    transformer = tiny.get_pipe("transformer").model.shims[0].module.transformer
    before = {name: weights.clone() for name, weights in transformer.named_parameters()}
    examples = list(gold_sentence_corpus(corpus)(tiny))[:1]
    tiny.update(examples, sgd=False, exclude=["rrl_categorizer"])
    tiny.get_pipe("transformer").finish_update(Adam(0.01))
    for name, weights in transformer.named_parameters():
        if name.endswith("weight"):
            assert weights.equal(before[name]) == name.startswith("embeddings")


def test_the_categorizers_segment_scores_are_posteriors(tiny, judgment):
    with tiny.select_pipes(disable=["rrl_segmenter"]):
        doc = tiny(judgment)
    categorizer = tiny.get_pipe("rrl_categorizer")
    ((scores,),) = categorizer.model.predict([doc])
    first = doc.spans["sc"][0]
    size = sum(span.end <= first.end for span in doc.spans["roles"])
    column = scores.softmax(1)[:, categorizer.labels.index(first.label_)]
    expected = float(column[:size].prod() * (1 - column[size]))
    assert doc.spans["sc"].attrs["scores"][0] == pytest.approx(expected, rel=1e-3)
