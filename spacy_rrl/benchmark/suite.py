"""What the benchmark times."""

import json
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

import spacy

from ..errors import RRLError
from ..export.loading import load
from ..layers.sentences import sentence_texts
from ..pipeline.loading import last_role_pipe, load_model
from ..training.corpus import gold_sentence_corpus
from . import trial
from .processes import Finished, run_module

# The papers' models are too slow for a whole corpus, and their rate is steady.
CHARACTERS_FOR_A_PAPER = 30_000


class Paper(NamedTuple):
    kind: str
    encoder: str
    # On BUILD's validation set: weighted F1, or micro F1 for HSLN, whose paper gives no other.
    published: float


# The first is what the others' speeds are compared with.
PAPERS = {
    "DFCSC-CLS RoBERTa": Paper("dfcsc_cls", "roberta-base", 0.8105),
    "HSLN": Paper("hsln", "bert-base-uncased", 0.80),
}


class Timing(NamedTuple):
    system: str
    work: str
    characters: int
    seconds: float
    # None where `seconds` is that of the whole process.
    start_up: float | None
    peak_bytes: int
    f1: float | None = None

    @property
    def rate(self) -> float:
        return self.characters / max(self.seconds, 1e-9)


@dataclass
class Suite:
    corpus: Path
    inputs: Sequence[Path]
    gpu_id: int
    scratch: Path

    def __post_init__(self) -> None:
        examples = gold_sentence_corpus(self.corpus)(spacy.blank("en"))
        self._docs = [example.reference for example in examples]
        self.texts = [doc.text for doc in self._docs]

    def papers(self) -> Iterator[Timing]:
        documents, characters = [], 0
        for doc, text in zip(self._docs, self.texts, strict=True):
            if characters < CHARACTERS_FOR_A_PAPER and text.strip():
                documents.append(sentence_texts(doc))
                characters += len(text)
        for system, (kind, encoder, published) in PAPERS.items():
            _, measured = self._trial(kind, encoder, documents)
            yield Timing(system, "gold sentences", characters, *measured, published)

    def reading(self) -> Iterator[Timing]:
        for path in self.inputs:
            characters, measured = self._trial("read", "", [str(path)])
            yield Timing("reading alone", path.name, characters, *measured)

    def pipeline(self, name: str) -> Iterator[Timing]:
        nlp = load_model(name)
        last_role_pipe(nlp)
        f1 = nlp.evaluate(gold_sentence_corpus(self.corpus)(nlp)).get("cats_score")
        for kind, work in (("call", "nlp(text)"), ("pipe", "nlp.pipe")):
            _, measured = self._trial(kind, name, self.texts)
            yield Timing(name, work, sum(map(len, self.texts)), *measured, f1)
        for path in self.inputs:
            output = self.scratch / "records.jsonl"
            options = ["--model", name, "--output", output, "--gpu-id", self.gpu_id]
            # A judgment that is refused is part of the work, so only a lack of output is a failure.
            finished = run_module("spacy_rrl", "label", path.absolute(), *options)
            _require(output.exists(), finished)
            characters = sum(len(record["text"]) for record in load(output))
            output.unlink()
            whole = finished.seconds, None, finished.peak_bytes
            yield Timing(name, f"label {path.name}", characters, *whole, f1)

    def _trial(self, kind: str, name: str, given: list) -> tuple[int, tuple[float, float, int]]:
        """What it counted; and the seconds of its work and of its start-up, and its peak memory."""
        inputs = self.scratch / "inputs.json"
        inputs.write_text(json.dumps(given))
        finished = run_module(trial.__name__, kind, name, self.gpu_id, inputs)
        _require(finished.status == 0, finished)
        told = json.loads(finished.output.splitlines()[-1])
        start_up = told["ready"] - finished.started
        return told["count"], (told["seconds"], start_up, finished.peak_bytes)


def _require(has_worked: bool, finished: Finished) -> None:
    if not has_worked:
        reason = finished.errors.strip().rpartition("\n")[2] or f"exit status {finished.status}"
        raise RRLError(f"A timed process failed: {reason}")
