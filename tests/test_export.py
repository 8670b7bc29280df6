import csv
import json
import random
import re
from html.parser import HTMLParser
from xml.etree import ElementTree

import pytest
import spacy
from markdown_it import MarkdownIt
from spacy.tokens import DocBin

import spacy_rrl
from spacy_rrl.errors import InputError, RRLError
from spacy_rrl.export.records import text_of
from spacy_rrl.roles import ROLES, find_roles
from spacy_rrl.training.build import read_build

HOSTILE = [
    '=HYPERLINK("http://example.invalid") was typed in the deed;=1+1 too.',
    "</p><script>alert(1)</script> <img src=x onerror=alert(1)> was held &amp; allowed.",
    "# [The order](http://example.invalid) is *set* `aside` | ![so](x.png) ordered.",
    "1. @SUM(A1) was argued by \\counsel_for_ the state.",
]


@pytest.fixture
def hostile(record):
    entries, text = [], ""
    for sentence, role in zip(HOSTILE, ["FAC", "RATIO", "RPC", "ISSUE"], strict=True):
        limits = {"start": len(text), "end": len(text) + len(sentence)}
        entries.append({**limits, "role": role, "score": 0.5, "page": 1, "paragraph": None})
        text += sentence + " "
    aside = [{"kind": "footer", "text": HOSTILE[1], "page": 1, "at": 0}]
    own = {"text": text, "sentences": entries, "segments": entries, "set_aside": aside}
    return record | own | {"id": "-<b>1</b>", "page_starts": [0]}


class Parsed(HTMLParser):
    def __init__(self, html):
        super().__init__()
        self.tags, self.text = [], ""
        self.feed(html)

    def handle_starttag(self, tag, attributes):
        self.tags.append((tag, dict(attributes)))

    def handle_data(self, data):
        self.text += data


def test_each_sentence_can_be_cited(record):
    cited = {text_of(record, s)[:16]: (s["paragraph"], s["page"]) for s in record["sentences"]}
    assert cited["IN THE HIGH COUR"] == (None, 1)
    assert cited["The appellant ke"] == ("1", 1)
    assert cited["6. In Dasappa v."] == ("6", 2)
    assert cited["The fine, if pai"] == ("8", 3)
    starts = {(s["start"], s["paragraph"], s["page"]) for s in record["sentences"]}
    assert all((s["start"], s["paragraph"], s["page"]) in starts for s in record["segments"])


@pytest.mark.parametrize(
    ("names", "codes"),
    [
        ("Facts", {"FAC"}),
        (["fac", "RULING"], {"FAC", "RPC"}),
        ("arguments, issue", {"ARG_PETITIONER", "ARG_RESPONDENT", "ISSUE"}),
        ("Lower-Court,pre not relied", {"RLC", "PRE_NOT_RELIED"}),
        ("Ruling by the present court", {"RPC"}),
        ("analysis", {"ANALYSIS"}),
    ],
)
def test_roles_by_code_or_plain_name(names, codes):
    assert find_roles(names, list(ROLES)) == codes


def test_a_plain_name_needs_only_one_of_its_roles():
    assert find_roles("precedents", ["FAC", "PRE_RELIED"]) == {"PRE_RELIED"}


@pytest.mark.parametrize("name", ["a.jsonl", "a.csv", "a.html", "a.md", "a.spacy"])
def test_a_gold_doc_is_given_no_scores(tasks, tmp_path, name):
    (tmp_path / "tasks.json").write_text(json.dumps(tasks[:1]))
    (doc,) = read_build(tmp_path / "tasks.json")
    entries = [*spacy_rrl.only(doc, None)["sentences"], *spacy_rrl.passages(doc)]
    assert {entry["score"] for entry in entries} == {None}
    spacy_rrl.write([doc], tmp_path / name)
    assert (tmp_path / name).stat().st_size > 200


def test_an_unknown_role_lists_the_pipelines_own(record):
    with pytest.raises(RRLError, match=r"'verdict'.*ARG_PETITIONER.*facts"):
        spacy_rrl.only(record, "facts,verdict")
    with pytest.raises(RRLError, match=r"The roles are Finding, Rule\.$"):
        find_roles("facts", ["Finding", "Rule"])


