import json
import random
import subprocess
import sys
import zipfile

import pytest
import spacy
from markdown_it import MarkdownIt
from spacy.util import load_model_from_config

from spacy_rrl.errors import InputError
from spacy_rrl.experiments.grid import plan_runs, read_grid
from spacy_rrl.experiments.table import write_up
from spacy_rrl.statistics import estimate, mcnemar
from spacy_rrl.training import assets
from spacy_rrl.training.corpus import gold_sentence_corpus

GRIDS = {
    "dfcsc_table1": 15,
    "dfcsc_table2": 10,
    "span_table1": 8,
    "span_table2": 8,
    "span_table3": 10,
    "small_layouts": 7,
    "small_spans": 13,
    "small_bva": 4,
}


def document(gold, predicted):
    return {"gold": [None if role == "." else role for role in gold], "predicted": [*predicted]}


@pytest.fixture
def corpora(corpus):
    return {f"paths.{name}": str(corpus) for name in ("train", "dev", "test")}


@pytest.fixture
def grid_file(root, corpora, wordpiece_encoder, tmp_path):
    """JSON is YAML too."""

    def write(**changes):
        settings = {"vars.encoder": wordpiece_encoder, "vars.epochs": 1, "vars.learn_rate": 0.005}
        config = str(root / "configs/cohan.cfg")
        grid = {
            "title": "Two systems",
            "seeds": [1],
            "measures": ["weighted", "span micro"],
            "overrides": corpora | settings,
            "systems": {
                "A": {"config": config, "published": {"weighted": 0.7573}},
                "B": {"config": config, "overrides": {"layout.core_sentences": 2}},
            },
            "compare": [["A", "B"]],
        }
        (tmp_path / "grid.yml").write_text(json.dumps(grid | changes))
        return tmp_path / "grid.yml"

    return write


@pytest.mark.parametrize(("name", "rows"), GRIDS.items())
def test_each_row_of_a_shipped_grid_builds(root, corpora, monkeypatch, name, rows):
    monkeypatch.chdir(root)
    grid = read_grid(root / f"configs/grids/{name}.yml")
    grid.seeds = grid.seeds[:1]
    runs = plan_runs(grid, root, corpora)
    assert len(runs) == len({run.folder for run in runs}) == rows
    for run in runs:
        assert load_model_from_config(run.config, auto_fill=True).pipe_names[-1].startswith("rrl_")


def test_tables_share_their_common_rows(root, corpora, monkeypatch):
    monkeypatch.chdir(root)
    first, second = (
        {run.folder for run in plan_runs(read_grid(path), root, corpora)}
        for path in root.glob("configs/grids/dfcsc_table?.yml")
    )
    assert len(first & second) == 2 * 4


def test_a_grid_trains_once_and_a_failed_run_spares_the_rest(command, grid_file, corpus, tmp_path):
    systems = json.loads(grid_file().read_text())["systems"]
    systems["B"]["overrides"] = {"vars.encoder": "./missing"}
    status, table, errors = command("experiment", grid_file(systems=systems), "--jobs", 2)
    assert status == 1 and "B, seed 1 failed" in errors and "| B | 0 | - |" in table
    assert table == (tmp_path / "training/experiments/grid.md").read_text(encoding="utf-8")

    (result,) = tmp_path.glob("training/experiments/runs/*/result.json")
    nlp = spacy.load(result.parent / "model-best")
    scores = nlp.evaluate(gold_sentence_corpus(corpus)(nlp))
    assert f"| A | 1 | {scores['cats_score']:.3f} | {scores['spans_sc_f']:.3f} |" in table
    status, again, errors = command("experiment", grid_file(systems=systems), "--only", "A")
    assert (status, again, errors) == (0, table, "")
    _, changed, _ = command("experiment", grid_file(), "--no-train", "--vars.epochs", 2)
    assert "| A | 0 |" in changed


def test_the_table(grid_file, tmp_path):
    grid = read_grid(grid_file(seeds=[1, 2], measures=["micro"], title="<b>*Mine*</b> | x"))
    predictions = {("A", 1): "aabb", ("A", 2): "aaab", ("B", 1): "bbbb"}
    runs = plan_runs(grid, tmp_path, {})
    for run in runs[:3]:
        documents = [document("aabb", predictions[run.system, run.seed])] * 3
        run.folder.mkdir(parents=True)
        (run.folder / "result.json").write_text(json.dumps({"schema": 1, "documents": documents}))
    table = write_up(grid, runs)
    assert "| A | 2 | 0.875 ± 0.177 | 0.88 to 0.88 |" in table
    assert "| B | 1 | 0.500 | 0.50 to 0.50 |" in table
    assert "| A | B | +0.500 (+0.500 to +0.500) | 0.031 | 0.031 |" in table
    assert "<h1>&lt;b&gt;*Mine*&lt;/b&gt; | x</h1>" in MarkdownIt().render(table)
    (runs[0].folder / "result.json").write_text("{")
    with pytest.raises(InputError, match="damaged"):
        write_up(grid, runs)


