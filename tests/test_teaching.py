"""Lessons, their noise, and a small student of a tiny teacher."""

import json
import random
import shutil
from collections import Counter
from itertools import islice

import pytest
import spacy
import torch
from checks import assert_whole
from spacy.cli.train import train
from spacy.training.initialize import init_nlp
from torch.testing import assert_close

from spacy_rrl.errors import RRLError
from spacy_rrl.layers.sentences import sentence_texts
from spacy_rrl.pipeline.loading import head_scores
from spacy_rrl.semicrf import SpanScores
from spacy_rrl.training import noise
from spacy_rrl.training.build import read_build
from spacy_rrl.training.corpus import gold_sentence_corpus, write_corpus
from spacy_rrl.training.lessons import Sentence, doc_of, example_of, from_line, lesson_of, to_line
from spacy_rrl.training.stream import lesson_stream
from spacy_rrl.training.teaching import Ensemble, Teacher, chosen

ALL_NOISE = dict.fromkeys(["own_sentences", "curly_quotes", "furniture", "no_preamble", "long"], 1)


@pytest.fixture(scope="module")
def lessons(corpus):
    return [lesson_of(example) for example in gold_sentence_corpus(corpus)(spacy.blank("en"))]


def roles(lesson):
    return [sentence.role for sentence in lesson]


def test_a_lesson_survives_a_file_and_an_example():
    lesson = [Sentence("“Né” à 1.", ("A", "B", "B")), Sentence("Two\u2028words", ("A", "A", None))]
    assert [from_line(line) for line in to_line(lesson).splitlines()] == [lesson]
    example = example_of(lesson)
    assert sentence_texts(example.predicted) == ["“Né” à 1.", "Two words"]
    assert [span.label_ for span in example.reference.spans["roles"]] == ["B", "A"]


def test_a_lesson_is_scored_as_its_judgment_is(tiny, judgment):
    doc = tiny(judgment)
    assert_close(head_scores(tiny, doc_of(sentence_texts(doc))), head_scores(tiny, doc))


@pytest.mark.parametrize("name", ["rrl_categorizer", "rrl_segmenter"])
@pytest.mark.parametrize("last", ["RPC", None])
def test_the_loss_of_several_draws_is_their_mean(tiny, name, last):
    texts, pipe = ["He was hurt.", "He sued.", "We allow it."], tiny.get_pipe(name)
    draws = [("FAC", "FAC", "RPC"), ("FAC", "RLC", last), ("RLC", "RLC", "RLC")]
    outputs = pipe.model.predict([tiny(doc_of(texts))])

    def loss(*draws):
        lesson = [Sentence(text, tuple(given)) for text, *given in zip(texts, *draws, strict=True)]
        value, (gradients,) = pipe.get_loss([example_of(lesson)], outputs)
        return torch.cat([torch.tensor([value]), *(part.flatten() for part in gradients)]).float()

    assert_close(loss(*draws), torch.stack([loss(draw) for draw in draws]).mean(0))


def test_quotes_curl_the_right_way():
    (sentence,) = noise.with_curly_quotes([Sentence('"It\'s so", he said ("twice").', ("A",))])
    assert sentence.text == "“It\u2019s so”, he said (“twice”)."


@pytest.mark.parametrize("seed", range(5))
def test_furniture_cuts_no_passage_and_loses_no_word(lessons, seed):
    lesson = [sentence for lesson in lessons for sentence in lesson]
    edited = noise.with_furniture(lesson, random.Random(seed))
    before, after = (example_of(one).reference for one in (lesson, edited))
    words = iter(after.text.split())
    assert len(after) > len(before) and all(word in words for word in before.text.split())
    changes = [
        [role for role, last in zip(roles(one), [None, *roles(one)], strict=False) if role != last]
        for one in (lesson, edited)
    ]
    assert changes[0] == changes[1]


@pytest.mark.parametrize("join", [noise.as_one_opinion, noise.as_separate_opinions])
def test_a_long_judgment_has_one_preamble_and_every_body(lessons, join):
    joined = roles(join(lessons, random.Random(0)))
    opening = roles(lessons[0]).count("PREAMBLE")
    assert set(joined[:opening]) == {"PREAMBLE"} and "PREAMBLE" not in joined[opening:]
    assert joined.count("FAC") == sum(roles(lesson).count("FAC") for lesson in lessons)
    has_late_facts = "FAC" in joined[joined.index("RPC") :]
    assert has_late_facts == (join is noise.as_separate_opinions)


