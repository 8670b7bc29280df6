"""The Python in the manual runs, and so do its labelling commands and its links."""

import re
import shlex
import shutil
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
    for path in ROOT.glob("assets/judgment.*"):
        shutil.copy(path, tmp_path / "assets")
    monkeypatch.chdir(tmp_path)


@pytest.mark.parametrize("code", found(r"(?s)```python\n(.*?)```"))
def test_python(code, capsys):
    exec(code, {})
    assert capsys.readouterr().out.strip()


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_commands_and_links(page, command):
    text = page.read_text(encoding="utf-8")
    for line in re.findall(r"spacy-rrl ((?:label assets/|export )[^\n`]*)", text):
        before = set(Path().iterdir())
        status, shown, _ = command(*shlex.split(line, comments=True))
        written = [path.stat().st_size for path in set(Path().iterdir()) - before]
        assert status == 0 and max([len(shown), *written]) > 200, line
    for target, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", text):
        linked = page.parent / (target or page.name)
        assert linked.exists()
        if anchor:
            headings = re.findall(r"(?m)^#+ (.*)", linked.read_text(encoding="utf-8").lower())
            assert anchor in [re.sub(r"[^\w -]", "", one).replace(" ", "-") for one in headings]