@pytest.mark.parametrize("size", [1, *random.Random(0).sample(range(20, 900), 12)])
def test_passages_cover_the_text_within_their_size(record, size):
    found = spacy_rrl.passages(record, size)
    assert "".join("".join(p["text"] for p in found).split()) == "".join(record["text"].split())
    assert len({passage["id"] for passage in found}) == len(found)
    for passage in found:
        assert passage["text"] == text_of(record, passage) and len(passage["text"]) <= size
        own = [
            sentence
            for sentence in record["sentences"]
            if sentence["start"] < passage["end"] and passage["start"] < sentence["end"]
        ]
        assert {sentence["role"] for sentence in own} == {passage["role"]}
        if passage["whole_sentences"]:
            assert (own[0]["start"], own[-1]["end"]) == (passage["start"], passage["end"])
        else:
            assert len(own) == 1 and len(text_of(record, own[0])) > size


def test_passage_ids_do_not_depend_on_the_filter_but_do_on_the_judgment(record):
    everything = spacy_rrl.passages(record)
    facts = spacy_rrl.passages(record, roles="facts")
    assert facts and facts == [passage for passage in everything if passage["role"] == "FAC"]
    assert spacy_rrl.passages(record | {"id": "other"})[0]["id"] != everything[0]["id"]


@pytest.mark.parametrize("words", [5, 60, 150, 2000])
def test_a_brief_quotes_and_cites_within_its_length(record, words):
    brief = spacy_rrl.brief(record, words)
    assert re.findall("## (.*)", brief) == ["Facts", "Issues", "Arguments", "Analysis", "Decision"]
    quoted = re.findall(r"(?m)^- (?:\*\w+:\* )?(.*) \(para \d, p\. \d\)$", brief)
    assert len(quoted) == brief.count("\n- ")
    assert all(sentence in record["text"] for sentence in quoted)
    assert sum(len(sentence.split()) for sentence in quoted) <= words
    decision = brief.partition("## Decision")[2]
    assert bool(re.search("appeal is allowed|appellant is acquitted", decision)) == (words > 5)
    assert ("*None" in brief) == (words < 150)


def test_text_stays_text_in_a_brief(hostile):
    shown = Parsed(MarkdownIt().render(spacy_rrl.brief(hostile)))
    assert {tag for tag, _ in shown.tags} == {"h1", "h2", "ul", "li", "p", "em"}
    assert all(text in shown.text for text in [*HOSTILE, hostile["id"]])


def test_text_stays_text_in_the_view_and_nothing_is_fetched(hostile):
    view = spacy_rrl.view(hostile)
    shown = Parsed(view.html)
    assert all(text in shown.text for text in [*HOSTILE, hostile["id"]])
    assert [tag for tag, _ in shown.tags].count("script") == 1
    assert not any({"src", "href", "onerror"} & set(found) for _, found in shown.tags)
    assert shown.text.count("? doubtful") == len(HOSTILE)
    ((_, frame),) = Parsed(view._repr_html_()).tags
    assert frame["srcdoc"] == view.html


def test_the_view_maps_each_segment(record):
    tags = Parsed(spacy_rrl.view(record).html).tags
    marks, sections = (
        [found["data-role"] for tag, found in tags if tag == name and "data-role" in found]
        for name in ("button", "section")
    )
    assert marks == sections and len(marks) == len(record["segments"])
    assert set(marks) == {found["value"] for tag, found in tags if tag == "input"}


@pytest.mark.parametrize("delimiter", ",;")
def test_no_cell_is_a_formula(hostile, tmp_path, delimiter):
    spacy_rrl.write(hostile, tmp_path / "a.csv")
    with (tmp_path / "a.csv").open(encoding="utf-8-sig", newline="") as file:
        rows = list(csv.reader(file, delimiter=delimiter))
    assert len(rows) == 1 + len(HOSTILE)
    assert not any(cell.lstrip().startswith(tuple("=+-@")) for row in rows for cell in row)
    if delimiter == ",":
        assert [row[-1].replace("'", "") for row in rows[1:]] == HOSTILE