def test_a_preamble_alone_is_kept():
    lesson = [Sentence("IN THE COURT", ("PREAMBLE",))]
    assert noise.without_preamble(lesson, random.Random(0)) == lesson


def test_the_stream_is_seeded_mixed_and_ends_on_gold(tiny, corpus, tmp_path):
    (tmp_path / "taught.jsonl").write_bytes(to_line([Sentence("Taught.", ("FAC", "RPC"))]))
    settings = {"steps": 200, "gold_share": 0.25, "gold_finish": 0.2}
    stream = lesson_stream(corpus, taught=tmp_path / "taught.jsonl", **settings)
    first, again = ([example.text for example in islice(stream(tiny), 200)] for _ in range(2))
    assert first == again
    assert 90 < first.count("Taught. ") < 130 and "Taught. " not in first[160:]


def test_all_noise_at_once_gives_whole_examples(tiny, corpus, lessons):
    examples = list(islice(lesson_stream(corpus, 30, noise=ALL_NOISE)(tiny), 30))
    found = {span.label_ for example in examples[:13] for span in example.reference.spans["roles"]}
    assert found == {role for lesson in lessons for role in roles(lesson)}
    for example in examples[13:]:
        (draw,) = example.reference.spans["roles"].attrs["draws"]
        assert len(draw) == len(sentence_texts(example.predicted)) and draw[0] != "PREAMBLE"


@pytest.mark.parametrize(
    ("settings", "named"),
    [
        ({"noise": {"typos": 0.1}}, "typos"),
        ({"gold_share": 20}, "gold_share"),
        ({"taught": "absent.jsonl", "gold_share": 0}, "absent.jsonl"),
        ({"taught": __file__, "gold_share": 0}, "project teach"),
        ({"noise": {"own_sentences": 0.5}}, "rrl_splitter"),
    ],
)
def test_a_bad_stream_names_its_fault(corpus, settings, named):
    with pytest.raises(RRLError, match=named):
        list(islice(lesson_stream(corpus, 100, **settings)(spacy.blank("en")), 20))


def test_a_part_is_inside_any_larger_one():
    texts = [str(number % 40) for number in range(100)]
    assert sorted(chosen(texts, 0)) == sorted(set(texts))
    assert chosen(texts[::-1], 5) == chosen(texts, 20)[:5] == chosen(texts, 0)[:5]


def test_an_ensemble_takes_the_mean_of_cached_calibrated_scores(tiny, tiny_path, tmp_path):
    sentences, cache = ["He was hurt.", "We allow the appeal."], tmp_path / "cache.sqlite"
    warmer = spacy.load(tiny_path)
    warmer.get_pipe("rrl_segmenter").temperature = 3.0
    own = SpanScores(*head_scores(tiny, doc_of(sentences))[1:])
    ensemble = Ensemble([Teacher(tiny, "one"), Teacher(warmer, "other")], cache)
    assert_close(ensemble.scores(sentences).short, own.short * 2 / 3, atol=1e-5, rtol=1e-5)
    tiny.remove_pipe("transformer")
    assert_close(ensemble.scores(sentences).short, own.short * 2 / 3, atol=1e-5, rtol=1e-5)
    tiny.remove_pipe("rrl_segmenter")
    with pytest.raises(RRLError, match="rrl_segmenter"):
        Ensemble([Teacher(tiny, "one")], cache)


def test_a_student_learns_from_a_teacher_alone(
    command, root, tiny_path, tasks, overrides, wordpiece_encoder, tmp_path, judgment
):
    (tmp_path / "cases").mkdir()
    (tmp_path / "cases/empty.txt").write_text("")
    for number, task in enumerate(tasks):
        (tmp_path / f"cases/{number}.txt").write_text(task["data"]["text"])
    status, _, told = command("project", "teach", "cases", "taught.jsonl", "--teacher", tiny_path)
    assert status == 0 and "empty.txt" in told and "12 judgments" in told
    lesson = from_line((tmp_path / "taught.jsonl").read_bytes().splitlines()[0])
    assert Counter(len(sentence.roles) for sentence in lesson) == {32: len(lesson)}

    settings = {key: value for key, value in overrides.items() if "transformer" not in key} | {
        "components.rrl_segmenter.model.sentence_vectors.name": wordpiece_encoder,
        "paths.taught": "taught.jsonl",
        "corpora.train.gold_share": 0.0,
        "corpora.train.gold_finish": 0.0,
        "training.max_steps": 60,
        "training.eval_frequency": 60,
    }
    train(root / "configs/roles_sm.cfg", tmp_path / "student", overrides=settings)
    student = spacy.load(tmp_path / "student/model-best")
    assert student.meta["performance"]["cats_score"] > 0.8
    assert_whole(student(judgment), judgment)


