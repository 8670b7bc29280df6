"""The BVA corpus (Walker et al., ASAIL 2019) in Label Studio's export format."""

import json
from pathlib import Path
from typing import Any

from ..errors import InputError
from ..export.files import replace_when_done
from ..reading.text import read_text
from .assets import BVA_FILES

# Of the 25 decisions in the order of their file names, this leaves 19 to train on and 6 to test.
TEST_EVERY = 4
# Of the 19, three choose the epoch.
HELD_OUT = 0.15


def write_bva(folder: Path, output: Path) -> dict[Path, int]:
    """Write train.json and test.json, and return how many decisions each has."""
    tasks = [_task(path) for path in sorted(folder.glob(BVA_FILES))]
    if len(tasks) < TEST_EVERY:
        raise InputError(f"{folder} must hold the corpus's {BVA_FILES} files; found {len(tasks)}.")
    test = tasks[TEST_EVERY - 1 :: TEST_EVERY]
    train = [task for task in tasks if task not in test]
    parts = {output / "train.json": train, output / "test.json": test}
    for path, part in parts.items():
        with replace_when_done(path) as file:
            file.write(json.dumps(part).encode())
    return {path: len(part) for path, part in parts.items()}


def _task(path: Path) -> dict[str, Any]:
    """The text is made from the sentences, which have no offsets and can differ from the file's."""
    text, results, previous = "", [], None
    try:
        for sentence in json.loads(read_text(path))["sentences"]:
            paragraph = sentence["sentID"].rpartition("S")[0]
            text += "" if previous is None else " " if paragraph == previous else "\n\n"
            start, previous = len(text), paragraph
            text += sentence["text"].strip()
            value = {"start": start, "end": len(text), "labels": [sentence["rhetClass"]]}
            results.append({"type": "labels", "value": value})
    except (ValueError, LookupError, TypeError) as error:
        raise InputError(f"{path} is not a decision of the BVA corpus: {error}") from None
    return {"id": path.stem, "data": {"text": text}, "annotations": [{"result": results}]}
