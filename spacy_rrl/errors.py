"""Errors whose messages are written for the user; the command prints them with no traceback."""


class RRLError(ValueError):
    pass


class ComponentError(RRLError):
    """A pipeline component is missing, disabled or untrained."""


class InputError(RRLError):
    """A file or folder cannot be used."""


class MissingModelError(InputError):
    def __str__(self) -> str:
        name, *details = self.args
        advice = (
            f"Cannot load '{name}'. Give a trained pipeline's folder, or install the default one "
            f"from the checkout: pip install ./pipelines/en_rrl_legal"
        )
        return "\n".join([advice, *map(str, details)])
