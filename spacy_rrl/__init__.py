"""Rhetorical roles for court judgments, as spaCy components."""

# Every spaCy pipeline on the machine imports this package, so it loads nothing up front.
lazy from .export.brief import brief
lazy from .export.labelling import label
lazy from .export.loading import load
lazy from .export.passages import passages
lazy from .export.records import only
lazy from .export.view import view
lazy from .export.writing import write
lazy from .reading.reader import read

__version__ = "0.6.0"
__all__ = ["brief", "label", "load", "only", "passages", "read", "view", "write"]
