"""The one way to spread work: a `concurrent.futures.Executor`."""

from collections.abc import Callable, Iterator
from concurrent.futures import Executor, Future
from contextlib import contextmanager
from typing import Any

from solvus.errors import SolvusError

_THREAD_LIMITS = ("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS")


class InlineExecutor(Executor):
    """Runs each call in this process, so that small jobs pay no start-up."""

    def submit(self, function: Callable[..., Any], /, *args: Any, **kwargs: Any) -> Future[Any]:
        future: Future[Any] = Future()
        future.set_result(function(*args, **kwargs))
        return future

    def map(self, fn: Callable[..., Any], *iterables: Any, **_: Any) -> Iterator[Any]:
        return map(fn, *iterables)


def worker_count(jobs: int | None) -> int:
    """The number of processes meant by `jobs`; None is every core that we may use."""
    if jobs is None:
        from loky import cpu_count

        return int(cpu_count())
    if jobs < 1:
        raise SolvusError(f"--jobs must be 1 or more, not {jobs}")
    return jobs


@contextmanager
def executor(jobs: int | None = None) -> Iterator[Executor]:
    """A pool of `jobs` single-threaded processes.

    Loky's workers do not import the caller's script again, so users need no `__main__` guard.
    """
    workers = worker_count(jobs)
    if workers == 1:
        yield InlineExecutor()
        return
    from loky import ProcessPoolExecutor

    pool = ProcessPoolExecutor(workers, env=dict.fromkeys(_THREAD_LIMITS, "1"))
    try:
        yield pool
    except BaseException:
        pool.shutdown(kill_workers=True)
        raise
    pool.shutdown()
