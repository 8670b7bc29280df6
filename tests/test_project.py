import shutil
import subprocess
import sys
import zipfile

import spacy
from checks import assert_whole


def test_the_demo_workflow_builds_working_wheels(root, tmp_path, judgment):
    project = tmp_path / "my project"
    shutil.copytree(root / "configs", project / "configs")
    shutil.copytree(root / "assets/demo", project / "assets/demo")
    shutil.copy(root / "project.yml", project)
    subprocess.run([sys.executable, "-m", "spacy", "project", "run", "demo", project], check=True)

    written = {path.name for path in project.iterdir() if path.is_dir() and any(path.iterdir())}
    assert written == {"assets", "configs", "demo"}
    for name in ("en_rrl_demo", "en_rrl_demo_sm"):
        (wheel,) = project.glob(f"demo/packages/*/dist/{name}-*.whl")
        zipfile.ZipFile(wheel).extractall(tmp_path / "site")
        (config,) = tmp_path.glob(f"site/{name}/*/config.cfg")
        assert "Kelapur" not in (config.parent / "vocab/strings.json").read_text()
        nlp = spacy.load(config.parent)
        assert nlp.meta["performance"]["cats_score"] > 0.6
        assert nlp.resume_training().schedules
        assert_whole(nlp(judgment), judgment)
