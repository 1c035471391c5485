"""Finished work on disk, under a digest of all that it depends on."""

import hashlib
import tempfile
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import rdkit

from solvus import __version__
from solvus.errors import SolvusError
from solvus.files import make_folder, write_text
from solvus.storage.archive import read_archive, write_archive
from solvus.storage.parts import put_together, take_apart

FOLDER_NAME = ".solvus-cache"


def digest(*parts: object) -> str:
    """A key for these arrays and plain values, and for the versions that compute from them."""
    total = hashlib.sha256(f"{__version__} {rdkit.__version__}".encode())
    for part in parts:
        content = part.tobytes() if isinstance(part, np.ndarray) else repr(part).encode()
        total.update(hashlib.sha256(content).digest())
    return total.hexdigest()[:32]


@dataclass(frozen=True)
class Cache:
    """Entries have the form of a model file, so reading one runs no code."""

    folder: Path

    def path(self, key: str) -> Path:
        return self.folder / key

    def __contains__(self, key: str) -> bool:
        return self.path(key).exists()

    def require_shared(self) -> None:
        """For a worker, which may be on another machine."""
        if not self.folder.is_dir():
            raise SolvusError(
                f"a worker cannot see the cache {self.folder}; give --cache a folder that every "
                "machine has at the same path"
            )

    def save(self, key: str, part: Any) -> None:
        members: dict[str, Any] = {}
        write_archive(self.path(key), {"part": take_apart(part, members, "part")}, members)

    def load(self, key: str, class_named: Callable[[str], type]) -> Any:
        try:
            archive = read_archive(self.path(key))
        except SolvusError as error:
            self.path(key).unlink(missing_ok=True)
            raise SolvusError(
                f"an entry of the cache {self.folder} was damaged, and is now removed: run again"
            ) from error
        return put_together(archive.manifest["part"], archive.members, class_named)


@contextmanager
def opened(folder: Path | None) -> Iterator[Cache]:
    """A cache in `folder`, or without one a cache that lasts only for this block."""
    if folder is None:
        with tempfile.TemporaryDirectory(prefix="solvus-") as temporary:
            yield Cache(Path(temporary))
        return
    if folder.is_file():
        raise SolvusError(f"the cache {folder} is a file; give --cache a folder")
    if not folder.exists():
        make_folder(folder)
        write_text(folder / ".gitignore", "*\n")  # its entries give the user's structures away
    yield Cache(folder)
