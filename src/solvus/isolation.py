"""Calls in child processes, so that one that hangs or crashes takes nothing else with it.

A pool will not do: it cannot stop one call, one death breaks all of it, and Dask's workers may
not start one.
"""

import faulthandler
import os
import pickle
import subprocess
import sys
import threading
import time
import weakref
from collections.abc import Callable, Sized
from contextlib import suppress
from typing import IO, Any

import cloudpickle

from solvus.errors import SolvusError
from solvus.parallel import ONE_THREAD

_PATIENCE = 10  # times the usual seconds for each row
_GONE = (EOFError, OSError, pickle.UnpicklingError)


class CallFailed(Exception):
    """The call raised something that is not a `SolvusError`."""


class CallLost(CallFailed):
    """The call hung, or its process died."""


def attempt(function: Callable[[Any], Any], argument: Any) -> Any:
    """Call it in this process."""
    try:
        return function(argument)
    except SolvusError:
        raise
    except Exception as error:
        reason = " ".join(str(error).split())[:120]
        raise CallFailed(f"failed ({type(error).__name__}: {reason})") from error


class Guard:
    """Calls `function` on some rows, in a process for each thread that calls at once.

    The function is sent to each process once. A call has `seconds`, and more for each row.
    A copy that is sent to another machine starts its own processes, which end when it is dropped.
    """

    def __init__(self, function: Callable[[Any], Any], seconds: float) -> None:
        self._function, self._seconds = function, seconds
        self._lock = threading.Lock()
        self._idle: list[subprocess.Popen[bytes]] = []
        self._children: list[subprocess.Popen[bytes]] = []
        self._spent, self._rows = 0.0, 0
        self.close = weakref.finalize(self, _stop_all, self._children, self._lock)

    def __reduce__(self) -> tuple[type, tuple[Any, ...]]:
        return Guard, (self._function, self._seconds)

    def __call__(self, rows: Sized) -> Any:
        limit = self._seconds + _PATIENCE * len(rows) * self._spent / max(self._rows, 1)
        # A process may die of something else than its rows, so they get a second one.
        for is_last in (False, True):
            if (child := self._child(is_last)) is None:
                continue
            start = time.monotonic()
            try:
                outcome = _exchange(child, (rows, limit))
            except _GONE:
                _stop(child)
                if time.monotonic() - start >= limit:
                    raise CallLost(f"took longer than the limit of {self._seconds:g} s") from None
                continue
            with self._lock:
                self._idle.append(child)
                if isinstance(outcome, Exception):
                    raise outcome
                self._spent += time.monotonic() - start
                self._rows += len(rows)
            return outcome
        raise CallLost("crashed its process, or ran out of memory")

    def _child(self, must_start: bool) -> "subprocess.Popen[bytes] | None":
        with self._lock:
            if not self.close.alive:
                raise SolvusError("the run was stopped")
            if self._idle and not must_start:
                return self._idle.pop()
            child = subprocess.Popen(
                [sys.executable, "-P", "-c", f"from {__name__} import serve; serve()"],
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=subprocess.DEVNULL,
                env=os.environ | ONE_THREAD | {"PYTHONPATH": os.pathsep.join(map(str, sys.path))},
            )
            self._children.append(child)
        try:
            failure = _exchange(child, cloudpickle.dumps(self._function))
        except _GONE:
            failure = "it died, perhaps for lack of memory"
        if failure is None:
            return child
        _stop(child)
        if must_start:
            raise SolvusError(f"a worker process cannot start: {failure}")
        return None


def _exchange(child: "subprocess.Popen[bytes]", message: object) -> Any:
    assert child.stdin and child.stdout
    _send(message, child.stdin)
    return pickle.load(child.stdout)


def _send(message: object, pipe: IO[bytes]) -> None:
    pipe.write(pickle.dumps(message))
    pipe.flush()


def _stop(child: "subprocess.Popen[bytes]") -> None:
    child.kill()
    with suppress(OSError), child:  # closes its pipes, and waits for it
        pass


def _stop_all(children: "list[subprocess.Popen[bytes]]", lock: threading.Lock) -> None:
    with lock:
        for child in children:
            _stop(child)


def serve() -> None:
    """A child's life. It ends when its parent closes the pipe, or dies."""
    asked, answers = sys.stdin.buffer, os.fdopen(os.dup(sys.stdout.fileno()), "wb")
    os.dup2(sys.stderr.fileno(), sys.stdout.fileno())  # what libraries print stays off the pipe
    try:
        function = attempt(pickle.loads, pickle.load(asked))
    except (CallFailed, SolvusError) as error:
        return _send(f"loading the model {error}", answers)
    _send(None, answers)
    while True:
        rows, seconds = pickle.load(asked)
        # This watchdog is a thread of C, so it also ends a library's loop that never yields.
        faulthandler.dump_traceback_later(seconds, exit=True)
        try:
            outcome = attempt(function, rows)
        except (CallFailed, SolvusError) as error:
            outcome = error
        faulthandler.cancel_dump_traceback_later()
        _send(outcome, answers)
