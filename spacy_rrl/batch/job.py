"""One run of `spacy-rrl label`: inputs, through a pool of workers, to a stream or an output."""

import json
from collections import Counter
from collections.abc import Callable, Generator, Iterator
from contextlib import AbstractContextManager, closing
from dataclasses import dataclass
from itertools import chain, islice

from ..export.records import Record
from ..reading.items import Item, items_of
from ..reading.sources import find_sources
from .dispatch import in_order
from .meter import Meter
from .outputs import Output
from .pools import Pool, cores, dask_pool, default_workers, local_pool
from .resuming import left_to_do, open_ledger
from .supervision import STOPPED_STATUSES
from .tasks import Outcome, Task


@dataclass(frozen=True)
class Job:
    inputs: list[str]
    task: Task
    workers: int | None = None
    scheduler: str | None = None

    def records(self) -> Generator[Record]:
        work = ((None, item) for source in find_sources(self.inputs) for item in items_of(source))
        with closing(self._label(work)) as batches:
            for batch in batches:
                yield from (json.loads(outcome.line) for _, outcome in batch)

    def write(
        self, output: Output, tell: Callable[[str, str | None], None], *, retry: bool = False
    ) -> Counter[tuple[str, bool]]:
        """`tell` hears each new record's status and message. The tally is of the whole output."""
        with (
            open_ledger(output, self.inputs, self.task.settings) as ledger,
            closing(Meter(self.inputs)) as meter,
        ):
            for status in STOPPED_STATUSES if retry else ():
                ledger.drop_status(status)
            work = (
                ((slot, meter.reach(source, item.position)), item)
                for source in find_sources(self.inputs)
                for slot, item in left_to_do(source, ledger, meter.skip)
            )
            with closing(self._label(work)) as batches:
                for batch in batches:
                    for (slot, size), outcome in batch:
                        ledger.add(slot, outcome)
                        output.keep_up(ledger)
                        tell(outcome.status, outcome.message)
                        meter.advance(size)
                    ledger.commit()
            ledger.commit()
            return ledger.tally()

    def _label[Ticket](
        self, work: Iterator[tuple[Ticket, Item]]
    ) -> Generator[list[tuple[Ticket, Outcome]]]:
        pool: AbstractContextManager[Pool]
        if self.scheduler:
            pool = dask_pool(self.task, self.scheduler)
        else:
            # A few judgments share out the cores as threads.
            first = list(islice(work, self.workers or default_workers(self.task.gpu_id)))
            workers = max(len(first), 1)
            pool = local_pool(self.task, workers, max(cores() // workers, 1))
            work = chain(first, work)
        with pool as opened:
            yield from in_order(work, opened)
