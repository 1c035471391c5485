"""Frames kept in a file rather than in memory, each with a few facts."""

import json
import struct
import zlib
from collections.abc import Iterator
from typing import IO, Any

import polars as pl

from solvus.errors import SolvusError

# The lengths of a record's facts and of its frame, and their checksum.
_HEADER = struct.Struct("<QQI")


class Spool:
    """Records in order. It takes up those that `file` holds, as far as they are whole."""

    def __init__(self, file: IO[bytes], place: str) -> None:
        self._file, self._place = file, place
        self._starts = [0]
        size = file.seek(0, 2)
        while self._is_whole(self._starts[-1], size):
            self._starts.append(file.tell())

    def __len__(self) -> int:
        return len(self._starts) - 1

    def __iter__(self) -> Iterator[tuple[pl.DataFrame, Any]]:
        for start in self._starts[:-1]:
            self._file.seek(start)
            facts, frame, _ = _HEADER.unpack(self._file.read(_HEADER.size))
            known = json.loads(self._file.read(facts))
            yield pl.read_ipc(self._file.read(frame)), known

    def append(self, frame: pl.DataFrame, facts: object) -> None:
        known = json.dumps(facts).encode()
        content = known + frame.write_ipc(None, compression="lz4").getvalue()
        header = _HEADER.pack(len(known), len(content) - len(known), zlib.crc32(content))
        try:
            self._file.seek(self._starts[-1])
            self._file.write(header + content)
            self._file.flush()
        except OSError as error:
            raise SolvusError(f"cannot write in {self._place}: {error.strerror}") from error
        self._starts.append(self._file.tell())

    def _is_whole(self, start: int, size: int) -> bool:
        if start + _HEADER.size > size:
            return False
        self._file.seek(start)
        facts, frame, checksum = _HEADER.unpack(self._file.read(_HEADER.size))
        fits = facts > 0 and self._file.tell() + facts + frame <= size
        return fits and zlib.crc32(self._file.read(facts + frame)) == checksum
