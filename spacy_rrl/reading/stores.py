"""Where files are kept: on this machine, or at a URL that fsspec opens."""

import hashlib
import os
import re
import stat
import sys
from collections.abc import Iterator
from contextlib import AbstractContextManager, nullcontext
from functools import cached_property
from pathlib import Path
from typing import Any, NamedTuple

lazy from fsspec import url_to_fs

STDIN = "-"
URL = re.compile(r"(?:\w+::)*[A-Za-z][\w+.-]+://")
WEB = ("http://", "https://")
# A URL's password, and the parameters that sign it.
SECRETS = re.compile(
    r"(?i)(?<=://)[^/\s]*@|(?<=[?&])[\w-]*(?:sig|token|key|credential|secret|password|auth)[\w-]*"
    r"=[^&\s']*&?"
)


class Listed(NamedTuple):
    is_folder: bool
    size: int = 0
    # Changes when the file does. A pipe has none.
    stamp: str | None = None


class Store:
    """The local files under one input."""

    def __init__(self, given: str) -> None:
        self._given = given

    @property
    def root(self) -> str:
        return self._given

    def shown(self, path: str) -> str:
        """The name for records and messages."""
        return path

    def key(self, path: str) -> str:
        """The same for a file however it was reached."""
        return path if path == STDIN else os.path.abspath(path)

    def name(self, path: str) -> str:
        """From the input's own name down."""
        return Path(os.path.abspath(path)).relative_to(self._above).as_posix()

    def look(self, path: str) -> Listed:
        if path == STDIN:
            return Listed(is_folder=False)
        found = os.stat(path)
        stamp = f"{found.st_size} {found.st_mtime_ns}" if stat.S_ISREG(found.st_mode) else None
        return Listed(stat.S_ISDIR(found.st_mode), found.st_size, stamp)

    def children(self, folder: str) -> Iterator[str]:
        for name in sorted(os.listdir(folder)):
            path = os.path.join(folder, name)
            # A link to a folder above would never end.
            if not (os.path.islink(path) and _real(folder).is_relative_to(_real(path))):
                yield path

    def open(self, path: str, *, seekable: bool) -> AbstractContextManager[Any]:
        return nullcontext(sys.stdin.buffer) if path == STDIN else open(path, "rb")

    @cached_property
    def _above(self) -> Path:
        return Path(os.path.abspath(self._given)).parent


class UrlStore(Store):
    """Nothing connects until `look` is called. The web has no folders, only pages with links."""

    def __init__(self, given: str) -> None:
        super().__init__(given)
        self._is_web = given.startswith(WEB)
        self._listed: dict[str, dict[str, Any]] = {}

    def shown(self, path: str) -> str:
        if path == self._given:
            return without_secrets(path)
        before, found, after = self._given.rpartition(self._path.strip("/"))
        if not found:
            return without_secrets(self._system.unstrip_protocol(path))
        return without_secrets(before + path.strip("/") + after.lstrip("/"))

    def key(self, path: str) -> str:
        shown = self.shown(path).rstrip("/")
        if not SECRETS.search(self._given):
            return shown
        # What looks like a secret may be all that tells two files apart, as in ?docKey=7.
        return f"{shown}#{hashlib.sha256(os.fsencode(self._given)).hexdigest()[:16]}"

    def name(self, path: str) -> str:
        if path == self._given:
            return self.shown(path).rstrip("/").rpartition("/")[2]
        above = self._path.partition("*")[0].rstrip("/").rpartition("/")[0]
        return path.removeprefix(above).strip("/")

    def look(self, path: str) -> Listed:
        if path == self._given and "*" in path and not self._is_web:
            return Listed(is_folder=True)
        info = self._listed.pop(path, None) or self._system.info(self._inside(path))
        stamp = [info.get(key) for key in ("size", "mtime", "LastModified", "ETag", "etag")]
        is_folder = info["type"] == "directory"
        return Listed(is_folder, info.get("size") or 0, str(stamp))

    def children(self, folder: str) -> Iterator[str]:
        inside = self._inside(folder)
        if folder == self._given and "*" in folder:
            found = self._system.glob(inside, detail=True).values()
        else:
            found = self._system.ls(inside, detail=True)
        for info in sorted(found, key=lambda info: info["name"]):
            path = info["name"].rstrip("/")
            # An object store lists the marker of a folder among that folder's files.
            if path != inside.rstrip("/"):
                self._listed = {path: info}
                yield path

    def open(self, path: str, *, seekable: bool) -> AbstractContextManager[Any]:
        # One request, where ranges would be many and not every server has them.
        streamed = {"block_size": 0} if self._is_web and not seekable else {}
        return self._system.open(self._inside(path), "rb", **streamed)

    def _inside(self, path: str) -> str:
        return self._path if path == self._given else path

    @cached_property
    def _opened(self) -> tuple[Any, str]:
        return url_to_fs(self._given)

    @property
    def _system(self) -> Any:
        return self._opened[0]

    @property
    def _path(self) -> str:
        return self._opened[1]


def store_of(given: str) -> Store:
    return UrlStore(given) if URL.match(given) else Store(given)


def without_secrets(text: str) -> str:
    return SECRETS.sub("", text).rstrip("?&")


def _real(path: str) -> Path:
    return Path(os.path.realpath(path))
