"""What a user is told when something is wrong."""

import difflib
import importlib
import re
from collections.abc import Iterable, Sequence
from types import ModuleType


class SolvusError(ValueError):
    """A problem that the user can mend. The message is one line and names the cause."""


def require_extra(module: str, extra: str) -> ModuleType:
    """Import an optional dependency, or say which extra installs it."""
    try:
        return importlib.import_module(module)
    except ModuleNotFoundError as error:
        raise SolvusError(
            f'this needs {module}: in your copy of solvus, run pip install ".[{extra}]"'
        ) from error


def did_you_mean(text: str, options: Iterable[str]) -> str:
    """A clause that names the nearest option, or nothing if none is near."""
    by_lower_case = {option.lower(): option for option in options}
    nearest = difflib.get_close_matches(text.lower(), by_lower_case, n=1, cutoff=0.75)
    return f"; did you mean {by_lower_case[nearest[0]]!r}?" if nearest else ""


def require_among(what: str, values: Iterable[object], options: Sequence[str]) -> None:
    for value in values:
        if value not in options:
            raise SolvusError(
                f"there is no {what} {quoted(str(value))}; the options are {', '.join(options)}"
                + did_you_mean(str(value), options)
            )


def listed(names: Sequence[str], most: int = 12) -> str:
    more = f" and {len(names) - most} more" if len(names) > most else ""
    return ", ".join(quoted(name, 40) for name in names[:most]) + more


def printable(text: str) -> str:
    """A user's text without the codes that a terminal would obey."""
    return re.sub(r"[\x00-\x1f\x7f-\x9f]", " ", text)


def quoted(text: str, width: int = 60) -> str:
    """A user's text as it stands in a message: on one line, and cut short."""
    return repr(text if len(text) <= width else text[: width - 3] + "...")
