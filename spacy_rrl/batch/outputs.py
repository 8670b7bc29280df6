"""Where a job's records end up: one file, or a folder of shards."""

import glob
import json
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path

from ..errors import InputError
from ..export.files import open_output
from ..export.loading import PROGRESS, SHARD_PREFIX, load
from ..export.records import Record
from ..export.writing import write
from ..reading.names import FINISHED, is_hidden
from .ledger import Ledger


@dataclass(frozen=True)
class OneFile:
    """Every record waits in the ledger, so that the file appears whole or not at all."""

    path: Path
    write: Callable[[Iterable[Record]], None]

    @property
    def ledger_path(self) -> Path:
        return self.path.with_name(f".{self.path.name}{PROGRESS}")

    @property
    def to_start_over(self) -> str:
        return f"delete {self.ledger_path}"

    def prepare(self) -> None:
        if self.path.is_dir():
            raise InputError(f"Cannot write {self.path}: it is a folder.")
        self.path.parent.mkdir(parents=True, exist_ok=True)
        # It holds the texts, and the file that it replaces may be private.
        self.ledger_path.touch(0o600)

    def start(self, ledger: Ledger) -> None:
        path = self.path.resolve()
        _remove_partial_files(path.parent, glob.escape(path.name))

    def read_part(self, number: int) -> Iterator[bytes]:
        raise NotImplementedError("No part is written before the end.")

    def keep_up(self, ledger: Ledger) -> None:
        pass

    def finish(self, ledger: Ledger) -> None:
        self.write(map(json.loads, ledger.lines(0)))


@dataclass(frozen=True)
class Shards:
    path: Path
    format: str
    bytes_a_shard: float

    @property
    def ledger_path(self) -> Path:
        return self.path / PROGRESS

    @property
    def to_start_over(self) -> str:
        return f"delete {self.path}"

    def prepare(self) -> None:
        self.path.mkdir(parents=True, exist_ok=True)
        names = (path.name for path in self.path.iterdir())
        if not self.ledger_path.exists() and not all(map(is_hidden, names)):
            raise InputError(f"{self.path} holds other files. Choose a new or an empty folder.")

    def start(self, ledger: Ledger) -> None:
        for number in ledger.parts(written=True):
            if not self._shard(number).exists() and ledger.count(number):
                raise InputError(
                    f"{self._shard(number)} is missing. Put it back or, to start over, "
                    f"{self.to_start_over}."
                )
        _remove_partial_files(self.path, f"{SHARD_PREFIX}*")
        (self.path / FINISHED).unlink(missing_ok=True)

    def read_part(self, number: int) -> Iterator[bytes]:
        return (json.dumps(record).encode() for record in load(self._shard(number)))

    def keep_up(self, ledger: Ledger) -> None:
        if ledger.unwritten_bytes >= self.bytes_a_shard:
            self._write_parts(ledger)

    def finish(self, ledger: Ledger) -> None:
        self._write_parts(ledger)
        (self.path / FINISHED).touch()

    def _write_parts(self, ledger: Ledger) -> None:
        # A shard must never hold what the ledger could forget.
        ledger.commit()
        for number in ledger.parts(written=False):
            shard, lines = self._shard(number), ledger.lines(number)
            if not ledger.count(number):
                shard.unlink(missing_ok=True)
            elif self.format == "jsonl":
                with open_output(shard) as file:
                    file.writelines(line + b"\n" for line in lines)
            else:
                write(map(json.loads, lines), shard)
            ledger.mark_written(number)

    def _shard(self, number: int) -> Path:
        return self.path / f"{SHARD_PREFIX}{number:06}.{self.format}"


Output = OneFile | Shards


def _remove_partial_files(folder: Path, pattern: str) -> None:
    """A killed run leaves them. No other is at work here, as the ledger is locked."""
    for path in folder.glob(f".{pattern}.*.partial"):
        path.unlink()
