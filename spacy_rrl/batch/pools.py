"""Where batches run: on this machine's cores, or on a Dask cluster."""

import threading
import time
from collections.abc import Callable, Iterator
from concurrent.futures import CancelledError, Future, ThreadPoolExecutor
from contextlib import contextmanager, suppress
from dataclasses import replace
from functools import lru_cache, partial
from typing import NamedTuple

lazy from loky import cpu_count
lazy from psutil import virtual_memory

from ..errors import RRLError
from ..reading.items import Item
from .supervision import abandon, end_idle_workers, label_batch
from .tasks import Answer, Task

BYTES_A_WORKER = 1.5e9
SECONDS_BETWEEN_COUNTS = 5


class Pool(NamedTuple):
    submit: Callable[[list[Item]], Future[Answer]]
    # How many batches can run at once.
    slots: Callable[[], int]


def cores() -> int:
    # Unlike the standard library's count, this heeds a container's quota.
    return cpu_count()


def default_workers(gpu_id: int) -> int:
    if gpu_id >= 0:
        return 1
    return max(min(cores(), int(virtual_memory().available / BYTES_A_WORKER)), 1)


@contextmanager
def local_pool(task: Task, workers: int, threads: int) -> Iterator[Pool]:
    task = replace(task, threads=threads, is_alone=workers == 1)
    stop = threading.Event()
    executor = ThreadPoolExecutor(workers)
    try:
        yield Pool(lambda items: executor.submit(label_batch, task, items, stop), lambda: workers)
    finally:
        abandon(stop)
        executor.shutdown(cancel_futures=True)


@contextmanager
def dask_pool(task: Task, address: str) -> Iterator[Pool]:
    try:
        from distributed import Client, KilledWorker
    except ImportError:
        raise RRLError('A cluster needs Dask. In the checkout: pip install ".[dask]"') from None
    try:
        client = Client(address, set_as_default=False)
    except (OSError, ValueError, TypeError) as error:
        raise RRLError(f"Cannot reach a Dask scheduler at {address}: {error}") from None
    executor = client.get_executor(pure=False)

    def submit(items: list[Item]) -> Future[Answer]:
        # Wrapped, or Dask would search the items for tasks and futures.
        return executor.submit(partial(label_batch, task, items))

    @lru_cache(maxsize=1)
    def threads(_period: float) -> int:
        return max(sum(client.nthreads().values()), 1)

    with client:
        try:
            yield Pool(submit, lambda: threads(time.monotonic() // SECONDS_BETWEEN_COUNTS))
        except (CancelledError, KilledWorker, OSError) as error:
            raise RRLError(f"The cluster at {address} failed: {error!r}") from None
        with suppress(OSError):
            client.run(end_idle_workers, on_error="ignore")
