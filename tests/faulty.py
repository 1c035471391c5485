"""The default model, made to misbehave on chosen molecules. Worker processes import this."""

import os
import re
import signal
import time
from dataclasses import dataclass, replace
from pathlib import Path

import solvus

RAISES, CRASHES, HANGS = "CCCCCCCCBr", "CCCCCCCCI", "CCCCCCCCF"
WAITS = "CCCCCCCCCl"


@dataclass(frozen=True)
class FaultyPrior:
    """In `folder` it notes the solutes that it is given, and at WAITS it waits for a file `go`."""

    prior: object
    folder: Path | None

    def predict(self, conditions):
        solutes = [each.smiles for each in conditions.solutes]
        if RAISES in solutes:
            raise OverflowError("a descriptor overflowed")
        if CRASHES in solutes:
            os.kill(os.getpid(), signal.SIGTERM)
        if HANGS in solutes:
            re.fullmatch("(a*)*b", "a" * 99)  # in C, holding the interpreter's lock
        if self.folder:
            with (self.folder / "seen").open("a") as seen:
                seen.write("".join(f"{each}\n" for each in solutes))
            if WAITS in solutes and not (self.folder / "go").exists():
                (self.folder / f"waiting-{os.getppid()}").touch()
                until((self.folder / "go").exists)
        return self.prior.predict(conditions)


def faulty_model(folder=None):
    model = solvus.load_model("default")
    return replace(model, prior=FaultyPrior(model.prior, folder))


def library(count):
    return [f"{'C' * (1 + place % 10)}Oc1ccccc1{'C' * (place // 10)}" for place in range(count)]


def until(condition, seconds=120):
    """The condition's first true value."""
    end = time.monotonic() + seconds
    while not (value := condition()):
        assert time.monotonic() < end, "it never happened"
        time.sleep(0.02)
    return value
