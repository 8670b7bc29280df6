"""What a worker is told, and what it answers."""

import hashlib
import json
import os
from dataclasses import dataclass
from importlib.util import find_spec
from pathlib import Path
from typing import NamedTuple

from .. import __version__
from ..errors import MissingModelError
from ..export.records import Record, message_of


@dataclass(frozen=True)
class Settings:
    """All that a record depends on, beside its input."""

    model_digest: str
    roles: tuple[str, ...] | None
    as_given: bool
    any_language: bool
    version: str = __version__


@dataclass(frozen=True)
class Task:
    settings: Settings
    model: str
    timeout: float
    gpu_id: int = -1
    threads: int = 1
    is_alone: bool = False


class Outcome(NamedTuple):
    """A record as JSON, and what is needed of it without parsing that."""

    line: bytes
    status: str
    message: str | None

    @classmethod
    def of(cls, record: Record) -> Outcome:
        return cls(json.dumps(record).encode(), record["status"], message_of(record))


class Answer(NamedTuple):
    outcomes: list[Outcome]
    # Of work on the items, without any start-up.
    seconds: float


class Stage(NamedTuple):
    """Sent as work starts, with the seconds allowed; None for what is no item's doing."""

    limit: float | None


class Model(NamedTuple):
    # A package's name, or a path that holds in any working directory.
    name: str
    digest: str


def find_model(name: str) -> Model:
    """Without importing spaCy, which takes seconds. A package comes first, as in `spacy.load`."""
    spec = find_spec(name) if name.isidentifier() else None
    if spec and spec.origin and Path(spec.origin).with_name("meta.json").exists():
        folder = Path(spec.origin).parent
    else:
        folder = Path(name)
        if not os.path.exists(folder / "config.cfg"):
            raise MissingModelError(name)
        name = os.path.abspath(name)
    digest = hashlib.sha256()
    for path in sorted(folder.rglob("*")):
        if path.is_file() and path.suffix != ".pyc":
            with path.open("rb") as file:
                digest.update(hashlib.file_digest(file, "sha256").digest())
    return Model(name, digest.hexdigest())
