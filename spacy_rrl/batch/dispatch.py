"""Items to a pool in batches, and their outcomes back in order."""

from collections import deque
from collections.abc import Iterator
from concurrent.futures import FIRST_COMPLETED, Future, wait

from ..reading.items import Item
from .pools import Pool
from .tasks import Answer, Outcome

# A batch is sized to take this long, or longer if a large pool would swamp its scheduler.
SECONDS_A_BATCH = 0.5
BATCHES_A_SECOND = 100
MOST_ITEMS, MOST_BYTES = 256, 4_000_000
# Finished work that may wait behind a slow batch, before the pool is left to run dry.
MOST_BYTES_WAITING = 256_000_000


def in_order[Ticket](
    work: Iterator[tuple[Ticket, Item]], pool: Pool
) -> Iterator[list[tuple[Ticket, Outcome]]]:
    queue: deque[tuple[Future[Answer], list[Ticket]]] = deque()
    running: dict[Future[Answer], int] = {}
    budget, waiting = 0.0, 0
    while True:
        slots = pool.slots()
        while len(running) < 2 * slots and waiting < MOST_BYTES_WAITING:
            tickets, items, size = _take(work, budget)
            if not items:
                break
            future = pool.submit(items)
            queue.append((future, tickets))
            running[future] = size
        if not queue:
            return
        # With a timeout, as a cluster can grow.
        for future in wait(running, timeout=5, return_when=FIRST_COMPLETED).done:
            answer, size = future.result(), running.pop(future)
            waiting += _size(answer)
            wanted = max(SECONDS_A_BATCH, slots / BATCHES_A_SECOND)
            # It grows by steps, as a refused file takes no time.
            budget = min(size * min(wanted / max(answer.seconds, 1e-6), 2), MOST_BYTES)
        while queue and queue[0][0] not in running:
            future, tickets = queue.popleft()
            waiting -= _size(future.result())
            yield list(zip(tickets, future.result().outcomes, strict=True))


def _take[Ticket](
    work: Iterator[tuple[Ticket, Item]], budget: float
) -> tuple[list[Ticket], list[Item], int]:
    tickets, items, size = [], [], 0
    for ticket, item in work:
        tickets.append(ticket)
        items.append(item)
        size += len(item.data)
        if size >= budget or len(items) == MOST_ITEMS:
            break
    return tickets, items, size


def _size(answer: Answer) -> int:
    return sum(len(outcome.line) for outcome in answer.outcomes)
