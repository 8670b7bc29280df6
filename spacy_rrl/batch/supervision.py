"""Labelling a batch in a worker process. Local threads and Dask's workers both call this."""

import atexit
import os
import pickle
import subprocess
import sys
import threading
import time
from contextlib import suppress
from typing import Any

from ..errors import RRLError
from ..export.records import make_record
from ..reading.items import Item
from ..reading.judgment import Refusal
from ..reading.reader import refused
from .tasks import Answer, Outcome, Stage, Task

STOPPED_STATUSES = ("crashed", "timed_out")
# Only torch may have threads, and each task says how many.
ONE_THREAD = {"OPENBLAS_NUM_THREADS": "1", "TOKENIZERS_PARALLELISM": "false"}

# Workers wait here between batches, with their pipeline loaded.
_idle: list[_Worker] = []
_busy: dict[_Worker, threading.Event | None] = {}
_lock = threading.Lock()


def label_batch(task: Task, items: list[Item], stop: threading.Event | None = None) -> Answer:
    """If the worker dies, each item is tried alone: to find the one at fault, and as it may be
    none of them."""
    with suppress(_Died):
        return _ask(task, items, stop)
    started = time.monotonic()
    return Answer([_alone(task, item, stop) for item in items], time.monotonic() - started)


def abandon(stop: threading.Event) -> None:
    """End the batches that were given this event."""
    with _lock:
        stop.set()
        for worker, own in _busy.items():
            if own is stop:
                worker.kill()


@atexit.register
def end_idle_workers() -> None:
    with _lock:
        while _idle:
            _idle.pop().close()


def _alone(task: Task, item: Item, stop: threading.Event | None) -> Outcome:
    try:
        return _ask(task, [item], stop).outcomes[0]
    except _Died as death:
        if death.refusal is None:
            raise RRLError(
                "A worker died as it started or loaded the pipeline. If it gave no reason, memory "
                "may have run out: try fewer --workers."
            ) from None
        return Outcome.of(make_record(refused(item, death.refusal)))


def _ask(task: Task, items: list[Item], stop: threading.Event | None) -> Answer:
    with _lock:
        if stop and stop.is_set():
            raise _Died(None)
        while _idle and not _idle[-1].suits(task):
            _idle.pop().close()
        worker = _idle.pop() if _idle else _Worker(task.gpu_id)
        _busy[worker] = stop
    answer = None
    try:
        answer = worker.ask(task, items)
    finally:
        with _lock:
            del _busy[worker]
            if answer is None:
                worker.close()
            else:
                _idle.append(worker)
    if isinstance(answer, RRLError):
        raise answer
    return answer


class _Died(Exception):
    """With no refusal if the worker was not at work on the items."""

    def __init__(self, refusal: Refusal | None) -> None:
        self.refusal = refusal


class _Worker:
    """Not multiprocessing's, which a Dask worker may not start."""

    def __init__(self, gpu_id: int) -> None:
        self._gpu_id = gpu_id
        self._process: Any = subprocess.Popen(
            [sys.executable, "-P", "-m", f"{__package__}.worker"],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            env=ONE_THREAD | dict(os.environ, PYTHONPATH=os.pathsep.join(sys.path)),
        )

    def suits(self, task: Task) -> bool:
        return self._process.poll() is None and self._gpu_id == task.gpu_id

    def ask(self, task: Task, items: list[Item]) -> Answer | RRLError:
        limit, since = None, 0.0
        try:
            pickle.dump((task, items), self._process.stdin)
            self._process.stdin.flush()
            while isinstance(message := pickle.load(self._process.stdout), Stage):
                limit, since = message.limit, time.monotonic()
            return message
        except OSError, EOFError, pickle.UnpicklingError:
            if limit is None:
                raise _Died(None) from None
            if time.monotonic() - since >= limit:
                cause = f"took over {limit:,.0f} seconds. Try a higher --timeout, with --retry."
                raise _Died(Refusal("timed_out", cause)) from None
            cause = (
                f"crashed its worker (exit status {self._process.wait()}). If memory ran out, try "
                f"fewer --workers, with --retry."
            )
            raise _Died(Refusal("crashed", cause)) from None

    def kill(self) -> None:
        self._process.kill()

    def close(self) -> None:
        self.kill()
        with suppress(OSError):
            self._process.stdin.close()
        self._process.stdout.close()
        self._process.wait()