@pytest.fixture
def student_settings(overrides, tiny_path):
    return overrides | {
        "paths.start": str(tiny_path),
        "paths.taught": None,
        "components.transformer.model.transformer_config.num_hidden_layers": 1,
    }


def initialized_student(root, settings):
    return init_nlp(spacy.util.load_config(root / "configs/student.cfg", overrides=settings))


def test_a_warm_start_keeps_the_first_layers_and_the_heads(root, student_settings, tiny, judgment):
    student = initialized_student(root, student_settings)
    encoder = tiny.get_pipe("transformer").model.shims[0].module.transformer.encoder
    del encoder.layer[1:]
    sentences = sentence_texts(tiny(judgment))
    assert_close(head_scores(student, doc_of(sentences)), head_scores(tiny, doc_of(sentences)))


def test_a_warm_start_refuses_other_sizes_and_labels(root, student_settings, tiny, tmp_path):
    narrower = {"components.rrl_segmenter.model.lstm_width": 8}
    with pytest.raises(RRLError, match="lstm"):
        initialized_student(root, student_settings | narrower)
    segmenter = tiny.get_pipe("rrl_segmenter")
    segmenter.set_labels(segmenter.labels[::-1])
    tiny.to_disk(tmp_path)
    with pytest.raises(RRLError, match="labels"):
        initialized_student(root, student_settings | {"paths.start": str(tmp_path)})


def test_calibrating_changes_scores_and_no_role(command, tiny_path, tasks, tmp_path, judgment):
    tasks = json.loads(json.dumps(tasks[:4]))
    for task in tasks:
        for result in task["annotations"][0]["result"][::2]:
            result["value"]["labels"] = ["FAC"]
    (tmp_path / "tasks.json").write_text(json.dumps(tasks))
    write_corpus(read_build(tmp_path / "tasks.json"), tmp_path / "hard.spacy")
    shutil.copytree(tiny_path, tmp_path / "model")
    assert command("project", "calibrate", "model", "hard.spacy")[0] == 0
    before, after = (
        nlp.evaluate(gold_sentence_corpus(tmp_path / "hard.spacy")(nlp))
        for nlp in map(spacy.load, [tiny_path, tmp_path / "model"])
    )
    assert after["cats_calibration_error"] < before["cats_calibration_error"] - 0.1
    assert after["cats_f_per_type"] == before["cats_f_per_type"]


def test_each_kind_of_noise_gets_a_cost(command, tiny_path, corpus):
    status, table, _ = command("project", "robustness", tiny_path, corpus)
    rows = [line.rsplit(maxsplit=3) for line in table.strip().splitlines()[2:]]
    assert status == 0 and len(rows) == 7
    for _, before, after, change in rows:
        assert float(before) > 0.5
        assert float(after) - float(before) == pytest.approx(float(change), abs=0.0016)


@pytest.mark.parametrize("name", ["teacher", "teacher_gpu"])
def test_a_teachers_config_trains(name, root, overrides, bpe_encoder, tmp_path, judgment):
    model = "components.transformer.model"
    smaller = {f"{model}.name": bpe_encoder, f"{model}.frozen": ["embeddings"]}
    if name == "teacher":
        smaller[f"{model}.transformer_config.num_hidden_layers"] = 1
    steps = {"training.max_steps": 30, "training.eval_frequency": 30}
    train(root / f"configs/{name}.cfg", tmp_path, overrides=overrides | smaller | steps)
    nlp = spacy.load(tmp_path / "model-best")
    assert nlp.meta["performance"]["cats_score"] > 0.5
    assert_whole(nlp(judgment), judgment)
