"""The finished part of a long run, kept beside its output so that the run can go on."""

import glob
import hashlib
import io
import os
import pickle
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from importlib.metadata import version
from pathlib import Path

from solvus.errors import SolvusError
from solvus.spool import Spool

_LIBRARIES = ("rdkit", "polars", "numpy", "onnxruntime")


def run_key(inputs: Iterable[object]) -> str:
    """A digest of all that a result depends on: these inputs, and solvus as it is installed."""
    package = Path(__file__).parent
    files = sorted(each for each in package.rglob("*.*") if "__pycache__" not in each.parts)
    stamps = [(each.name, each.stat().st_size, each.stat().st_mtime_ns) for each in files]
    total = hashlib.sha256(repr([stamps, *map(version, _LIBRARIES)]).encode())
    for each in inputs:
        total.update(pickle.dumps(each))
    return total.hexdigest()[:24]


@contextmanager
def journal(output: Path | None, key: str) -> Iterator[Spool]:
    """What earlier runs with this key finished. It is removed when the block succeeds.

    Without an output it is held in memory.
    """
    if output is None:
        yield Spool(io.BytesIO(), "memory")
        return
    path = output.with_name(f".{output.name}.{key}.unfinished")
    _remove(each for each in _beside(output, "unfinished") if each != path)
    try:
        path.touch(0o600)
        file = path.open("r+b")
    except OSError as error:
        raise SolvusError(f"cannot write {output}: {error.strerror}") from error
    with file:
        yield Spool(file, os.fspath(output.parent.resolve()))
    _remove([path, *_beside(output, "part")])


def _beside(output: Path, ending: str) -> list[Path]:
    start = f".{output.name}."
    found = output.parent.glob(f"{glob.escape(start)}*.{ending}")
    # Those of out.csv.gz start like those of out.csv.
    return [each for each in found if each.stem.removeprefix(start).isalnum()]


def _remove(paths: Iterable[Path]) -> None:
    for path in paths:
        with suppress(OSError):  # on Windows, another run may hold it open
            path.unlink()
