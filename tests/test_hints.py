"""A language model's roles, leaning on a teacher's scores."""

import hashlib
import json

import pytest
import torch
from torch.testing import assert_close

from spacy_rrl.errors import InputError
from spacy_rrl.roles import ROLES
from spacy_rrl.segments import Segment
from spacy_rrl.semicrf import Posterior, additive_scores
from spacy_rrl.training.hints import read_hints
from spacy_rrl.training.lessons import from_line

LABELS = ("FAC", "RPC")


def line(segments, sha256="ab"):
    return json.dumps({"sha256": sha256, "segments": segments}) + "\n"


@pytest.mark.parametrize("seed", range(5))
def test_a_hint_multiplies_its_roles_odds(seed):
    torch.manual_seed(seed)
    shapes = {"sentence": 7, "start": 7, "end": 7, "length": 3, "transitions": 3}
    scores = additive_scores(**{key: torch.randn(n, 3).double() for key, n in shapes.items()})
    hinted = [2 if index == seed else None for index in range(7)]
    before, after = (
        Posterior(one).sentences[seed, 2].logit()
        for one in (scores, scores.restricted(hinted, 1.5))
    )
    assert_close(after, before + 1.5)


def test_hints_change_only_the_sentences_of_their_judgment(command, tiny_path, tasks, tmp_path):
    (tmp_path / "cases").mkdir()
    for number, task in enumerate(tasks[:2]):
        (tmp_path / f"cases/{number}.txt").write_text(task["data"]["text"])
    record = json.loads(command("label", "cases/0.txt", "-m", tiny_path, "-f", "jsonl")[1])
    last = record["sentences"][-1]
    assert last["role"] != "FAC"
    sha256 = hashlib.sha256(record["text"].encode()).hexdigest()
    (tmp_path / "hints.jsonl").write_text(line([[last["start"], last["end"], "FAC"]], sha256))

    teach = ("project", "teach", "cases", "--teacher", tiny_path)
    assert command(*teach, "plain.jsonl")[0] == 0
    status, _, told = command(*teach, "lean.jsonl", "--hints", "hints.jsonl", "--hint-weight", 99)
    assert status == 0 and "2 judgments, 1 of them with hints" in told
    plain, leaning = (
        set((tmp_path / name).read_bytes().splitlines()) for name in ("plain.jsonl", "lean.jsonl")
    )
    (lesson,) = map(from_line, leaning - plain)
    assert set(lesson[-1].roles) == {"FAC"} and lesson[0].role == "PREAMBLE"

    status, _, told = command(*teach, "hints.jsonl", "--hints", "hints.jsonl")
    assert status != 0 and "also an input" in told

    (tmp_path / "hints.jsonl").write_text(line([[0, 5, "FAC"]]))
    status, _, told = command(*teach, "lean.jsonl", "--hints", "hints.jsonl")
    assert status != 0 and "none of these 2" in told


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_file_as_people_save_it_is_read(tmp_path, encoding):
    text = line([[9, 12, "RPC"], [0, 9, "FAC"]], "AB") + "\n" + line([], "cd") * 2
    (tmp_path / "hints.jsonl").write_text(text, encoding, newline="\r\n")
    expected = {"ab": [Segment(0, 9, "FAC"), Segment(9, 12, "RPC")], "cd": []}
    assert read_hints(tmp_path / "hints.jsonl", LABELS) == expected


@pytest.mark.parametrize(
    ("second", "named"),
    [
        ("FAC", "is not like"),
        ('{"segments": []}', "is not like"),
        (line([], "a.pdf"), "is not like"),
        (line([[0, "FAC"]], "cd"), "is not like"),
        (line([[0, 5, "Facts"]], "cd"), "Facts"),
        (line([[0, 5, "FAC"], [4, 9, "RPC"]], "cd"), "overlap"),
        (line([[5, 0, "FAC"]], "cd"), "end before"),
        (line([[0, 5, "RPC"]]), "earlier line"),
    ],
)
def test_a_bad_line_is_named(tmp_path, second, named):
    (tmp_path / "hints.jsonl").write_text(line([[0, 5, "FAC"]]) + second)
    with pytest.raises(InputError, match=f"Line 2 .*{named}"):
        read_hints(tmp_path / "hints.jsonl", LABELS)


def test_the_published_hints_use_every_role(root):
    hints = read_hints(root / "assets/hints.jsonl", tuple(ROLES))
    assert {passage.label for passages in hints.values() for passage in passages} == set(ROLES)
