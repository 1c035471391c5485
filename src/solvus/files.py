"""Writing a file whole or not at all."""

import os
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path

from solvus.errors import SolvusError


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """Yield a path to write to, which takes the place of `path` once the block succeeds."""
    draft = path.with_name(f".{path.name}.{os.getpid()}.part")
    try:
        yield draft
        if path.exists():
            draft.chmod(path.stat().st_mode)
        draft.replace(path)
    except OSError as error:
        hint = " (is it open in another program?)" if isinstance(error, PermissionError) else ""
        raise SolvusError(f"cannot write {path}: {error.strerror or error}{hint}") from error
    finally:
        draft.unlink(missing_ok=True)


def check_output(path: Path, *inputs: object) -> None:
    """Refuse, before any work, an output that cannot be written or would replace an input."""
    if path.is_dir():
        raise SolvusError(f"the output {path} is a folder; name a file")
    if not path.parent.is_dir():
        raise SolvusError(f"cannot write {path}: there is no folder {path.parent}")
    for source in inputs:
        is_file = isinstance(source, str | os.PathLike) and os.path.isfile(source)  # noqa: PTH113
        if is_file and path.exists() and path.samefile(str(source)):
            raise SolvusError(f"the output {path} is also an input; choose another name")


def check_folder(folder: Path, names: Iterable[str], *inputs: object) -> None:
    """The same for a folder of results, which need not exist yet."""
    if folder.exists() and not folder.is_dir():
        raise SolvusError(f"the output {folder} is a file; name a folder")
    for name in names if folder.exists() else ():
        check_output(folder / name, *inputs)


def make_folder(folder: Path) -> None:
    try:
        folder.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise SolvusError(f"cannot make the folder {folder}: {error.strerror}") from error


def write_text(path: Path, text: str) -> None:
    with replacing(path) as draft:
        draft.write_text(text, encoding="utf-8")
