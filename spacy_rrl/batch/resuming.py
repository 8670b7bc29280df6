"""Opening a job's ledger, and finding what it has left to do."""

import hashlib
import json
import sqlite3
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from dataclasses import asdict
from typing import Any

from ..errors import InputError
from ..reading.items import Item, items_of
from ..reading.sources import Source
from ..reading.stores import store_of
from .ledger import UNREACHED, Ledger, Slot
from .outputs import OneFile, Output, Shards
from .tasks import Settings

SETTING_NAMES = {
    "model_digest": "another model",
    "roles": "another --role",
    "as_given": "another --as-given",
    "any_language": "another --any-language",
    "version": "another version of spacy-rrl",
    "format": "another --format",
}


@contextmanager
def open_ledger(output: Output, inputs: list[str], settings: Settings) -> Iterator[Ledger]:
    """Locked against other runs. It is removed if it is spent, or if there is nothing in it."""
    is_needed = True
    try:
        output.prepare()
        with closing(Ledger(output.ledger_path, output.read_part)) as ledger:
            try:
                _check_same_job(ledger, output, inputs, settings)
                output.start(ledger)
                ledger.drop_unreached()
                yield ledger
                output.finish(ledger)
            except BaseException:
                is_needed = ledger.has_work
                raise
            is_needed = not isinstance(output, OneFile)
    except (OSError, sqlite3.Error) as error:
        if getattr(error, "sqlite_errorcode", None) == sqlite3.SQLITE_BUSY:
            raise InputError(f"Another run is writing {output.path}.") from None
        cause = getattr(error, "strerror", None) or error
        raise InputError(f"Cannot write {output.path}: {cause}.") from None
    finally:
        if not is_needed:
            output.ledger_path.unlink()


def left_to_do(
    source: Source, ledger: Ledger, skip: Callable[[Source, int], None]
) -> Iterator[tuple[Slot, Item]]:
    """The items that have no record, or have changed since. `skip` hears how far the rest reach."""
    store = source.store
    file, done_stamp = ledger.file(store.key(source.path))
    is_gone = source.stamp is None and source.refusal
    if source.is_repeat or (done_stamp and (is_gone or done_stamp == source.stamp)):
        skip(source, source.size)
        return
    ledger.set_extent(file, None, None)
    for place, item in enumerate(items_of(source)):
        if item.is_unreached:
            yield Slot(file, UNREACHED, b""), item
            return
        if place == 0:
            ledger.note_input(store.key(store.root))
        digest = hashlib.sha256(repr(item.id).encode() + item.data).digest()[:12]
        earlier = ledger.digest_at(file, place)
        if earlier == digest:
            skip(source, item.position)
            continue
        if earlier and source.stamp is None:
            raise InputError(f"{item.name} is not what the earlier run was given.")
        if earlier:
            ledger.drop_places(file, place, place)
        yield Slot(file, place, digest), item
    if source.stamp:
        ledger.drop_places(file, place + 1)
        ledger.set_extent(file, source.stamp, place + 1)


def _check_same_job(ledger: Ledger, output: Output, inputs: list[str], settings: Settings) -> None:
    wanted: dict[str, Any] = json.loads(json.dumps(asdict(settings)))
    wanted["format"] = output.format if isinstance(output, Shards) else None
    if not ledger.has_work:
        ledger.begin(wanted)
        return
    earlier = ledger.settings
    others = [name for key, name in SETTING_NAMES.items() if earlier.get(key) != wanted[key]]
    # Were a collection moved, all of it would come twice.
    missing = ledger.inputs - {store_of(given).key(given) for given in inputs}
    if missing:
        others.append(f"the input {min(missing)}")
    if others:
        raise InputError(
            f"{output.path} was begun with {' and '.join(others)}. Run it as before, or choose "
            f"another output. To start over, {output.to_start_over}."
        )
