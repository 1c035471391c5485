"""The one way to spread work: a `concurrent.futures.Executor`."""

from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import BrokenExecutor, Executor, Future, ThreadPoolExecutor
from contextlib import contextmanager
from contextvars import ContextVar
from typing import Any

from solvus.errors import SolvusError

ONE_THREAD = dict.fromkeys(
    ("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS", "POLARS_MAX_THREADS"), "1"
)
# Calls handed out for each worker, so that one slow call does not idle the rest at once.
_AHEAD = 8

_cluster: ContextVar[Executor | None] = ContextVar("cluster", default=None)


class InlineExecutor(Executor):
    """Runs each call in this process, so that small jobs pay no start-up."""

    def submit(self, function: Callable[..., Any], /, *args: Any, **kwargs: Any) -> Future[Any]:
        future: Future[Any] = Future()
        future.set_result(function(*args, **kwargs))
        return future

    def map(self, fn: Callable[..., Any], *iterables: Any, **_: Any) -> Iterator[Any]:
        return map(fn, *iterables)


class _Threads(ThreadPoolExecutor):
    def __init__(self, workers: int) -> None:
        super().__init__(workers)
        self.workers = workers

    def map(self, fn: Callable[..., Any], *iterables: Any, **_: Any) -> Iterator[Any]:
        calls = (self.submit(fn, *args) for args in zip(*iterables, strict=True))
        return in_order(calls, lambda: self.workers)


def in_order(calls: Iterable[Any], workers: Callable[[], int]) -> Iterator[Any]:
    """The results of futures, which are drawn only a few ahead: they need not fit in memory."""
    running: deque[Any] = deque()
    for call in calls:
        running.append(call)
        while len(running) >= _AHEAD * workers():
            yield running.popleft().result()
    while running:
        yield running.popleft().result()


def worker_count(jobs: int | None) -> int:
    """The number of processes meant by `jobs`; None is every core that we may use."""
    if jobs is None:
        from loky import cpu_count

        return int(cpu_count())
    if jobs < 1:
        raise SolvusError(f"--jobs must be 1 or more, not {jobs}")
    return jobs


@contextmanager
def spread_over(scheduler: str | None) -> Iterator[None]:
    """Within this block, every `executor` is the Dask cluster at this address, if one is given."""
    if scheduler is None:
        yield
        return
    from solvus.cluster import connected

    with connected(scheduler) as pool:
        token = _cluster.set(pool)
        try:
            yield
        finally:
            _cluster.reset(token)


def is_on_cluster() -> bool:
    return _cluster.get() is not None


@contextmanager
def executor(jobs: int | None = None, is_guarded: bool = False) -> Iterator[Executor]:
    """The cluster of `spread_over`, or else a pool of `jobs` single-threaded processes.

    Loky's workers do not import the caller's script again, so users need no `__main__` guard.
    Calls through an `isolation.Guard` bring their own processes, and need only threads to wait in.
    """
    workers = worker_count(jobs)
    if cluster := _cluster.get():
        yield cluster
    elif is_guarded:
        threads = _Threads(workers)
        try:
            yield threads
        finally:
            threads.shutdown(wait=False, cancel_futures=True)
    elif workers == 1:
        yield InlineExecutor()
    else:
        with _processes(workers) as pool:
            yield pool


@contextmanager
def _processes(workers: int) -> Iterator[Executor]:
    from loky import ProcessPoolExecutor

    pool = ProcessPoolExecutor(workers, env=ONE_THREAD)
    try:
        yield pool
    except BrokenExecutor as error:
        raise SolvusError(
            "a worker process died, most likely for lack of memory; run the command again with "
            "fewer --jobs"
        ) from error
    except BaseException:
        pool.shutdown(kill_workers=True)
        raise
    pool.shutdown()
