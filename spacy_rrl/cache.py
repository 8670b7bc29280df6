"""Slow results kept on disk, so that a later or a restarted run does not compute them again."""

import hashlib
import sqlite3
from collections.abc import Callable, Sequence
from contextlib import closing
from pathlib import Path

from .errors import InputError
from .progress import progress_bar

# Seconds to wait for another process that is writing.
PATIENCE = 600


def cached_map(
    compute: Callable[[list[str]], list[bytes]],
    texts: Sequence[str],
    *,
    cache: Path | None,
    name: str,
    batch_size: int,
    description: str | None = None,
) -> list[bytes]:
    """`compute`'s result for each text. `name` must say all else that a result depends on.

    Texts of like length are computed together, and each batch is saved as soon as it is done.
    """
    keys = {text: hashlib.sha256(f"{name}\0{text}".encode()).digest() for text in texts}
    results = {}
    with closing(_connect(cache)) as database:
        for text, key in keys.items():
            for (value,) in database.execute("SELECT value FROM results WHERE key = ?", [key]):
                results[text] = value
        missing = sorted((text for text in keys if text not in results), key=len)
        batches = [missing[at : at + batch_size] for at in range(0, len(missing), batch_size)]
        shown = description and batches
        for batch in progress_bar(batches, desc=description, unit="batch") if shown else batches:
            results.update(zip(batch, compute(batch), strict=True))
            with database:
                rows = [(keys[text], results[text]) for text in batch]
                database.executemany("INSERT OR IGNORE INTO results VALUES (?, ?)", rows)
    return [results[text] for text in texts]


def _connect(cache: Path | None) -> sqlite3.Connection:
    try:
        if cache:
            cache.parent.mkdir(parents=True, exist_ok=True)
        database = sqlite3.connect(cache or ":memory:", timeout=PATIENCE)
        database.execute("CREATE TABLE IF NOT EXISTS results (key BLOB PRIMARY KEY, value BLOB)")
    except (OSError, sqlite3.Error) as error:
        raise InputError(f"Cannot use {cache} as a cache: {error}") from None
    return database
