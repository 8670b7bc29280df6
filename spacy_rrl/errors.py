"""Errors whose messages are written for the user; the command prints them with no traceback."""


class RRLError(ValueError):
    pass


class ComponentError(RRLError):
    """A pipeline component is missing, disabled or untrained."""


class InputError(RRLError):
    """A file or folder cannot be used."""
