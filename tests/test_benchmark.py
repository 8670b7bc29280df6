import re

import pytest

from spacy_rrl.benchmark import suite


def test_every_system_and_interface_is_timed(
    command, tiny_path, corpus, wordpiece_encoder, bpe_encoder, judgment, tmp_path, monkeypatch
):
    for name, encoder in zip(suite.PAPERS, [bpe_encoder, wordpiece_encoder], strict=True):
        monkeypatch.setitem(suite.PAPERS, name, suite.PAPERS[name]._replace(encoder=encoder))
    monkeypatch.setattr(suite, "CHARACTERS_FOR_A_PAPER", 1)
    (tmp_path / "cases").mkdir()
    (tmp_path / "cases/a.txt").write_text(judgment)
    (tmp_path / "cases/empty.txt").write_text("")
    options = ["--papers", "--input", "cases", "--plot", "speed.svg"]
    status, report, _ = command("benchmark", tiny_path, corpus, *options)
    table, parts = report.strip().split("\n\n")
    rows = [re.split(r"\s{2,}", line.strip()) for line in table.splitlines()[2:]]
    works = [*["gold sentences"] * 2, "nlp(text)", "nlp.pipe", "label cases", "cases"]
    assert status == 0 and [row[1] for row in rows] == works
    rates, times = ([float(row[at].replace(",", "")) for row in rows] for at in (2, 3))
    assert times == pytest.approx([rate / rates[0] for rate in rates], rel=0.01, abs=0.06)
    assert all(rates) and all(float(row[6]) >= 0.1 for row in rows[:5])
    assert len(parts.splitlines()) == 2 and "HSLN" in (tmp_path / "speed.svg").read_text()


@pytest.mark.parametrize("options", [["--also", "absent"], ["--plot", "absent.txt"]])
def test_a_bad_option_is_refused_before_any_work(command, tiny_path, corpus, options):
    status, _, told = command("benchmark", tiny_path, corpus, *options)
    assert status == 1 and "absent" in told and "seconds" not in told
