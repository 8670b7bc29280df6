"""What a job has done, in SQLite, so that it goes on exactly where it stopped.

A record is known by its file and its place in that file. It is stored in the transaction that
marks it done, and stays here until its part has been written out.
"""

import json
import os
import sqlite3
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path
from typing import Any, NamedTuple

from .tasks import Outcome

# The place of a record that says that the rest of its file could not be reached.
UNREACHED = 2**62

TABLES = """
PRAGMA locking_mode = EXCLUSIVE;
PRAGMA auto_vacuum = FULL;
PRAGMA journal_mode = WAL;
CREATE TABLE IF NOT EXISTS job (settings TEXT);
CREATE TABLE IF NOT EXISTS inputs (key BLOB PRIMARY KEY);
CREATE TABLE IF NOT EXISTS files (id INTEGER PRIMARY KEY, key BLOB UNIQUE, stamp, count);
CREATE TABLE IF NOT EXISTS records (
    file, place, digest, status, has_message, part, PRIMARY KEY (file, place)
) WITHOUT ROWID;
CREATE INDEX IF NOT EXISTS by_part ON records (part);
CREATE TABLE IF NOT EXISTS lines (file, place, line BLOB, UNIQUE (file, place));
-- is_written is null at first, and 0 once a written part has been taken back in.
CREATE TABLE IF NOT EXISTS parts (number INTEGER PRIMARY KEY, is_written);
"""


class Slot(NamedTuple):
    file: int
    place: int
    # Of the item that the record was made from.
    digest: bytes


class Ledger:
    """`read_part` gives back the lines of a part that was written."""

    def __init__(self, path: Path, read_part: Callable[[int], Iterable[bytes]]) -> None:
        self._database = sqlite3.connect(path, timeout=0)
        self._run = self._database.execute
        self._read_part = read_part
        try:
            self._database.executescript(TABLES)
        except sqlite3.Error:
            self.close()
            raise
        self._start_part()
        (self.unwritten_bytes,) = self._run("SELECT total(length(line)) FROM lines").fetchone()

    def close(self) -> None:
        self._database.close()

    def commit(self) -> None:
        self._database.commit()

    @property
    def has_work(self) -> bool:
        """Anything that would be a pity to lose, or wrong to mix with other results."""
        query = "SELECT 1 FROM records WHERE status = 'ok' UNION ALL SELECT 1 FROM parts"
        return bool(self._column(f"{query} WHERE is_written IS NOT NULL LIMIT 1"))

    @property
    def settings(self) -> dict[str, Any]:
        return json.loads(self._column("SELECT settings FROM job")[0])

    def begin(self, settings: dict[str, Any]) -> None:
        for table in ("job", "inputs", "files", "records", "lines", "parts"):
            self._run(f"DELETE FROM {table}")
        self._run("INSERT INTO job VALUES (?)", [json.dumps(settings)])

    @property
    def inputs(self) -> set[str]:
        return set(map(os.fsdecode, self._column("SELECT key FROM inputs")))

    def note_input(self, key: str) -> None:
        self._run("INSERT OR IGNORE INTO inputs VALUES (?)", [os.fsencode(key)])

    def file(self, key: str) -> tuple[int, str | None]:
        """Its number and, if all of it is done, the stamp that it had then."""
        name = os.fsencode(key)
        self._run("INSERT OR IGNORE INTO files (key) VALUES (?)", [name])
        done = "count = (SELECT count(*) FROM records WHERE file = id)"
        query = f"SELECT id, CASE WHEN {done} THEN stamp END FROM files WHERE key = ?"
        return self._run(query, [name]).fetchone()

    def set_extent(self, file: int, stamp: str | None, count: int | None) -> None:
        self._run("UPDATE files SET stamp = ?, count = ? WHERE id = ?", [stamp, count, file])

    def digest_at(self, file: int, place: int) -> bytes | None:
        found = self._column("SELECT digest FROM records WHERE file = ? AND place = ?", file, place)
        return found[0] if found else None

    def add(self, slot: Slot, outcome: Outcome) -> None:
        row = [*slot, outcome.status, bool(outcome.message), self._part]
        self._run("INSERT OR IGNORE INTO parts VALUES (?, NULL)", [self._part])
        self._run("INSERT INTO records VALUES (?, ?, ?, ?, ?, ?)", row)
        self._run("INSERT INTO lines VALUES (?, ?, ?)", [slot.file, slot.place, outcome.line])
        self.unwritten_bytes += len(outcome.line)

    def drop_places(self, file: int, first: int, last: int = UNREACHED) -> None:
        self._drop("file = ? AND place BETWEEN ? AND ?", file, first, last)

    def drop_unreached(self) -> None:
        self._drop("place = ?", UNREACHED)

    def drop_status(self, status: str) -> None:
        self._drop("status = ?", status)

    def parts(self, *, written: bool) -> list[int]:
        query = "SELECT number FROM parts WHERE (is_written IS 1) = ? ORDER BY number"
        return self._column(query, written)

    def count(self, part: int) -> int:
        return self._column("SELECT count(*) FROM records WHERE part = ?", part)[0]

    def lines(self, part: int) -> Iterator[bytes]:
        query = "SELECT line FROM records CROSS JOIN lines USING (file, place) WHERE part = ?"
        return (line for (line,) in self._run(f"{query} ORDER BY file, place", [part]))

    def mark_written(self, part: int) -> None:
        members = "SELECT file, place FROM records WHERE part = ?"
        self._run(f"DELETE FROM lines WHERE (file, place) IN ({members})", [part])
        self._run("UPDATE parts SET is_written = 1 WHERE number = ?", [part])
        self.commit()
        self._start_part()
        self.unwritten_bytes = 0

    def tally(self) -> Counter[tuple[str, bool]]:
        """By status, and by whether there is a message."""
        rows = self._run("SELECT status, has_message, count(*) FROM records GROUP BY 1, 2")
        return Counter({(status, bool(told)): count for status, told, count in rows})

    def _start_part(self) -> None:
        query = "SELECT number + (is_written IS 1) FROM parts ORDER BY number DESC LIMIT 1"
        last = self._column(query)
        self._part = last[0] if last else 0

    def _drop(self, condition: str, *values: Any) -> None:
        """A part that loses a record is taken back in, to be written again."""
        chosen = f"FROM records WHERE {condition}"
        for part in self._column(f"SELECT DISTINCT part {chosen}", *values):
            if self._column("SELECT is_written FROM parts WHERE number = ?", part)[0]:
                query = "SELECT file, place FROM records WHERE part = ? ORDER BY file, place"
                places = self._run(query, [part]).fetchall()
                for place, line in zip(places, self._read_part(part), strict=True):
                    self._run("INSERT INTO lines VALUES (?, ?, ?)", [*place, line])
                self._run("UPDATE parts SET is_written = 0 WHERE number = ?", [part])
        self._run(f"DELETE FROM lines WHERE (file, place) IN (SELECT file, place {chosen})", values)
        self._run(f"DELETE {chosen}", values)

    def _column(self, query: str, *values: Any) -> list[Any]:
        return [value for (value,) in self._run(query, values)]
