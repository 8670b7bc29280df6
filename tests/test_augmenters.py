import json
from collections import Counter

import pytest
import spacy
import torch
from spacy.training import Example
from transformers import AutoTokenizer, MarianConfig, MarianMTModel

from spacy_rrl.cache import cached_map
from spacy_rrl.errors import InputError
from spacy_rrl.layers.sentences import sentence_offsets, sentence_texts
from spacy_rrl.pipeline.annotations import annotated_doc, sentence_roles
from spacy_rrl.segments import Segment, longest_runs
from spacy_rrl.training import translation
from spacy_rrl.training.augmenters import (
    back_translation,
    combined,
    sentence_swapping,
    word_deletion,
)
from spacy_rrl.training.corpus import gold_sentence_corpus
from spacy_rrl.training.translation import BackTranslator

NLP = spacy.blank("en")
ANSWER = "The appeal is allowed with costs to the petitioner."


def roles(doc):
    return sentence_roles(doc, spans_key="sc", sentences_key="roles")


def texts(corpus, augmenter):
    return [example.text for example in gold_sentence_corpus(corpus, augmenter)(NLP)]


def rewritten(corpus, augmenter):
    """Each document's sentences before and after, once its labels and limits are checked."""
    both = (gold_sentence_corpus(corpus, one)(NLP) for one in (None, augmenter))
    for old, new in zip(*both, strict=True):
        doc = new.reference
        assert roles(doc) == roles(old.reference)
        assert [span.label_ for span in doc.spans["sc"]] == [
            span.label_ for span in old.reference.spans["sc"]
        ]
        limits = [(span.start_char, span.end_char) for span in doc.spans["roles"]]
        assert limits == sentence_offsets(doc) == sentence_offsets(new.predicted)
        assert new.predicted.text == doc.text and not new.predicted.spans
        yield sentence_texts(old.reference), sentence_texts(doc), roles(doc)


@pytest.fixture(scope="module")
def translator(bpe_encoder, tmp_path_factory):
    """A tiny model of opus-mt's class, which has learned to answer ANSWER to anything."""
    folder, tokenizer = (
        tmp_path_factory.mktemp("marian"),
        AutoTokenizer.from_pretrained(bpe_encoder),
    )
    sizes = {"layers": 1, "ffn_dim": 32, "attention_heads": 2}
    config = MarianConfig(
        vocab_size=len(tokenizer),
        d_model=32,
        pad_token_id=tokenizer.pad_token_id,
        decoder_start_token_id=tokenizer.pad_token_id,
        eos_token_id=tokenizer.sep_token_id,
        forced_eos_token_id=tokenizer.sep_token_id,
        **{f"{side}_{key}": size for side in ("encoder", "decoder") for key, size in sizes.items()},
    )
    torch.manual_seed(0)
    model = MarianMTModel(config)
    optimizer, labels = torch.optim.Adam(model.parameters(), 0.01), tokenizer(ANSWER)["input_ids"]
    for _ in range(80):
        noise = torch.randint(5, len(tokenizer), [4, 20])
        model(noise, labels=torch.tensor([labels] * 4)).loss.backward()
        optimizer.step()
        optimizer.zero_grad()
    model.save_pretrained(folder)
    tokenizer.save_pretrained(folder)
    return str(folder)


@pytest.fixture
def stand_in(monkeypatch):
    """Translates by adding the last letter of the model's name and the prompt."""

    def translate(leg, batch):
        return [f"{text}{leg.name[-1]}{leg.prompt}".encode() for text in batch]

    monkeypatch.setattr(translation._Leg, "__call__", translate)


@pytest.mark.parametrize("seed", range(3))
def test_deletion_takes_at_most_its_share_of_each_sentence(corpus, seed):
    shares = []
    for before, after, _ in rewritten(corpus, word_deletion(0.2, seed)):
        for old, new in zip(before, after, strict=True):
            words = iter(old.split())
            assert all(word in words for word in new.split())
            shares.append(1 - len(new.split()) / len(old.split()))
    assert max(shares) == pytest.approx(0.2) and min(shares) == 0


@pytest.mark.parametrize("seed", range(3))
def test_swapping_keeps_each_sentence_in_its_passage(corpus, seed):
    for before, after, labels in rewritten(corpus, sentence_swapping(seed=seed)):
        assert before != after
        for start, end, _ in longest_runs(labels):
            assert Counter(before[start:end]) == Counter(after[start:end])


