"""Writing a file whole or not at all."""

import os
from collections.abc import Iterator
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
