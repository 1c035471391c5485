"""The time and peak memory of a command and its workers, on Linux."""

import subprocess
import sys
import tempfile
import time
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

import polars as pl
import psutil

SOLVUS = Path(sys.executable).with_name("solvus")
_SAMPLE_SECONDS = 0.05


class Cost(NamedTuple):
    """Memory is the peak of the command's own process and of its largest worker, in MB."""

    seconds: float
    main: float
    worker: float
    printed: str

    @property
    def memory(self) -> float:
        return max(self.main, self.worker)


def cost_of(command: Sequence[object], folder: Path, cores: int = 2) -> Cost:
    """The command and its workers are held to `cores`, so that one core means one."""
    ours, words = psutil.Process(), list(map(str, command))
    with tempfile.TemporaryFile("w+") as printed, tempfile.TemporaryFile("w+") as messages:
        allowed, start = ours.cpu_affinity(), time.perf_counter()
        ours.cpu_affinity(allowed[:cores])
        process = psutil.Popen(words, cwd=folder, stdout=printed, stderr=messages)
        ours.cpu_affinity(allowed)
        peaks = _peaks_until_it_ends(process)
        seconds = time.perf_counter() - start
        printed.seek(0)
        messages.seek(0)
        if process.returncode:
            raise subprocess.SubprocessError(f"{words} failed: {messages.read()}")
        return Cost(seconds, peaks.pop(process.pid), max(peaks.values(), default=0), printed.read())


def _peaks_until_it_ends(process: psutil.Popen) -> dict[int, float]:
    peaks: dict[int, float] = {}
    while True:
        with suppress(psutil.Error, OSError, IndexError):  # a process may end as it is read
            for each in (process, *process.children()):
                status = Path(f"/proc/{each.pid}/status").read_text()
                peaks[each.pid] = int(status.split("VmHWM:")[1].split()[0]) / 1024
        with suppress(psutil.TimeoutExpired):
            process.wait(_SAMPLE_SECONDS)
            return peaks


def new_molecules(data: Path) -> pl.DataFrame:
    """EU-OPENSCREEN's unlabelled library, shuffled."""
    library = pl.read_csv(data / "libraries/euos_unlabelled.csv.gz").select("smiles")
    return library.unique(maintain_order=True).sample(fraction=1.0, shuffle=True, seed=1)
