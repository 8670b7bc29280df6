"""The files that inputs stand for: themselves, or all that is under a folder."""

import os
import sqlite3
from collections.abc import Iterable, Iterator
from contextlib import closing
from dataclasses import dataclass, replace

from .judgment import Refusal
from .names import is_hidden, refusal_by_name
from .stores import Store, store_of, without_secrets

Paths = str | os.PathLike[str] | Iterable[str | os.PathLike[str]]


@dataclass(frozen=True)
class Source:
    store: Store
    path: str
    size: int = 0
    stamp: str | None = None
    refusal: Refusal | None = None
    id: str = ""
    # An earlier input held this very file.
    is_repeat: bool = False


def find_sources(paths: Paths) -> Iterator[Source]:
    """A file's id is its name, from its folder's name down; or its path, if that is taken."""
    # In a temporary file, as there can be millions.
    with closing(sqlite3.connect("", check_same_thread=False)) as database:
        database.execute("CREATE TABLE seen (name BLOB PRIMARY KEY) WITHOUT ROWID")

        def is_new(name: str) -> bool:
            query = "INSERT OR IGNORE INTO seen VALUES (?)"
            return bool(database.execute(query, [os.fsencode(name)]).rowcount)

        for source in list_files(paths):
            store, path = source.store, source.path
            name = store.name(path)
            yield replace(
                source,
                id=name if is_new(f"id {name}") else store.shown(path),
                is_repeat=not is_new(f"key {store.key(path)}"),
            )


def list_files(paths: Paths) -> Iterator[Source]:
    """Sources with no ids."""
    for given in [paths] if isinstance(paths, str | os.PathLike) else paths:
        store = store_of(os.fspath(given))
        source = None
        for source in _files_at(store, store.root):
            yield source
        if source is None:
            yield Source(store, store.root, refusal=Refusal("empty", "is a folder with no files."))


def unreadable(error: Exception) -> Refusal:
    if isinstance(error, Refusal):
        return error
    cause = getattr(error, "strerror", None) or repr(error)
    if isinstance(error, FileNotFoundError) and not error.strerror:
        # fsspec calls any failure to reach a file its absence.
        cause = str(error.__cause__ or "No such file or directory")
    return Refusal("unreadable", f"cannot be read: {without_secrets(cause).rstrip('.')}.")


def _files_at(store: Store, path: str) -> Iterator[Source]:
    try:
        found = store.look(path)
        if found.is_folder:
            for child in store.children(path):
                if not is_hidden(os.path.basename(child)):
                    yield from _files_at(store, child)
            return
    # Each file system has errors of its own.
    except Exception as error:
        yield Source(store, path, refusal=unreadable(error))
        return
    refusal = None
    if path != store.root:
        # Reading a pipe or a device might never end.
        refusal = refusal_by_name(path if found.stamp else "", "a folder")
    yield Source(store, path, found.size, found.stamp, refusal)
