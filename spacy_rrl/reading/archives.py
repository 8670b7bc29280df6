"""The files in a tar or zip archive, in its own order. Nothing is unpacked to disk."""

import tarfile
import zipfile
from collections.abc import Callable, Iterator
from functools import partial
from typing import Any, NoReturn

from .judgment import Refusal

# A member's name, and what opens it. It can be opened only until the next is asked for.
Member = tuple[str, Callable[[], Any]]

CUT_SHORT = "is cut short. Download it again."


def is_tar(head: bytes) -> bool:
    return head[257:263] in (b"ustar\0", b"ustar ") and b"\0" in head[:257]


def tar_members(file: Any) -> Iterator[Member]:
    # Archives that were joined end to end have zeros between them.
    archive: Any
    with tarfile.open(fileobj=file, mode="r|", tarinfo=_Header, ignore_zeros=True) as archive:
        while member := archive.next():
            # It would keep every header.
            archive.members.clear()
            if member.isfile():
                yield member.name, partial(archive.extractfile, member)
            elif not member.isdir():
                yield member.name, partial(_refuse, "unreadable", "is a link or a device.")


def zip_members(file: Any) -> Iterator[Member]:
    if not file.seekable():
        _refuse("unreadable", "is a zip inside another archive. Unpack the outer one.")
    with zipfile.ZipFile(file) as archive:
        for member in archive.infolist():
            if member.flag_bits & 1:
                remedy = "is encrypted. Unpack the archive with its password."
                yield member.filename, partial(_refuse, "encrypted", remedy)
            elif not member.is_dir():
                yield member.filename, partial(archive.open, member)


class _Header(tarfile.TarInfo):
    """tarfile takes a damaged or missing header for the archive's end, and says nothing."""

    @classmethod
    def fromtarfile(cls, archive: Any) -> Any:
        errors: Any = tarfile
        may_end, archive.may_end = getattr(archive, "may_end", False), False
        try:
            return super().fromtarfile(archive)
        except errors.EOFHeaderError:
            archive.may_end = True
            raise
        except errors.EmptyHeaderError, errors.TruncatedHeaderError:
            if may_end:
                raise errors.EmptyHeaderError from None
            _refuse("truncated", CUT_SHORT)
        except errors.InvalidHeaderError:
            _refuse(
                "unreadable",
                f"is no tar archive from byte {archive.offset:,} on. Download it again.",
            )


def _refuse(status: str, message: str) -> NoReturn:
    raise Refusal(status, message) from None
