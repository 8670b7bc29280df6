"""The process that reads and labels. It is apart so that a file can crash or hang nothing else."""

import faulthandler
import gc
import os
import pickle
import signal
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import lru_cache
from queue import SimpleQueue
from typing import Any

lazy import torch

from .. import __version__, progress
from ..errors import RRLError
from ..export.labelling import Labeller
from ..export.records import only
from ..reading.items import Item
from ..reading.reader import Reader
from .tasks import Answer, Outcome, Stage, Task, find_model
lazy from ..pipeline.loading import use_gpu

# Labelling is allowed the timeout again for each so many characters.
CHARACTERS_A_TIMEOUT = 25_000

Send = Callable[[Any], None]


def main() -> None:
    # Ctrl-C is for the parent, which then ends this process.
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    answers = os.fdopen(os.dup(1), "wb")
    # What a library prints must not get among the answers.
    os.dup2(2, 1)
    requests: SimpleQueue = SimpleQueue()
    threading.Thread(target=_listen, args=[requests], daemon=True).start()

    def send(message: Any) -> None:
        pickle.dump(message, answers)
        answers.flush()

    while True:
        task, items = requests.get()
        try:
            send(_answer(task, items, send))
        except RRLError as error:
            send(RRLError(str(error)))


def _listen(requests: SimpleQueue) -> None:
    """Even in mid-work, this process ends with its parent."""
    # Not sys.stdin, whose lock Python needs on its way out.
    with open(0, "rb", closefd=False) as pipe:
        try:
            while True:
                requests.put(pickle.load(pipe))
        finally:
            os._exit(0)


def _answer(task: Task, items: list[Item], send: Send) -> Answer:
    settings = task.settings
    if settings.version != __version__:
        raise RRLError(f"A worker has spacy-rrl {__version__}, and this is {settings.version}.")
    labeller = _labeller(task.model, settings.model_digest, settings.as_given, task.gpu_id)
    if settings.roles:
        _load(labeller)
        labeller.check_roles(settings.roles)
    # Several workers' bars would overwrite one another.
    progress.is_muted = not task.is_alone
    times: list[float] = []
    with _within(task.timeout, send, times):
        judgments = list(map(Reader(settings.as_given, settings.any_language), items))
    characters = sum(len(judgment.text) for judgment in judgments)
    if characters:
        _load(labeller)
        _use_threads(task.threads)
    with _within(task.timeout * (1 + characters / CHARACTERS_A_TIMEOUT), send, times):
        records = labeller.records(judgments)
        outcomes = [Outcome.of(only(record, settings.roles)) for record in records]
    return Answer(outcomes, sum(times))


@lru_cache(maxsize=1)
def _labeller(model: str, digest: str, as_given: bool, gpu_id: int) -> Labeller:
    if find_model(model).digest != digest:
        raise RRLError(f"A worker's '{model}' is not the one that this job started with.")
    if gpu_id >= 0:
        use_gpu(gpu_id)
    return Labeller(model, as_given)


@lru_cache(maxsize=1)
def _load(labeller: Labeller) -> None:
    """Searching the libraries' objects for garbage would take a sixth of the start-up."""
    gc.disable()
    try:
        labeller.load()
        gc.freeze()
    finally:
        gc.enable()


def _use_threads(threads: int) -> None:
    torch.set_num_threads(min(threads, _most_threads()))


@lru_cache
def _most_threads() -> int:
    """Torch's first choice, which heeds OMP_NUM_THREADS."""
    return torch.get_num_threads()


@contextmanager
def _within(seconds: float, send: Send, times: list[float]) -> Iterator[None]:
    """This watchdog needs no GIL, so it also ends a hang inside C."""
    send(Stage(seconds))
    started = time.monotonic()
    with open(os.devnull, "w") as nowhere:
        # With a second in hand, so that the parent's clock agrees that time ran out.
        faulthandler.dump_traceback_later(seconds + 1, file=nowhere, exit=True)
        try:
            yield
        finally:
            faulthandler.cancel_dump_traceback_later()
    times.append(time.monotonic() - started)
    send(Stage(None))


if __name__ == "__main__":
    main()
