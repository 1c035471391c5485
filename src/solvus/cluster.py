"""A Dask cluster as an executor."""

import pickle
import time
from collections.abc import Callable, Iterator
from concurrent.futures import CancelledError, Executor
from contextlib import contextmanager
from typing import Any

import cloudpickle
import rdkit

from solvus import __version__
from solvus.errors import SolvusError, quoted, require_extra
from solvus.parallel import in_order
from solvus.progress import flush_messages, log

_CONNECT_SECONDS = 10
_RECOUNT_SECONDS = 5


class _Cluster(Executor):
    """Dask's own executor submits every call at once, each with its own copy of the function.

    Functions and arguments go as bytes, since Dask would look inside them for tasks and keys.
    """

    def __init__(self, client: Any) -> None:
        self._client = client
        self._threads, self._counted_at = 0, -float("inf")

    def map(self, fn: Callable[..., Any], *iterables: Any, **_: Any) -> Iterator[Any]:
        submit = self._client.submit
        # Unlike scattered data, a task's result is made again if its worker is lost.
        shared = submit(_load, cloudpickle.dumps(fn), _versions(), pure=False)
        calls = (
            submit(_call, shared, cloudpickle.dumps(args), pure=False)
            for args in zip(*iterables, strict=True)
        )
        return in_order(calls, self._workers)

    def _workers(self) -> int:
        """They come and go under a job queue."""
        if time.monotonic() > self._counted_at + _RECOUNT_SECONDS:
            self._threads = sum(self._client.nthreads().values())
            self._counted_at = time.monotonic()
        return max(self._threads, 1)


@contextmanager
def connected(address: str) -> Iterator[Executor]:
    distributed = require_extra("distributed", "cluster")
    try:
        client = distributed.Client(address, timeout=_CONNECT_SECONDS, set_as_default=False)
    except (OSError, ValueError, TypeError) as error:
        raise SolvusError(
            f"no Dask scheduler answers at {quoted(address)}; an address looks like tcp://host:8786"
        ) from error
    with client:
        if not client.nthreads():
            log.warning("The scheduler has no workers yet; waiting for them")
            flush_messages()
        try:
            yield _Cluster(client)
        except distributed.KilledWorker as error:
            raise SolvusError(
                "one task killed several of the cluster's workers, most likely for lack of memory"
            ) from error
        except (CancelledError, distributed.comm.CommClosedError) as error:
            raise SolvusError(f"the scheduler at {quoted(address)} was lost; run again") from error


def _versions() -> str:
    return f"solvus {__version__} and RDKit {rdkit.__version__}"


def _load(function: bytes, versions: str) -> Any:
    if versions != _versions():
        raise SolvusError(f"a worker has {_versions()}, but this machine has {versions}")
    return pickle.loads(function)


def _call(function: Callable[..., Any], arguments: bytes) -> Any:
    return function(*pickle.loads(arguments))
