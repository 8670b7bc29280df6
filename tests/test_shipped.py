"""Both shipped pipelines, on invented text."""

import multiprocessing
import textwrap
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor

import pytest
import spacy
import torch
from checks import assert_whole, roles
from spacy.tokens import DocBin

from spacy_rrl.roles import ROLES

AWKWARD_TEXTS = {
    "empty": "",
    "white space": " \n\t\r\n\xa0",
    "one word": "Dismissed",
    "no full stop": "the appeal is allowed and " * 4000,
    "one long word": "a" * 100_000,
    "one long rule": "_" * 100_000,
    "special tokens": "The [SEP] mark is text. [SEP] So is [CLS] or </s>. [PAD]",
    "devanagari": "अपील स्वीकार की जाती है। The appeal is allowed. आदेश",
    "crlf": "\r\nThe appeal fails.\r\n\r\nIt is dismissed.\r\n",
    "no word pieces": "\x00 \u200b. \xad",
}


@pytest.fixture(scope="module", params=["en_rrl_legal", "en_rrl_legal_sm"])
def shipped(request, root):
    (config,) = root.glob(f"pipelines/{request.param}/{request.param}/*/config.cfg")
    return spacy.load(config.parent)


@pytest.fixture(scope="module")
def texts(judgment, tasks):
    return [judgment, "", *(task["data"]["text"] for task in tasks[:4]), " ", judgment * 2, "[SEP]"]


@pytest.fixture(scope="module")
def expected(shipped, texts):
    return [roles(shipped(text)) for text in texts]


def test_the_invented_judgment_is_labelled_sensibly(shipped, judgment):
    doc = shipped(judgment)
    assert_whole(doc, judgment)
    assert set(shipped.get_pipe("rrl_segmenter").labels) == set(ROLES)
    for phrase, role in {
        "HIGH COURT": "PREAMBLE",
        "Three weeks later": "FAC",
        "She further contended": "ARG_PETITIONER",
        "admitted in cross-examination": "ANALYSIS",
        "appeal is allowed": "RPC",
    }.items():
        assert [span.label_ for span in doc.spans["sc"] if phrase in span.text] == [role]


@pytest.mark.parametrize("name", AWKWARD_TEXTS)
def test_awkward_text_gives_whole_spans(shipped, name):
    assert_whole(shipped(AWKWARD_TEXTS[name]), AWKWARD_TEXTS[name])


@pytest.mark.parametrize("line_end", ["\r\n", "\r", " \n", "\n    "])
def test_line_ends_and_indents_change_nothing(shipped, judgment, line_end):
    clean, other = shipped(judgment), shipped(judgment.replace("\n", line_end))
    assert [(span.text.split(), span.label_) for span in other.spans["roles"]] == [
        (span.text.split(), span.label_) for span in clean.spans["roles"]
    ]


@pytest.mark.parametrize("width", [40, 72, 1000])
def test_legal_sentences_are_split_right(shipped, width):
    sentences = [
        "1. The accused was charged under s. 341 of the Code and fined Rs. 500.",
        "He filed Crl. A. No. 12 of 2019 before Mr. Justice K. L. Tekwal.",
        "2. In Orlem Co. Ltd. v. State, (1994) 2 S.C.C. 118, it was held otherwise.",
        "The evidence of P.W. 2 and Dr. Vaidyan does not help him.",
    ]
    paragraphs = [" ".join(sentences[:2]), " ".join(sentences[2:])]
    doc = shipped("\n".join(textwrap.fill(paragraph, width) for paragraph in paragraphs))
    assert [" ".join(span.text.split()) for span in doc.spans["roles"]] == sentences


@pytest.mark.parametrize("batch_size", [1, 3, 1000])
def test_batch_size_changes_nothing(shipped, texts, expected, batch_size):
    assert [roles(doc) for doc in shipped.pipe(texts, batch_size=batch_size)] == expected


@pytest.mark.parametrize("method", multiprocessing.get_all_start_methods()[:2])
def test_processes_change_nothing(shipped, texts, expected, method, monkeypatch):
    monkeypatch.setattr("spacy.language.mp", multiprocessing.get_context(method))
    assert [roles(doc) for doc in shipped.pipe(texts, n_process=2, batch_size=2)] == expected


def threads_after_labelling(nlp):
    torch.set_num_threads(3)
    nlp("The appeal is dismissed.")
    return torch.get_num_threads()


def test_a_child_process_labels_on_one_thread(tiny):
    with ProcessPoolExecutor(1) as pool:
        assert pool.submit(threads_after_labelling, tiny).result() == 1


def test_threads_change_nothing(shipped, texts, expected):
    with ThreadPoolExecutor(4) as pool:
        assert [roles(doc) for doc in pool.map(shipped, texts * 3)] == expected * 3


@pytest.mark.parametrize("store_user_data", [False, True])
def test_a_docbin_keeps_roles_and_scores(shipped, texts, expected, store_user_data):
    docs = list(shipped.pipe(texts))
    stored = DocBin(docs=docs, store_user_data=store_user_data).to_bytes()
    loaded = list(DocBin().from_bytes(stored).get_docs(shipped.vocab))
    assert [roles(doc) for doc in loaded] == expected
    assert [doc.spans["sc"].attrs for doc in loaded] == [doc.spans["sc"].attrs for doc in docs]
    assert [roles(doc) for doc in shipped.pipe(loaded)] == expected
