"""The Python in the manual runs, and so do its `spacy-rrl label` commands."""

import re
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).parent.parent
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md")), *ROOT.glob("pipelines/*/README.md")]


def found(pattern):
    return [
        pytest.param(match, id=page.name)
        for page in PAGES
        for match in re.findall(pattern, page.read_text(encoding="utf-8"))
    ]


@pytest.fixture(autouse=True)
def beside_the_assets(tmp_path, monkeypatch):
    (tmp_path / "assets").mkdir()
    shutil.copy(ROOT / "assets/judgment.txt", tmp_path / "assets")
    monkeypatch.chdir(tmp_path)


@pytest.mark.parametrize("code", found(r"(?s)```python\n(.*?)```"))
def test_python(code, capsys):
    exec(code, {})
    assert capsys.readouterr().out.strip()


@pytest.mark.parametrize("arguments", found(r"spacy-rrl (label assets/[^\n`]*)"))
def test_commands(arguments):
    command = [sys.executable, "-m", "spacy_rrl", *shlex.split(arguments)]
    shown = subprocess.check_output(command, text=True)
    assert "PREAMBLE" in shown + "".join(path.read_text() for path in Path().glob("*.jsonl"))
