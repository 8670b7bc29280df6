"""Bytes to text."""

from pathlib import Path

from charset_normalizer import from_bytes

from ..errors import InputError
from .judgment import Refusal

# What English judgments are saved in. A wider choice turns a section sign into another letter.
ENCODINGS = ["utf_8", "utf_16", "utf_32", "cp1252"]


def decode(data: bytes) -> str:
    """The text, with its own line ends."""
    match = from_bytes(data, cp_isolation=ENCODINGS).best()
    if match is None:
        raise Refusal("unreadable", "is not plain text. Save its text as UTF-8.")
    return str(match)


def read_text(path: Path) -> str:
    try:
        return decode(path.read_bytes())
    except OSError as error:
        raise InputError(f"Cannot read {path}: {error.strerror}.") from None
    except Refusal as refusal:
        raise InputError(f"{path} {refusal}") from None
