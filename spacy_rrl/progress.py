"""Progress bars, on standard error. TQDM_DISABLE=1 in the environment turns them off."""

import sys
import threading
from collections.abc import Iterable
from typing import Any

from tqdm import tqdm

is_muted = False


class Bar(tqdm):
    """The stock lock spans processes: it starts a tracker process, which warns after a kill."""

    _lock = threading.RLock()


def progress_bar(items: Iterable | None, *, quiet_for: float = 0, **settings: Any) -> Bar:
    """A log file gets no bar for short work, and an update every ten seconds for the rest."""
    on_terminal = sys.stderr is not None and sys.stderr.isatty()
    settings |= (
        {"leave": False} if on_terminal else {"mininterval": 10, "position": 0, "delay": quiet_for}
    )
    return Bar(items, **settings | ({"disable": True} if is_muted else {}))
