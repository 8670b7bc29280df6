"""What a file's name says about how to open it."""

import posixpath

from .formats import OTHER_FORMAT, SUFFIXES
from .judgment import Refusal

# The values are fsspec's names.
COMPRESSIONS = {".gz": "gzip", ".bz2": "bz2", ".xz": "xz", ".zst": "zstd"}
ARCHIVES = {".tar", ".zip"}
FINISHED = "_SUCCESS"


def kind_of(name: str) -> tuple[str, str | None]:
    """The suffix under any compression, and that compression."""
    stem, suffix = posixpath.splitext(name.lower())
    if suffix == ".tgz":
        return ".tar", "gzip"
    if suffix in COMPRESSIONS:
        return posixpath.splitext(stem)[1], COMPRESSIONS[suffix]
    return suffix, None


def is_hidden(name: str) -> bool:
    """Also Word's lock files, and what macOS and batch jobs leave beside their files."""
    return name not in (".", "..") and (
        name.startswith((".", "~$")) or name in ("__MACOSX", FINISHED)
    )


def refusal_by_name(name: str, holder: str) -> Refusal | None:
    """A file that was named is tried whatever it is called; one that was only found is not."""
    if kind_of(name)[0] in SUFFIXES | ARCHIVES:
        return None
    return Refusal("unreadable", f"is in {holder}, and by its name {OTHER_FORMAT}")
