"""Any open file as one that can be peeked at, and that knows how far it has been read."""

import io
from typing import Any

lazy from fsspec.compression import compr

BUFFER = 2**16


class StoreError(Exception):
    """The disk or the network failed, and not the file. No decompressor catches this."""


class Stream(io.RawIOBase):
    def __init__(self, file: Any, *, is_stored: bool = False) -> None:
        self._file = file
        # `read` would wait on a pipe for a whole buffer.
        self._read = getattr(file, "read1", file.read)
        self._is_stored = is_stored
        self.bytes_read = 0

    def buffered(self) -> io.BufferedReader:
        return io.BufferedReader(self, BUFFER)

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        try:
            data = self._read(min(len(buffer), 16 * BUFFER))
        except Exception as error:
            if self._is_stored:
                raise StoreError from error
            raise
        buffer[: len(data)] = data
        self.bytes_read += len(data)
        return len(data)

    def seekable(self) -> bool:
        return self._is_stored and self._file.seekable()

    def seek(self, offset: int, whence: int = 0) -> int:
        return self._file.seek(offset, whence)

    def tell(self) -> int:
        return self._file.tell() if self.seekable() else self.bytes_read


def decompressed(file: Any, compression: str | None) -> Any:
    if compression is None:
        return file
    return Stream(compr[compression](file, mode="rb")).buffered()
