"""Reads a stream through gzip, bzip2, xz or Zstandard, whichever its first bytes call for."""

import io
import lzma
import re
import sys
import zlib
from importlib import import_module
from types import SimpleNamespace
from typing import IO, Any, cast

from dejalu.errors import UnreadableError
from dejalu.reading import zips

STOPS_SHORT = "it stops short; download or copy it again"

ZSTD = "compression.zstd" if sys.version_info >= (3, 14) else "backports.zstd"
_MODULES = {
    re.compile(rb"\x1f\x8b"): "gzip",
    re.compile(rb"BZh[1-9]"): "bz2",
    re.compile(rb"\xfd7zXZ"): "lzma",
    re.compile(rb"\x28\xb5\x2f\xfd|[\x50-\x5f]\x2a\x4d\x18"): ZSTD,
}
_BUFFER = 1 << 18
_HEAD = 1 << 14


class Counting(io.RawIOBase):
    """Knows how much of a stream has been read."""

    def __init__(self, stream: IO[bytes]) -> None:
        self._stream = stream
        self.count = 0

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        data = self._read(len(buffer))
        buffer[: len(data)] = data
        self.count += len(data)
        return len(data)

    def _read(self, size: int) -> bytes:
        return self._stream.read(size)


class _Unpacking(Counting):
    def __init__(self, module: str, stream: IO[bytes], limited: bool) -> None:
        library = import_module(module)
        self._packed, self._limited = Counting(stream), limited
        self._damage = zlib.error, lzma.LZMAError, getattr(library, "ZstdError", OSError)
        super().__init__(without_waiting(library.open(self._packed)))

    def _read(self, size: int) -> bytes:
        if self._limited:
            zips.require_honest_packing(self.count, self._packed.count)
        try:
            return super()._read(size)
        except EOFError as error:
            raise UnreadableError(STOPS_SHORT) from error
        except self._damage as error:
            if getattr(error, "errno", None):  # the disk's fault, not the data's
                raise
            raise UnreadableError("it is damaged; download or copy it again") from error


def unpacked(stream: IO[bytes], limited: bool = True) -> io.BufferedReader:
    """The stream as it is, if it is not compressed. Closing the result leaves it open."""
    buffered: io.BufferedReader = io.BufferedReader(Counting(stream), _BUFFER)
    start = buffered.peek()
    for sign, module in _MODULES.items():
        if sign.match(start):
            return io.BufferedReader(_Unpacking(module, buffered, limited), _BUFFER)
    return buffered


def without_waiting(stream: IO[bytes]) -> IO[bytes]:
    """Reads give what is at hand. One that waits to be full loses all that it has at a break."""
    return cast("IO[bytes]", SimpleNamespace(read=getattr(stream, "read1", stream.read)))


def head(stream: IO[bytes]) -> bytes:
    inside, start = unpacked(stream), b""
    try:
        while len(start) < _HEAD and (more := inside.read1(_HEAD)):
            start += more
    except UnreadableError:  # what came before the break may still say what the file is
        pass
    return start
