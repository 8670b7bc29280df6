"""Writing a file so that it is never seen half-written, and never replaces an input."""

import os
import sys
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import BinaryIO

from ..errors import InputError


@contextmanager
def replace_when_done(path: Path) -> Iterator[BinaryIO]:
    path = path.resolve()
    path.parent.mkdir(parents=True, exist_ok=True)
    partial = path.with_name(f".{path.name}.{os.getpid()}.partial")
    try:
        with partial.open("wb") as file:
            if path.exists():
                partial.chmod(path.stat().st_mode)
            yield file
            # Or a power cut could leave the new name on an empty file.
            file.flush()
            os.fsync(file.fileno())
        partial.replace(path)
    finally:
        partial.unlink(missing_ok=True)


@contextmanager
def open_output(path: Path) -> Iterator[BinaryIO]:
    try:
        if path.is_dir():
            raise InputError(f"Cannot write {path}: it is a folder.")
        with replace_when_done(path) as file:
            yield file
    except OSError as error:
        raise InputError(f"Cannot write {path}: {error.strerror}.") from None


def check_not_an_input(path: Path, inputs: Iterable[str | Path]) -> None:
    """A file is an input by any of its names, inside an input folder, or as standard input."""
    for other in filter(None, inputs):
        same = False
        with suppress(OSError, ValueError):
            given = os.fstat(sys.stdin.fileno()) if other == "-" else os.stat(other)
            same = os.path.samestat(path.stat(), given) or (
                os.path.isdir(other) and path.resolve().is_relative_to(Path(other).resolve())
            )
        if same:
            where = f", outside {other}" if os.path.isdir(other) else ""
            raise InputError(f"{path} is also an input. Choose another output{where}.")
