"""Rhetorical roles for court judgments, as spaCy components."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

__version__ = "0.6.0"
__all__ = ["brief", "label", "load", "only", "passages", "read", "view", "write"]

if TYPE_CHECKING:
    from .export.brief import brief
    from .export.labelling import label
    from .export.loading import load
    from .export.passages import passages
    from .export.records import only
    from .export.view import view
    from .export.writing import write
    from .reading.reader import read

_MODULES = {
    "brief": "export.brief",
    "label": "export.labelling",
    "load": "export.loading",
    "only": "export.records",
    "passages": "export.passages",
    "read": "reading.reader",
    "view": "export.view",
    "write": "export.writing",
}


def __getattr__(name: str) -> Any:
    """Every spaCy pipeline on the machine imports this package, so it loads nothing up front."""
    if name not in _MODULES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f".{_MODULES[name]}", __name__), name)
