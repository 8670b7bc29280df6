import pytest
import spacy
from spacy.tokens import Doc, Span
from spacy.training import Example

from spacy_rrl.pipeline.scorer import score_roles, score_sentences

VOCAB = spacy.blank("en").vocab


def labelled(*sentences):
    """A Doc from (words, role) pairs."""
    words = [word for sentence, _ in sentences for word in sentence]
    starts = [index == 0 for sentence, _ in sentences for index in range(len(sentence))]
    doc = Doc(VOCAB, words=words, spaces=[word != "\n" for word in words], sent_starts=starts)
    doc.spans["roles"] = [
        Span(doc, sentence.start, sentence.end, role)
        for sentence, (_, role) in zip(doc.sents, sentences, strict=True)
        if role
    ]
    return doc


def example(*, predicted, gold):
    return Example(*(labelled(*(("x", role) for role in roles)) for roles in (predicted, gold)))


def test_scores_worked_out_by_hand():
    scores = score_roles([example(predicted="AAACCB", gold="AAABBC")])
    assert scores["cats_f_per_type"]["A"]["f"] == 1
    assert scores["cats_score"] == scores["cats_micro_f"] == 0.5
    assert scores["cats_macro_f"] == pytest.approx(1 / 3)
    assert scores["spans_sc_f"] == scores["spans_sc_macro_f"] == pytest.approx(1 / 3)
    assert scores["spans_sc_segmentation_f"] == 1


def test_calibration_error_worked_out_by_hand():
    pair = example(predicted="AAAAB", gold=["A", "B", "A", "B", None])
    assert score_roles([pair])["cats_calibration_error"] is None
    pair.predicted.spans["roles"].attrs["scores"] = [1.0, 0.9, 0.55, 0.55, 0.0]
    assert score_roles([pair])["cats_calibration_error"] == pytest.approx((0.9 + 0.1) / 4)


def test_documents_are_pooled():
    examples = [example(predicted="AAB", gold="AAA"), example(predicted="B", gold="B")]
    scores = score_roles(examples)
    assert scores["cats_score"] == pytest.approx((3 * 0.8 + 2 / 3) / 4)
    assert scores["cats_micro_f"] == 0.75
    assert (scores["spans_sc_p"], scores["spans_sc_r"]) == pytest.approx((1 / 3, 1 / 2))


def test_a_gold_sentence_gets_the_role_that_covers_most_of_it():
    gold = labelled(("abcde", "A"), ("fg", "B"))
    predicted = labelled(("a", "C"), ("bcd", "A"), ("efg", "B"))
    assert score_roles([Example(predicted, gold)])["cats_score"] == 1
    assert score_sentences([Example(predicted, gold)])["sents_f"] == 0


def test_white_space_is_ignored():
    pair = Example(labelled(("ab\n", "A"), ("cd", "B")), labelled(("ab", "A"), ("\ncd", "B")))
    assert score_sentences([pair])["sents_f"] == score_roles([pair])["spans_sc_f"] == 1


def test_sentences_with_no_gold_role_are_not_scored():
    scores = score_roles([example(predicted="ABA", gold=["A", None, "A"])])
    assert scores["cats_score"] == scores["cats_macro_f"] == 1