@pytest.mark.parametrize("roles", [None, "facts,ruling"])
def test_a_doc_bin_gives_the_record_back(record, tmp_path, roles):
    spacy_rrl.write([record], tmp_path / "a.spacy", roles=roles)
    (doc,) = DocBin().from_disk(tmp_path / "a.spacy").get_docs(spacy.blank("en").vocab)
    again, expected = spacy_rrl.only(doc, None), spacy_rrl.only(record, roles)
    for key in ("id", "text", "sentences", "segments"):
        assert again[key] == expected[key]


@pytest.mark.parametrize("name", ["a.spacy", "a.csv", "a.html", "a.md", "a.jsonl"])
def test_a_source_whose_name_is_not_unicode(record, tmp_path, name):
    spacy_rrl.write(record | {"id": "caf\udce9", "source": "caf\udce9"}, tmp_path / name)
    assert (tmp_path / name).stat().st_size > 500


def test_opennyais_format(record, tmp_path):
    spacy_rrl.write([record], tmp_path / "a.json", "opennyai")
    (task,) = json.loads((tmp_path / "a.json").read_text())
    assert (task["id"], task["data"]) == ("judgment.pdf", {"text": record["text"]})
    for marked, sentence in zip(task["annotations"], record["sentences"], strict=True):
        assert list(marked) == ["id", "start", "end", "text", "labels"]
        assert (marked["text"], marked["labels"]) == (text_of(record, marked), [sentence["role"]])


def test_label_studios_predictions_come_back_as_a_corpus(record, tmp_path, root):
    path = tmp_path / "a.json"
    spacy_rrl.write([record], path, "label-studio")
    with pytest.raises(InputError, match="submit each"):
        read_build(path)
    (task,) = json.loads(path.read_text())
    (prediction,) = task["predictions"]
    labels = ElementTree.parse(root / "assets/label_studio.xml").find("Labels")
    assert [label.get("value") for label in labels] == list(ROLES)
    assert prediction["result"][0]["from_name"] == labels.get("name")
    prediction["result"].append({"type": "choices", "value": {"choices": ["Checked"]}})
    task["annotations"] = [{"was_cancelled": True, "result": []}, prediction]
    path.write_text(json.dumps([task]))
    (doc,) = read_build(path)
    assert [span.label_ for span in doc.spans["roles"]] == [s["role"] for s in record["sentences"]]


def test_records_can_be_loaded_and_labelled_again(record, tmp_path, shipped):
    spacy_rrl.write([record], tmp_path / "a.jsonl")
    assert list(spacy_rrl.load(tmp_path / "a.jsonl")) == [record]
    (again,) = spacy_rrl.label(tmp_path / "a.jsonl", shipped)
    assert again | {"source": record["source"]} == record


def test_records_of_release_0_1_open_whole(tmp_path):
    entry = {"start": 1, "end": 23, "role": "RPC", "score": 0.98, "page": 2}
    old = {"schema": 1, "source": "a.txt", "status": "ok", "text": "\fThe appeal is allowed."}
    (tmp_path / "a.jsonl").write_text(json.dumps(old | {"sentences": [entry], "segments": [entry]}))
    (record,) = spacy_rrl.load(tmp_path / "a.jsonl")
    assert old.items() <= record.items() and entry.items() <= record["sentences"][0].items()
    assert "- The appeal is allowed. (p. 2)" in spacy_rrl.brief(record)


def test_an_output_is_whole_or_untouched_and_never_an_input(record, tmp_path):
    def interrupted():
        yield record
        raise KeyboardInterrupt

    path = tmp_path / "a.html"
    path.write_text("before")
    with pytest.raises(KeyboardInterrupt):
        spacy_rrl.write(interrupted(), path)
    with pytest.raises(InputError, match="also an input"):
        spacy_rrl.write([record | {"source": str(path)}], path)
    assert [file.read_text() for file in tmp_path.iterdir()] == ["before"]
