"""The model file: a zip of a versioned JSON manifest, arrays and ONNX graphs. Never a pickle."""

import io
import json
import zipfile
import zlib
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from solvus.errors import SolvusError
from solvus.files import replacing

FORMAT_VERSION = 1
MAX_UNPACKED_BYTES = 2 * 1024**3
MAX_MANIFEST_BYTES = 50 * 1024**2
SHIPPED = Path(__file__).parent.parent / "shipped"
_MANIFEST = "manifest.json"


@dataclass(frozen=True)
class Archive:
    """A manifest, and members by name: an array where the name ends in `.npy`, else bytes."""

    manifest: dict[str, Any]
    members: Mapping[str, Any]


def write_archive(
    path: Path, manifest: Mapping[str, Any], members: Mapping[str, bytes | NDArray[Any]]
) -> None:
    """Write a model file. The same contents always give the same bytes."""
    stamped = {"format_version": FORMAT_VERSION, **manifest}
    contents = {_MANIFEST: json.dumps(stamped, indent=1).encode(), **members}
    with replacing(path) as draft, zipfile.ZipFile(draft, "w") as archive:
        for name, member in contents.items():
            archive.writestr(zipfile.ZipInfo(name), _as_bytes(member), zipfile.ZIP_DEFLATED)


def read_archive(path: Path) -> Archive:
    try:
        with zipfile.ZipFile(path) as archive:
            if sum(entry.file_size for entry in archive.infolist()) > MAX_UNPACKED_BYTES:
                raise SolvusError(f"{path} unpacks to more than the limit of 2 GB")
            if archive.getinfo(_MANIFEST).file_size > MAX_MANIFEST_BYTES:
                raise SolvusError(f"the manifest of {path} is larger than the limit of 50 MB")
            manifest = json.loads(_read_member(archive, _MANIFEST))
            if manifest["format_version"] > FORMAT_VERSION:
                raise SolvusError(
                    f"{path} was written by a newer solvus (format {manifest['format_version']}; "
                    f"this one reads up to {FORMAT_VERSION}): upgrade solvus to open it"
                )
            names = [name for name in archive.namelist() if name != _MANIFEST]
            members = {name: _from_bytes(name, _read_member(archive, name)) for name in names}
    except SolvusError:
        raise
    except OSError as error:
        raise SolvusError(f"cannot read the model {path}: {error.strerror}") from error
    except (
        zipfile.BadZipFile,
        zlib.error,
        EOFError,
        KeyError,
        TypeError,
        ValueError,
        MemoryError,
        RuntimeError,
    ) as error:
        raise SolvusError(
            f"{path} is truncated, damaged or not a solvus model ({error})"
        ) from error
    return Archive(manifest, members)


def _read_member(archive: zipfile.ZipFile, name: str) -> bytes:
    """No more than its stated size. Only deflating can be stopped there."""
    entry = archive.getinfo(name)
    if entry.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
        raise zipfile.BadZipFile(f"{name} is packed in another way")
    with archive.open(entry) as member:
        return member.read(entry.file_size + 1)


def _as_bytes(member: bytes | NDArray[Any]) -> bytes:
    if isinstance(member, bytes):
        return member
    buffer = io.BytesIO()
    np.save(buffer, member, allow_pickle=False)
    return buffer.getvalue()


def _from_bytes(name: str, content: bytes) -> Any:
    return np.load(io.BytesIO(content), allow_pickle=False) if name.endswith(".npy") else content
