import random

import numpy
import pytest

from spacy_rrl.cues import CUES, FADING, LONGEST_QUOTATION, cues_of
from spacy_rrl.training.lessons import Sentence
from spacy_rrl.training.noise import with_curly_quotes

STARTS_INSIDE, ENDS_INSIDE, OWN, OUT_OF_SEQUENCE, PETITIONER, RESPONDENT = range(len(CUES))


def marked(sentences, cue):
    return numpy.flatnonzero(cues_of(sentences)[:, cue]).tolist()


def paragraphs(*numbers):
    return [f"{number}. It is so." for number in numbers]


@pytest.mark.parametrize("opening", ['It held: "The', 'It held:-"The', '"The', "It held: “The"])
def test_a_quotation_outlasts_one_inside_it(opening):
    sentences = ["No.", f"{opening} law is old.", 'A "firm" is none.', 'So it ends."', "We agree."]
    assert marked(sentences, STARTS_INSIDE) == [2, 3]
    assert marked(sentences, ENDS_INSIDE) == [1, 2]


@pytest.mark.parametrize(
    "sentences",
    [
        ['He said "never.', "It rained.", 'A "firm" is none.'],
        ['A rod of 5" was found.', 'And one of 6".'],
        ['He said "never.', *["It rained."] * LONGEST_QUOTATION, 'A rod of 5" was found.'],
    ],
)
def test_a_stray_mark_quotes_nothing(sentences):
    assert not cues_of(sentences).any()


def test_a_quoted_judgments_numbers_are_out_of_sequence():
    sentences = [*paragraphs(1, 2, 3, 5, 40), "It goes on.", *paragraphs(41, 6, 1, 2, 7, 8)]
    assert marked(sentences, OWN) == [0, 1, 2, 3, 7, 10, 11]
    assert marked(sentences, OUT_OF_SEQUENCE) == [4, 5, 6, 8, 9]


def test_each_opinion_may_number_anew():
    assert marked(paragraphs(*range(1, 9), *range(1, 6)), OWN) == [*range(13)]


def test_a_short_list_is_no_sequence():
    assert not cues_of([*paragraphs(1, 2, 3), "2.5 acres were sold."]).any()


def test_the_last_speaker_fades_until_the_next():
    sentences = [
        "A notice was sent by the respondent.",
        "Counsel for the Appellant urged two points.",
        "The first is delay.",
        "Per contra, it is submitted that there was none.",
    ]
    cues = cues_of(sentences)
    assert cues[:, PETITIONER].tolist() == pytest.approx([0, 1, FADING, 0])
    assert cues[:, RESPONDENT].tolist() == [0, 0, 0, 1]


@pytest.mark.parametrize("seed", range(30))
def test_any_text_has_cues_that_agree_with_each_other(seed):
    rng = random.Random(seed)
    words = ['"The', 'end."', "law", "counsel", "for the state", *(f"{n}." for n in range(9))]
    sentences = [" ".join(rng.choices(words, k=rng.randint(1, 4))) for _ in range(seed * 3)]
    cues = cues_of(sentences)
    assert cues.shape == (len(sentences), len(CUES)) and ((cues >= 0) & (cues <= 1)).all()
    assert (cues[1:, STARTS_INSIDE] == cues[:-1, ENDS_INSIDE]).all()
    assert not (cues[:, OWN] * cues[:, OUT_OF_SEQUENCE]).any()
    curly = with_curly_quotes([Sentence(sentence, ()) for sentence in sentences])
    assert (cues_of([sentence.text for sentence in curly]) == cues).all()
