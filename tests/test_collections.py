"""Shards, and what running a job again does."""

import json
import os
import random
import shutil
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest
from invented import tar

import spacy_rrl
from spacy_rrl.batch import ledger, pools


def text(number):
    return f"The appeal numbered {number} is allowed. The order is set aside."


def lines(numbers):
    return "".join(json.dumps({"id": number, "text": text(number)}) + "\n" for number in numbers)


@pytest.fixture
def cases(tmp_path):
    (tmp_path / "in").mkdir()
    (tmp_path / "in/a.jsonl").write_text(lines(range(12)))
    (tmp_path / "in/b.tar").write_bytes(tar({f"{n}.txt": text(n).encode() for n in range(12, 20)}))
    (tmp_path / "in/c.txt").write_text(text(20))
    return tmp_path / "in"


@pytest.fixture
def label(command, tiny_path, cases):
    def run(*options, inputs=("in",), output="out/"):
        fixed = ["--model", tiny_path, "--workers", 1, "--shard-mb", 0.003]
        status, _, told = command("label", *inputs, "-o", output, *fixed, *options)
        return status, told

    return run


@pytest.fixture
def labelled(monkeypatch):
    """The ids of what is sent to workers."""
    ids, label_batch = [], pools.label_batch

    def spy(task, items, stop):
        ids.extend(item.id for item in items)
        return label_batch(task, items, stop)

    monkeypatch.setattr(pools, "label_batch", spy)
    return ids


def texts(path="out"):
    return sorted(record["text"] for record in spacy_rrl.load(path))


@pytest.mark.parametrize("output", ["a.jsonl", "a.parquet", "out/", "out/ --format parquet"])
def test_every_output_loads_as_the_python_interface_labels(label, cases, tiny, output):
    (cases / os.fsdecode(b"d\xe2\x82\xac.pdf")).write_bytes(b"%PDF-1.4 1")
    output, *options = output.split()
    status, told = label(*options, output=output)
    assert status == 1 and "Labelled 21 of 22 (1 truncated)" in told
    assert list(spacy_rrl.load(output)) == list(spacy_rrl.label("in", tiny))
    assert sorted(os.listdir()) == sorted(["in", output.strip("/")])
    assert not output.endswith("/") or len(list(Path(output).glob("part-*"))) > 3


@pytest.mark.parametrize("format", ["jsonl", "parquet"])
def test_a_second_run_labels_only_what_is_new_or_changed(label, labelled, cases, format):
    assert label("-f", format, inputs=["in", "later.txt"])[0] == 1
    labelled.clear()
    (cases / "a.jsonl").write_text(lines([0, 99, *range(2, 9)]))
    os.utime(cases / "b.tar", (0, 0))
    (cases / "aa.txt").write_text(text(21))
    Path("later.txt").write_text(text(22))
    assert label("-f", format, inputs=[cases, "in/c.txt", "later.txt"])[0] == 0
    assert labelled == [99, "in/aa.txt", "later.txt"]
    assert texts() == sorted(map(text, [0, 99, *range(2, 9), *range(12, 23)]))


def test_a_cut_archive_is_completed_when_downloaded_again(label, labelled, cases):
    whole = (cases / "b.tar").read_bytes()
    (cases / "b.tar").write_bytes(whole[: 6 * 1024 + 520])
    assert "2 truncated" in label()[1]
    labelled.clear()
    (cases / "b.tar").write_bytes(whole)
    assert label()[0] == 0 and labelled == ["in/b.tar/18.txt", "in/b.tar/19.txt"]
    assert texts() == sorted(map(text, range(21)))


@pytest.mark.parametrize("output", ["out/", "a.jsonl"])
@pytest.mark.parametrize("seed", range(3))
def test_interruptions_anywhere_leave_each_input_once(label, tiny, monkeypatch, output, seed):
    rng = random.Random(seed)
    # A worker that was ended would load the pipeline again.
    monkeypatch.setattr(pools, "abandon", lambda stop: None)

    def interrupting(method):
        def call(*arguments):
            if rng.random() < 0.08:
                raise KeyboardInterrupt
            return method(*arguments)

        return call

    for name in ("add", "commit", "mark_written"):
        monkeypatch.setattr(ledger.Ledger, name, interrupting(getattr(ledger.Ledger, name)))
    statuses = (label(output=output)[0] for _ in range(200))
    assert 0 in statuses
    assert list(spacy_rrl.load(output)) == list(spacy_rrl.label("in", tiny))


def test_results_are_never_mixed(label, tiny_path, cases):
    label()
    before = list(spacy_rrl.load("out"))
    shutil.copytree(tiny_path, "same")
    assert label("--model", "same")[0] == 0
    Path("same/meta.json").write_text("{}")
    for options, cause in {
        "--model same": "another model",
        "--as-given": "another --as-given",
        "--role facts": "another --role",
        "--format parquet": "another --format",
    }.items():
        status, told = label(*options.split())
        assert status == 1 and cause in told
    cases.rename("moved")
    assert f"the input {cases}" in label(inputs=["moved"])[1]
    assert list(spacy_rrl.load("out")) == before


def test_a_folder_that_is_not_ours_to_write_is_refused(label):
    Path("mine").mkdir()
    Path("mine/notes.txt").touch()
    assert "holds other files" in label(output="mine")[1]
    label()
    with closing(sqlite3.connect("out/.progress")) as database:
        database.execute("BEGIN EXCLUSIVE")
        assert "Another run" in label()[1]
    Path("out/part-000001.jsonl").unlink()
    assert "part-000001.jsonl is missing" in label()[1]


def test_shards_export_only_when_finished(label, command):
    label()
    assert command("export", "out", "-o", "all.parquet")[0] == 0
    assert texts("all.parquet") == texts()
    Path("out/_SUCCESS").unlink()
    assert "not finished" in command("export", "out")[2]
