"""Progress bars, on standard error. TQDM_DISABLE=1 in the environment turns them off."""

import sys
from collections.abc import Iterable
from typing import Any

from tqdm import tqdm


def progress_bar(items: Iterable, **settings: Any) -> tqdm:
    """A log file gets an update every ten seconds, in place of ten a second."""
    on_terminal = sys.stderr is not None and sys.stderr.isatty()
    settings |= {"leave": False} if on_terminal else {"mininterval": 10, "position": 0}
    return tqdm(items, **settings)
