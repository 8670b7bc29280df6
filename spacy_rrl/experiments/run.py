"""One run, in a process of its own: train a config, then label its test documents."""

import json
import shutil
import sys
import time
from functools import partial
from pathlib import Path

from filelock import FileLock
from spacy import require_gpu
from spacy.language import Language
from spacy.training.initialize import init_nlp
from spacy.training.loop import DIR_MODEL_BEST, DIR_MODEL_LAST, train
from spacy.util import load_config

from ..export.files import replace_when_done
from ..pipeline.annotations import sentence_roles
from ..pipeline.loading import last_role_pipe
from ..training.corpus import gold_sentence_corpus
from .grid import CONFIG_FILE, RESULT_FILE, RESULT_SCHEMA


def run(folder: Path, gpu_id: int) -> None:
    # Another grid that shares this row may be at work on it.
    with FileLock(folder / ".lock"):
        if (folder / RESULT_FILE).exists():
            return
        started = time.monotonic()
        if gpu_id >= 0:
            require_gpu(gpu_id)
        config = load_config(folder / CONFIG_FILE)
        nlp = init_nlp(config, use_gpu=gpu_id)
        train(nlp, folder, use_gpu=gpu_id)
        # Into the same object, which keeps a frozen encoder's cache open.
        nlp.from_disk(folder / DIR_MODEL_BEST)
        result = {
            "schema": RESULT_SCHEMA,
            "documents": _label(nlp, Path(config.interpolate()["paths"]["test"])),
            "seconds": round(time.monotonic() - started),
        }
        with replace_when_done(folder / RESULT_FILE) as file:
            file.write(json.dumps(result).encode())
        shutil.rmtree(folder / DIR_MODEL_LAST)


def _label(nlp: Language, corpus: Path) -> list[dict[str, list[str | None]]]:
    pipe = last_role_pipe(nlp)
    roles = partial(sentence_roles, spans_key=pipe.spans_key, sentences_key=pipe.sentences_key)
    return [
        {"gold": roles(example.reference), "predicted": roles(nlp(example.predicted))}
        for example in gold_sentence_corpus(corpus)(nlp)
    ]


if __name__ == "__main__":
    run(Path(sys.argv[1]), int(sys.argv[2]))
