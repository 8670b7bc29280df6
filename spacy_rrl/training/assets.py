"""Getting the BUILD corpus from its publishers."""

from pathlib import Path

from huggingface_hub import hf_hub_download

from ..errors import InputError
from ..export.files import replace_when_done

REPOSITORY = "opennyaiorg/InRhetoricalRoles"
# Copies of the corpus differ in their bytes, so counts identify the release, not checksums.
SENTENCE_COUNTS = {"train.json": 28_986, "dev.json": 2_879}


def fetch_build(folder: Path) -> None:
    """Download the files that `folder` lacks, with the user's Hugging Face login if any."""
    for name in SENTENCE_COUNTS:
        if (folder / name).is_file():
            continue
        try:
            downloaded = hf_hub_download(REPOSITORY, name, repo_type="dataset")
        # The client's errors, its HTTP library's and the system's have no common base.
        except Exception as error:
            reason = str(error).strip().partition("\n")[0]
            raise InputError(
                f"{folder / name} is missing, and could not be downloaded: {reason}\n"
                f"BUILD is at https://huggingface.co/datasets/{REPOSITORY}. Either\n"
                f"  - accept its terms there, run `hf auth login`, and try again; or\n"
                f"  - put its train.json and dev.json in {folder.resolve()}; or\n"
                f"  - name a folder that has them: --vars.build_dir FOLDER"
            ) from None
        with replace_when_done(folder / name) as file:
            file.write(Path(downloaded).read_bytes())
