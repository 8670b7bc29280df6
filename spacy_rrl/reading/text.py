"""Plain text files."""

from pathlib import Path

from charset_normalizer import from_bytes

from ..errors import InputError

# What English judgments are saved in. A wider choice turns a section sign into another letter.
ENCODINGS = ["utf_8", "utf_16", "utf_32", "cp1252"]
# These can decode as text, and their markup would then be given roles.
OTHER_FORMATS = {".pdf", ".html", ".htm", ".xml", ".rtf", ".doc", ".docx", ".json", ".jsonl"}


def read_text(path: Path) -> str:
    """The file's text, with its own line ends."""
    try:
        data = path.read_bytes()
    except OSError as error:
        raise InputError(f"Cannot read {path}: {error.strerror}.") from None
    match = from_bytes(data, cp_isolation=ENCODINGS).best()
    if match is None:
        raise InputError(f"{path} is not plain text. Save its text as UTF-8.")
    return str(match)


def read_judgment(path: Path) -> str:
    if path.suffix.lower() in OTHER_FORMATS:
        raise InputError(f"{path} is not plain text. Save its text as a .txt file.")
    return read_text(path)
