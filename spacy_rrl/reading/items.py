"""A file, unpacked into one item for each judgment. An item can be sent to another process."""

import tarfile
from collections.abc import Callable, Iterator
from contextlib import ExitStack
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

from .archives import CUT_SHORT, is_tar, tar_members, zip_members
from .entries import content_of, id_of, read_entries
from .formats import is_json, read_data
from .judgment import Refusal
from .names import ARCHIVES, is_hidden, kind_of, refusal_by_name
from .sources import Source, unreadable
from .stores import STDIN, WEB
from .streams import StoreError, Stream, decompressed

# An archive can be made to hold itself.
DEEPEST = 3


@dataclass(frozen=True)
class Item:
    id: str | int
    source: str
    # What messages call it.
    name: str
    suffix: str = ""
    # A file's bytes, a JSON entry's fields, or a Refusal.
    content: Any = None
    # The fault was the disk's or the network's, so another try may do better.
    is_unreached: bool = False
    # How much of its source had been read when it was complete.
    position: int = 0

    @cached_property
    def data(self) -> bytes:
        """The content as bytes, for measuring and comparing it."""
        return self.content if isinstance(self.content, bytes) else ascii(self.content).encode()

    def __getstate__(self) -> dict[str, Any]:
        return {name: value for name, value in vars(self).items() if name != "data"}


def items_of(source: Source) -> Iterator[Item]:
    """At least one. What goes wrong becomes an item too."""
    shown = source.store.shown(source.path)
    whole = Item(source.id, shown, "Standard input" if shown == STDIN else shown)
    if source.refusal:
        yield replace(whole, content=source.refusal, is_unreached=source.stamp is None)
        return
    name = shown.partition("?")[0] if shown.startswith(WEB) else shown
    with ExitStack() as stack:
        try:
            opened = source.store.open(source.path, seekable=kind_of(name)[0] == ".zip")
            stream = Stream(stack.enter_context(opened), is_stored=True)
            for item in _items(stream.buffered, name, whole, 0):
                yield replace(item, position=min(stream.bytes_read, source.size))
        except Exception as error:
            cause: Any = error.__cause__ if isinstance(error, StoreError) else error
            yield replace(whole, content=unreadable(cause), is_unreached=True)


def _items(open_file: Callable[[], Any], name: str, whole: Item, depth: int) -> Iterator[Item]:
    suffix, compression = kind_of(name)
    try:
        file = decompressed(open_file(), compression)
        head = file.peek(512)
        if suffix in ARCHIVES or is_tar(head):
            found = _members(file, suffix, whole, depth)
        elif is_json(head, suffix):
            found = _entries(file, suffix, whole)
        else:
            found = iter([replace(whole, suffix=suffix, content=read_data(file))])
        item = None
        for item in found:
            yield item
        if item is None:
            raise Refusal("empty", "holds no judgments.")
    except StoreError:
        raise
    except EOFError, tarfile.ReadError:
        yield replace(whole, content=Refusal("truncated", CUT_SHORT))
    # Whatever one odd file does to a decompressor, the other files must go on.
    except Exception as error:
        yield replace(whole, content=unreadable(error))


def _members(file: Any, suffix: str, archive: Item, depth: int) -> Iterator[Item]:
    if depth == DEEPEST:
        raise Refusal("unreadable", f"is an archive inside {DEEPEST} others. Unpack those.")
    for name, open_member in (zip_members if suffix == ".zip" else tar_members)(file):
        if any(map(is_hidden, name.split("/"))):
            continue
        name = name.removeprefix("./").lstrip("/")
        path = f"{archive.source}/{name}"
        member = Item(f"{archive.id}/{name}", path, path)
        if refusal := refusal_by_name(name, "an archive"):
            yield replace(member, content=refusal)
        else:
            yield from _items(_buffering(open_member), name, member, depth + 1)


def _buffering(open_member: Callable[[], Any]) -> Callable[[], Any]:
    return lambda: Stream(open_member()).buffered()


def _entries(file: Any, suffix: str, whole: Item) -> Iterator[Item]:
    for place, value in read_entries(file, suffix):
        own_id = id_of(value)
        yield replace(
            whole,
            id=f"{whole.id}:{place}" if own_id is None else own_id,
            name=f"{whole.name}, entry {place}" + ("," if own_id is None else f" (id {own_id}),"),
            content=content_of(value),
        )