def test_translation_goes_through_each_leg_in_turn(corpus, stand_in):
    for before, after, _ in rewritten(corpus, back_translation(None)):
        assert after == [f"{sentence}esn" for sentence in before]
    sentence = "The appeal is allowed with costs, and the order is set aside."
    assert BackTranslator(None, ("m",), "({source}>{target})")([sentence, "No."]) == [
        f"{sentence}m(English>German)m(German>Spanish)m(Spanish>English)",
        "No.",
    ]


@pytest.mark.parametrize("make", [word_deletion, sentence_swapping])
def test_a_seed_fixes_the_result_and_each_epoch_differs(corpus, make):
    augmenter = make(seed=1)
    first = texts(corpus, augmenter)
    assert first == texts(corpus, make(seed=1)) != texts(corpus, make(seed=2))
    assert first != texts(corpus, augmenter)


def test_the_papers_protocol_adds_one_copy_for_each(corpus):
    def mixed(use, **settings):
        parts = {"deletion": word_deletion(), "swapping": sentence_swapping()}
        return texts(corpus, combined(parts, use, **settings))

    originals, copies = texts(corpus, None), mixed(["deletion", "swapping"])
    assert mixed([]) == copies[::3] == originals
    assert copies[1::3] == texts(corpus, word_deletion())
    assert copies[2::3] == texts(corpus, sentence_swapping())
    in_place = mixed(["deletion", "swapping"], copies=False)
    assert len(in_place) == len(originals) and not set(in_place) & set(copies)
    with pytest.raises(ValueError, match=r"`use`.*swapping"):
        mixed(["swap"])


def test_other_keys_raw_text_and_sentences_with_no_role():
    text = "One fact.Two facts.\nNo role here. Allowed."
    labelled = [Segment(0, 9, "FAC"), Segment(9, 19, "FAC"), Segment(34, 42, "RPC")]
    doc = annotated_doc(NLP, text, labelled)
    doc.spans["mine"] = doc.spans.pop("roles")
    augmenter = sentence_swapping(spans_key="parts", sentences_key="mine")
    (new,) = augmenter(NLP, Example(NLP.make_doc(text), doc))
    assert new.text == "Two facts. One fact.\nNo role here. Allowed."
    assert not new.predicted.has_annotation("SENT_START")
    assert {key: [span.text for span in spans] for key, spans in new.reference.spans.items()} == {
        "parts": ["Two facts. One fact.", "Allowed."],
        "mine": ["Two facts.", "One fact.", "Allowed."],
    }


def test_cached_work_resumes_after_a_crash(tmp_path):
    computed, words = [], ["ccc", "a", "bb", "a", "dddd"]

    def compute(batch):
        computed.append(batch)
        if len(computed) == 2:
            raise KeyboardInterrupt
        return [word.upper().encode() for word in batch]

    settings = {"cache": tmp_path / "new/cache.sqlite", "name": "upper", "batch_size": 2}
    with pytest.raises(KeyboardInterrupt):
        cached_map(compute, words, **settings)
    assert cached_map(compute, words, **settings) == [word.upper().encode() for word in words]
    assert computed == [["a", "bb"], ["ccc", "dddd"], ["ccc", "dddd"]]


def test_another_file_is_never_overwritten_as_a_cache(tmp_path, judgment):
    (tmp_path / "a.txt").write_text(judgment)
    with pytest.raises(InputError, match="as a cache"):
        cached_map(list, ["a"], cache=tmp_path / "a.txt", name="", batch_size=1)
    assert (tmp_path / "a.txt").read_text() == judgment


def test_the_command_fills_the_augmenters_cache(command, corpus, translator, monkeypatch, tmp_path):
    status, _, _ = command("translate", corpus, "--model", translator, "-o", "pairs.jsonl")
    pairs = [json.loads(line) for line in (tmp_path / "pairs.jsonl").read_bytes().splitlines()]
    changed = {pair["translated"] for pair in pairs if pair["original"] != pair["translated"]}
    assert status == 0 and changed == {ANSWER}
    monkeypatch.setattr(translation._Leg, "__call__", None)
    augmenter = back_translation("training/translations.sqlite", [translator])
    after = [sentence for _, new, _ in rewritten(corpus, augmenter) for sentence in new]
    assert after == [pair["translated"] for pair in pairs]


def test_a_sentence_too_long_to_translate_is_kept(translator):
    sentence = "the appeal is allowed and " * 400 + "so ordered."
    assert BackTranslator(None, (translator,))([sentence]) == [sentence]


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        (["--model", "./none"], "Cannot load the translation model './none'"),
        (["--model", "a", "--model", "b"], "one for each leg"),
        (["-o", "a.csv"], ".jsonl"),
    ],
)
def test_the_command_names_what_is_wrong(command, corpus, options, cause):
    status, _, errors = command("translate", corpus, *options)
    assert status == 1 and cause in errors
