"""A training config with overrides, or an error that names the file."""

from pathlib import Path
from typing import Any

from spacy.util import load_config
from thinc.api import Config, ConfigValidationError

from ..errors import InputError


def read_config(path: Path, overrides: dict[str, Any]) -> Config:
    """spaCy would ignore a misspelt override in [vars], so it is refused here."""
    try:
        plain = load_config(path)
        config = load_config(path, overrides=overrides)
        config.interpolate()
    except (OSError, ValueError, LookupError, ConfigValidationError) as error:
        raise InputError(f"Cannot use the config {path}: {str(error).strip()}") from None
    for name in overrides:
        section, _, key = name.partition(".")
        if section == "vars" and key not in plain[section]:
            raise InputError(f"{path} has no {name}. It has: {', '.join(plain[section])}.")
    return config
