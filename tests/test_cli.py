import json
import subprocess
import sys

import pytest
import spacy
from checks import roles
from invented import pdf


@pytest.fixture
def label(command, tiny_path, tmp_path):
    """Label files with the given contents (None: no such file); return the status and records."""

    def run(files, *options):
        for name, data in files.items():
            if data is not None:
                (tmp_path / name).write_bytes(data)
        status, _, _ = command("label", *files, "--model", tiny_path, "-o", "out.jsonl", *options)
        lines = (tmp_path / "out.jsonl").read_text().splitlines()
        return status, [json.loads(line) for line in lines]

    return run


def test_a_record_holds_what_the_pipeline_gives(label, tiny, judgment):
    text = judgment.replace("\n5. ", "\f5. ").replace("\n", "\r\n")
    status, (record,) = label({"./a.txt": text.encode()}, "--as-given")
    assert (status, record["schema"], record["status"]) == (0, 1, "ok")
    assert (record["source"], record["text"]) == ("./a.txt", text)
    doc = tiny(text)
    assert [(s["start"], s["end"], s["role"]) for s in record["sentences"]] == roles(doc)
    scores = doc.spans["sc"].attrs["scores"]
    assert [s["score"] for s in record["segments"]] == pytest.approx(scores, abs=1e-4)
    assert all(s["page"] == 1 + (s["start"] > text.index("\f")) for s in record["sentences"])


def test_encodings_give_the_same_text(label, judgment):
    text = judgment + "See \xa7 12 and \u201cthe Act\u201d \u2013 \xa35."
    encodings = ["utf-8", "utf-8-sig", "utf-16", "cp1252"]
    _, records = label(
        {f"{encoding}.txt": text.encode(encoding) for encoding in encodings}, "--as-given"
    )
    assert [record["text"] for record in records] == [text] * len(encodings)


def test_bad_files_get_records_and_stop_nothing(label):
    files = {
        "missing.txt": None,
        "a.pdf": b"%PDF-1.4 text",
        "image.txt": bytes(range(256)) * 4,
        "blank.txt": b" \n",
        "long.txt": b"word " * 2_000_001,
        "good.txt": b"The appeal is allowed.",
    }
    status, records = label(files)
    assert status == 1
    assert [r["status"] for r in records] == [*["unreadable"] * 3, "empty", "too_long", "ok"]
    assert all(r["source"] in r["message"] and not r["segments"] for r in records[:-1])


def test_passages_are_shown_in_colour_and_text_stays_text(command, tiny_path, tmp_path):
    (tmp_path / "a.txt").write_text("The appeal is allowed.\x1b]0;title\x07")
    status, shown, _ = command("label", "a.txt", "--model", tiny_path, "--color")
    assert status == 0
    assert "\x1b[48;5;" in shown and "The appeal is allowed." in shown
    assert "\x1b]" not in shown and "\x07" not in shown
    assert "\x1b" not in command("label", "a.txt", "--model", tiny_path)[1]


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["a.txt", "--output", "a.txt"], "also an input"),
        (["a.txt", "--output", "b.txt"], "ends in .jsonl"),
        (["a.txt", "--output", "b.json"], "label-studio or opennyai"),
        (["a.txt", "--output", "b.csv", "--format", "brief"], "ends in .md"),
        (["a.txt", "--format", "xml"], "The formats are"),
        (["a.txt", "--output", "old.jsonl", "--max-chars", "99"], "needs --format passages"),
        (["a.txt", "--output", "old.jsonl", "--role", "verdict"], "The roles are"),
        ([".", "--output", "old.jsonl"], "also an input"),
        (["a.txt", "--output", "a.txt/b.jsonl"], "Cannot write"),
        (["a.txt", "--output", "old.jsonl", "--model", "nowhere"], "Cannot load 'nowhere'"),
        (["a.txt", "--output", "old.jsonl", "--model", "."], "Cannot load '.'"),
        (["a.txt", "--output", "s3://bucket/a.jsonl"], "on this machine"),
        (["a.txt", "--output", "out/", "--format", "csv"], "jsonl or parquet"),
        ([".", "--output", "out/"], "overlaps the input"),
        (["a.txt", "--workers", "2", "--scheduler", "x"], "for this machine"),
    ],
)
def test_mistakes_are_explained_and_lose_nothing(command, tmp_path, arguments, cause):
    files = {"a.txt": "Allowed.", "old.jsonl": "{}"}
    for name, text in files.items():
        (tmp_path / name).write_text(text)
    status, _, message = command("label", *arguments)
    assert status == 1 and cause in message
    assert {path.name: path.read_text() for path in tmp_path.iterdir()} == files


