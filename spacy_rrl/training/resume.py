"""Progress and resuming for `spacy train`, which always starts from step 0.

A logger is the one hook that sees the start, every step and the end. On a restart this one loads
the last checkpoint and skips the updates until the loop is back at that step, which leaves the
learning rate and the order of the data where they were. Adam's moments start afresh, and
`model-best` is chosen among the checkpoint and the evaluations after it.
"""

import hashlib
import sys
from collections.abc import Callable
from pathlib import Path
from typing import IO, Any

import srsly
from spacy.language import Language
from spacy.training.loggers import console_logger
from spacy.util import registry
from thinc.api import Config

from ..export.files import replace_when_done
from ..progress import Bar
from .corpus import corpus_digest

CORPORA = ("train", "dev", "test")


def resuming_logger(directory: Path | None, every: int = 50) -> Callable:
    """Save a checkpoint in `directory` (None: never) after each `every` steps."""

    def setup(
        nlp: Language, stdout: IO = sys.stdout, stderr: IO = sys.stderr
    ) -> tuple[Callable, Callable]:
        path = Path(directory, f"{fingerprint(nlp.config)}.msgpack") if directory else None
        run = _Run(nlp, path, every, stdout, stderr)
        return run.log_step, run.finalize

    return setup


def fingerprint(config: Config) -> str:
    """Names a run: the same config on the same corpus files."""
    config = config.interpolate()
    digest = hashlib.sha256(config.to_str().encode())
    for name in sorted(filter(None, map(config["paths"].get, [*CORPORA, "taught"]))):
        digest.update(corpus_digest(Path(name)))
    return digest.hexdigest()[:16]


class _Run:
    def __init__(
        self, nlp: Language, checkpoint: Path | None, every: int, stdout: IO, stderr: IO
    ) -> None:
        self._nlp = nlp
        # spaCy has disabled the frozen components for now, so these are the ones that learn.
        self._pipes: dict[str, Any] = {
            name: pipe for name, pipe in nlp.pipeline if getattr(pipe, "is_trainable", False)
        }
        self._checkpoint = checkpoint
        self._every = every
        self._steps = self._restored_steps = 0
        setting = nlp.config.interpolate()["training"]["max_steps"]
        max_steps = registry.resolve({"max_steps": setting})["max_steps"]
        # spaCy stops after the step numbered `max_steps`, counting from 0.
        self._total = max_steps + 1 if max_steps else None
        if checkpoint and checkpoint.exists():
            self._restore(checkpoint)
            # Disabling the components would not do: spaCy drops for good any score weight
            # whose score one evaluation lacks.
            vars(nlp)["update"] = lambda *args, **kwargs: None
            stdout.write(f"Resuming after step {self._restored_steps}, from {checkpoint}\n")
        self._log_row, self._close_table = console_logger()(nlp, stdout, stderr)
        self._progress = Bar(
            total=self._total,
            initial=self._restored_steps,
            unit="step",
            file=stderr,
            mininterval=1 if stderr.isatty() else 30,
            smoothing=0,
        )

    def log_step(self, info: dict[str, Any] | None) -> None:
        self._steps += 1
        if self._steps == self._restored_steps:
            self._allow_updates()
        elif self._steps > self._restored_steps:
            self._progress.update()
            if info is not None:
                with Bar.external_write_mode():
                    self._log_row(info)
            if self._checkpoint and self._steps % self._every == 0 and self._steps != self._total:
                self._save(self._checkpoint)

    def finalize(self) -> None:
        self._allow_updates()
        self._progress.close()
        self._close_table()
        # spaCy calls this from a `finally` block, after an error or Ctrl-C too.
        if self._checkpoint and sys.exception() is None:
            self._checkpoint.unlink(missing_ok=True)

    def _allow_updates(self) -> None:
        vars(self._nlp).pop("update", None)

    def _save(self, checkpoint: Path) -> None:
        pipes = {name: pipe.to_bytes(exclude=["vocab"]) for name, pipe in self._pipes.items()}
        with replace_when_done(checkpoint) as file:
            file.write(srsly.msgpack_dumps({"steps": self._steps, "pipes": pipes}))

    def _restore(self, checkpoint: Path) -> None:
        saved: Any = srsly.msgpack_loads(checkpoint.read_bytes())
        self._restored_steps = saved["steps"]
        for name, pipe in self._pipes.items():
            pipe.from_bytes(saved["pipes"][name], exclude=["vocab"])