def test_measures_by_hand():
    scores = estimate([document("aab.c", "abbbc"), document("cc", "cc"), document("..", "ab")])
    assert {name: score.value for name, score in scores.items()} == pytest.approx(
        {
            "micro": 5 / 6,
            "macro": (2 / 3 + 2 / 3 + 1) / 3,
            "weighted": (2 * 2 / 3 + 2 / 3 + 3) / 6,
            "span micro": 1 / 2,
            "span macro": 1 / 3,
            "segmentation": 1 / 2,
        }
    )


def test_the_bootstrap_draws_documents_not_sentences():
    rng = random.Random(0)
    documents = [document("a" * 50, rng.choice("ab") * 50) for _ in range(100)]
    micro = estimate(documents)["micro"]
    margin = 1.96 * (micro.value * (1 - micro.value) / 100) ** 0.5
    assert micro.interval == pytest.approx((micro.value - margin, micro.value + margin), abs=0.011)
    assert micro.minus(estimate(documents)["micro"]).interval == (0, 0)


def test_mcnemars_exact_p():
    gold = "a" * 20
    first, second = (
        [document(gold, "a" * 10 + "bb" + "ab" * 4)],
        [document(gold, "b" * 10 + "aa" + "ab" * 4)],
    )
    assert mcnemar(first, second, spans=False) == pytest.approx(2 * (1 + 12 + 66) / 2**12)
    assert mcnemar(first, second, spans=True) == mcnemar(first, first, spans=False) == 1


@pytest.mark.parametrize(
    ("changes", "options", "cause"),
    [
        ({"seed": [1]}, [], "seed: Extra inputs"),
        ({"seeds": [1, 1]}, [], "repeated"),
        ({"measures": ["f1"]}, [], "no measure 'f1'"),
        ({"compare": [["A", "C"]]}, [], "no system 'C'"),
        ({"overrides": {}}, [], "corpus/train.spacy does not exist"),
        ({"systems": {"A": {"config": "none.cfg"}}, "compare": []}, [], "none.cfg"),
        ({}, ["--only", "C"], "Choose from: A; B"),
        ({}, ["--vars.epoch", "2"], "has no vars.epoch"),
        ({}, ["--layot.m", "2"], "layot"),
    ],
)
def test_a_bad_grid_stops_before_any_training(
    command, grid_file, tmp_path, changes, options, cause
):
    status, _, errors = command("experiment", grid_file(**changes), *options)
    assert status == 1 and cause in errors
    assert not (tmp_path / "training").exists()


def test_the_chunk_report(command, root, corpus, bpe_encoder, tmp_path):
    configs = [f"--config={root}/configs/{name}.cfg" for name in ("singlesc", "cohan", "dfcsc_cls")]
    options = ["--plot", "chunks.png", "--vars.encoder", bpe_encoder, "--layout.c_len", 400]
    # In a process of its own, where nothing has registered the span getters yet.
    arguments = [sys.executable, "-m", "spacy_rrl", "chunks", corpus, *configs, *options]
    shown = subprocess.check_output(list(map(str, arguments)), text=True)
    rows = {row[0]: row[1:] for row in map(str.split, shown.splitlines()) if row}
    examples = gold_sentence_corpus(corpus)(spacy.blank("en"))
    sentences = sum(len(example.reference.spans["roles"]) for example in examples)
    assert rows["singlesc"][:2] == [str(sentences), "1.0"]
    assert rows["singlesc"][3] == rows["cohan"][3] == "0.0" and float(rows["dfcsc_cls"][3]) > 100
    assert float(rows["dfcsc_cls"][2]) < float(rows["cohan"][2]) < float(rows["singlesc"][2])
    assert (tmp_path / "chunks.png").read_bytes().startswith(b"\x89PNG")
    status, _, errors = command("chunks", corpus, "-c", root / "configs/hsln_crf.cfg")
    assert status == 1 and "no chunk layout" in errors


def test_bva_is_fetched_and_split(command, tmp_path, monkeypatch):
    monkeypatch.setattr(assets, "BVA_ARCHIVE", (tmp_path / "commit.zip").as_uri())
    status, _, errors = command("project", "fetch-bva", "bva")
    assert status == 1 and "--vars.bva_dir" in errors
    with zipfile.ZipFile(tmp_path / "commit.zip", "w") as archive:
        archive.writestr("repository/Other decisions/BVA99.json", "{}")
        for case in range(25):
            sentence = {"sentID": "P1S1", "text": f"Case {case}.", "rhetClass": "Sentence"}
            name = f"repository/{assets.BVA_FOLDER}/BVA{case:02}.json"
            archive.writestr(name, json.dumps({"sentences": [sentence]}))
    assert (
        command("project", "fetch-bva", "bva")[0] == command("project", "bva", "bva", "out")[0] == 0
    )
    train, heldout, test = (
        {eg.text for eg in gold_sentence_corpus(f"out/{name}.spacy")(spacy.blank("en"))}
        for name in ("train", "heldout", "test")
    )
    assert (len(train), len(heldout), len(train | heldout | test)) == (16, 3, 25)
    assert test == {f"Case {case}." for case in range(3, 25, 4)}
