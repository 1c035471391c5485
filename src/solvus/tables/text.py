"""A user's file as bytes or as lines of text, gzipped or not."""

import codecs
import gzip
import io
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from solvus.errors import SolvusError

MAX_WHOLE_BYTES = 2 * 1024**3
MAX_LINE_CHARACTERS = 10_000_000
# Real tables shrink to a fifth, and SD files to a thirtieth.
MAX_GZIP_RATIO, _ANY_GZIP_BYTES = 200, 100 * 1024**2
_MAX_TEXT_BYTES = 10 * 1024**2
_NOT_TEXT = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0", b"\x1f\x8b")
_OR_WINDOWS = "solvus.windows-1252"


def _as_windows_text(error: UnicodeError) -> tuple[str, int]:
    assert isinstance(error, UnicodeDecodeError)
    return error.object[error.start : error.end].decode("windows-1252", "replace"), error.end


codecs.register_error(_OR_WINDOWS, _as_windows_text)


def is_gzipped(path: Path) -> bool:
    return path.suffix.lower() == ".gz"


@contextmanager
def _opened(path: Path) -> Iterator[io.BufferedReader | gzip.GzipFile]:
    try:
        with gzip.GzipFile(path) if is_gzipped(path) else path.open("rb") as file:
            yield file
    except (OSError, EOFError, zlib.error) as error:
        raise SolvusError(
            f"cannot read {path}: {getattr(error, 'strerror', '') or error}"
        ) from error


def unpacked_size(path: Path) -> int:
    """In bytes. A gzip file does not say, so it is unpacked as far as its limit."""
    with _opened(path) as file:
        if not is_gzipped(path):
            return path.stat().st_size
        most, size = max(MAX_GZIP_RATIO * path.stat().st_size, _ANY_GZIP_BYTES), 0
        while size <= most and (block := file.read(1024**2)):
            size += len(block)
    if size > most:
        raise SolvusError(
            f"{path} unpacks to more than the limit of {MAX_GZIP_RATIO} times its size; unpack it"
        )
    return size


def require_room(path: Path, size: int) -> None:
    """Refuse a file that would have to be held whole, and is too large for that."""
    if size > MAX_WHOLE_BYTES:
        raise SolvusError(f"{path} holds more than the limit of 2 GB; split it")


def read_bytes(path: Path) -> bytes:
    require_room(path, unpacked_size(path))
    with _opened(path) as file:
        return file.read()


def read_lines(path: Path) -> Iterator[str]:
    """Each line, with its own ending."""
    with _opened(path) as file:
        if (start := file.peek(4)).startswith(_NOT_TEXT):
            raise SolvusError(f"{path.name} is a workbook or an archive, not text; mend its ending")
        is_wide = start.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE))
        with io.TextIOWrapper(file, "utf-16" if is_wide else "utf-8-sig", _OR_WINDOWS, "") as text:
            while line := text.readline(MAX_LINE_CHARACTERS + 1):
                if len(line) > MAX_LINE_CHARACTERS:
                    raise SolvusError(
                        f"{path.name} has a line longer than the limit of "
                        f"{MAX_LINE_CHARACTERS:,} characters"
                    )
                yield line


def read_text(path: Path) -> str:
    """A small file that is no table, such as a recipe."""
    if unpacked_size(path) > _MAX_TEXT_BYTES:
        raise SolvusError(f"{path} is larger than the limit of 10 MB")
    return "".join(read_lines(path))
