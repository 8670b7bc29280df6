"""A job's progress and time left, by the bytes of its inputs."""

import threading

from ..progress import progress_bar
from ..reading.sources import Source, list_files


class Meter:
    """What an earlier run did is left out, so that it does not count as speed."""

    def __init__(self, inputs: list[str]) -> None:
        self._bar = progress_bar(None, unit="B", unit_scale=True, smoothing=0, quiet_for=15)
        self._judgments = self._skipped = self._position = 0
        self._total: int | None = None
        self._source: Source | None = None
        self._is_closed = False
        # Listing millions of files must not hold up the work.
        threading.Thread(target=self._add_up, args=[inputs], daemon=True).start()

    def reach(self, source: Source, position: int) -> int:
        """The bytes between this position in the source and the last."""
        before = self._position if source is self._source else 0
        self._source, self._position = source, position
        return position - before

    def skip(self, source: Source, position: int) -> None:
        self._skipped += self.reach(source, position)

    def advance(self, size: int) -> None:
        self._judgments += 1
        if self._total:
            self._bar.total = self._total - self._skipped
        self._bar.set_postfix_str(f"{self._judgments:,} judgments", refresh=False)
        self._bar.update(size)

    def close(self) -> None:
        self._is_closed = True
        self._bar.close()

    def _add_up(self, inputs: list[str]) -> None:
        total = 0
        for source in list_files(inputs):
            if self._is_closed:
                return
            total += source.size
        self._total = total