def test_the_summary_counts_each_kind_of_fault(command, tiny_path, tmp_path):
    (tmp_path / "in").mkdir()
    page = ["The appeal is allowed."]
    for name, data in {"a": pdf([page]), "b": pdf([None]), "c": pdf([page, None])}.items():
        (tmp_path / f"in/{name}.pdf").write_bytes(data)
    status, shown, told = command("label", "in", "--model", tiny_path, "--format", "jsonl")
    assert [json.loads(line)["status"] for line in shown.splitlines()] == ["ok", "scanned", "ok"]
    assert status == 1 and "Labelled 2 of 3 (1 scanned, 1 read only in part)" in told


def test_saved_records_are_exported_like_fresh_ones(command, shipped_path, root):
    given = [root / "assets/judgment.pdf", "--model", shipped_path]
    options = ["--format", "passages", "--max-chars", 200, "--role", "Facts", "-r", "rpc"]
    assert command("label", *given, "--output", "a.jsonl")[0] == 0
    fresh, saved = command("label", *given, *options)[1], command("export", "a.jsonl", *options)[1]
    assert fresh == saved
    assert {json.loads(line)["role"] for line in saved.splitlines()} == {"FAC", "RPC"}


def test_a_long_judgment_needs_no_setting_and_shows_progress(tiny, judgment, capsys):
    doc = tiny(judgment * (1_000_000 // len(judgment) + 1))
    assert doc.spans["roles"][-1].end_char > 1_000_000
    assert "Labelling a long judgment" in capsys.readouterr().err


def test_a_missing_cupy_is_explained(command, monkeypatch):
    monkeypatch.setattr("thinc.compat.has_cupy", False)
    status, _, message = command("project", "check-gpu", "--gpu-id", 0)
    assert status == 1 and 'pip install ".[gpu]"' in message


def test_both_evaluate_commands_print_every_kind_of_score(
    command, tiny_path, corpus, tmp_path, capfd
):
    status, table, _ = command("evaluate", tiny_path, corpus, "--output", "scores.json")
    scores = json.loads((tmp_path / "scores.json").read_text())
    (row,) = [line for line in table.splitlines() if line.startswith("roles, weighted ")]
    assert status == 0
    assert row.split()[2:] == [
        f"{scores[setting]['cats_score']:.3f}" for setting in ("gold_sentences", "raw_text")
    ]
    for setting in scores.values():
        low, high = setting["intervals"]["weighted"]
        assert low <= setting["cats_score"] <= high and f"{low:.3f} to {high:.3f}" in table
        rows = setting["confusion"]
        right = sum(row.get(role, 0) for role, row in rows.items())
        total = sum(sum(row.values()) for row in rows.values())
        assert right / total == pytest.approx(setting["cats_micro_f"])
    stock = spacy.cli.evaluate(str(tiny_path), corpus, silent=False)
    printed = capfd.readouterr().out
    assert all(name in printed for name in ("SENT F", "role weighted F1", "SPAN F", "RPC"))
    for key in ("sents_f", "cats_score", "spans_sc_f"):
        assert stock[key] == scores["raw_text"][key]


def test_help_does_not_load_spacy():
    arguments = [sys.executable, "-X", "importtime", "-m", "spacy_rrl", "--help"]
    result = subprocess.run(arguments, capture_output=True, text=True, check=True)
    assert "label" in result.stdout and "torch" not in result.stderr
