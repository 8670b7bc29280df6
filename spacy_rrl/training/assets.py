"""Getting the BUILD and BVA corpora from their publishers."""

import io
import zipfile
from http.client import HTTPException
from pathlib import Path, PurePosixPath
from urllib.request import urlopen

from huggingface_hub import hf_hub_download

from ..errors import InputError
from ..export.files import replace_when_done

REPOSITORY = "opennyaiorg/InRhetoricalRoles"
# Copies of the corpus differ in their bytes, so counts identify the release, not checksums.
SENTENCE_COUNTS = {"train.json": 28_986, "dev.json": 2_879}

BVA_COMMIT = "ccb98b19525e6cd950f7517f696804841931d2c9"
BVA_ARCHIVE = f"https://github.com/LLTLab/VetClaims-JSON/archive/{BVA_COMMIT}.zip"
BVA_FOLDER = "BVA Decisions JSON Format +25"
BVA_FILES = "BVA*.json"
BVA_DECISIONS = 25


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


def fetch_bva(folder: Path) -> None:
    """Download the decisions, unless `folder` has them all. Files that it has are kept."""
    if len(list(folder.glob(BVA_FILES))) >= BVA_DECISIONS:
        return
    try:
        with urlopen(BVA_ARCHIVE, timeout=60) as response:
            archive = zipfile.ZipFile(io.BytesIO(response.read()))
    except (OSError, HTTPException, zipfile.BadZipFile) as error:
        raise InputError(
            f"{folder} lacks BVA's decisions, and they could not be downloaded: {error}\n"
            f"They are the folder '{BVA_FOLDER}' of {BVA_ARCHIVE}\n"
            f"Put them in {folder.resolve()}, or name a folder that has them: --vars.bva_dir FOLDER"
        ) from None
    for member in map(PurePosixPath, archive.namelist()):
        if member.match(f"{BVA_FOLDER}/{BVA_FILES}") and not (folder / member.name).exists():
            with replace_when_done(folder / member.name) as file:
                file.write(archive.read(str(member)))
