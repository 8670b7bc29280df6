"""A trained pipeline, made ready for `spacy package`."""

import json
from pathlib import Path

import spacy

from ..reading.text import read_text

# Scores that `spacy package` cannot put in its table.
UNTABULATED = ("intervals", "confusion")


def write_release(model: Path, output: Path, *, meta: Path, scores: Path) -> None:
    # Training leaves every word of the corpus in the string store, the parties' names included.
    nlp = spacy.load(model, exclude=["strings"])
    nlp.meta.update(json.loads(read_text(meta)))
    raw = json.loads(read_text(scores))["raw_text"]
    nlp.meta["performance"] = {key: raw[key] for key in raw if key not in UNTABULATED}
    # nlp.resume_training() reads the optimizer's settings without filling in their variables.
    nlp.config["training"]["optimizer"] = nlp.config.interpolate()["training"]["optimizer"]
    output.mkdir(parents=True, exist_ok=True)
    nlp.to_disk(output)
