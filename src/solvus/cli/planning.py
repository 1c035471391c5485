"""The commands that plan: the next experiment, the crystallisation, and the page."""

from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Annotated

from cyclopts import Parameter

import solvus
from solvus.cli.options import (
    BY_HEADERS,
    DEFAULT_MODEL,
    Measured,
    Modelling,
    ModelName,
    Names,
    Output,
    Reading,
    Report,
    Unit,
)
from solvus.cli.results import destination


@Parameter(name="*", group="Limits")
@dataclass(frozen=True, kw_only=True)
class Limits:
    """What a process must meet.

    Args:
        exclude: Solvents to leave out.
        ich_class: The most toxic ICH class allowed: 3 for class 3 and water alone.
        min_yield: As 0.8 or 80%, which is the default.
        min_volumes: The least solvent at the start, in L/kg; by default 5.
        max_volumes: The most at the end, antisolvent included; by default 30.
        min_temperature: By default 0 °C, and always 5 °C above freezing.
        max_temperature: By default 100 °C, and always 10 °C below boiling and melting.
    """

    exclude: Names = None
    ich_class: int | None = None
    min_yield: str | None = None
    min_volumes: float | None = None
    max_volumes: float | None = None
    min_temperature: str | None = None
    max_temperature: str | None = None


@Parameter(name="*", group="Your own process")
@dataclass(frozen=True, kw_only=True)
class OwnProcess:
    """What you leave out is chosen.

    Args:
        solvent: What it is dissolved in: a solvent or a mixture.
        antisolvent: What is then added.
        hot: The temperature of dissolving and of the addition.
        cold: The temperature of filtering.
        volumes: Of solvent, in L/kg.
        antisolvent_volumes: Of antisolvent, in L/kg.
    """

    solvent: str | None = None
    antisolvent: str | None = None
    hot: str | None = None
    cold: str | None = None
    volumes: float | None = None
    antisolvent_volumes: float | None = None


@Parameter(name="*", group="Impurities")
@dataclass(frozen=True, kw_only=True)
class Impurities:
    """Each option may be repeated, and they are matched in order.

    Args:
        impurity: The structure of an impurity; may be repeated.
        impurity_level: In % of the product by mass: one for all, or one each. By default 1.
        impurity_measured: A table of measurements for each impurity in turn, or 'none'.
    """

    impurity: list[str] | None = None
    impurity_level: list[str] | None = None
    impurity_measured: list[Path] | None = None


_USUAL_LIMITS, _ANY_PROCESS, _NO_IMPURITY = Limits(), OwnProcess(), Impurities()


def suggest(
    solute: str,
    /,
    *,
    measured: Measured = None,
    n: Annotated[int, Parameter(name=["-n", "--count"])] = 3,
    goal: str = "screen",
    temperature: str | None = None,
    solvents: Names = None,
    candidates: Names = None,
    sample_volume: float = 0.5,
    max_material: float | None = None,
    unit: Unit = None,
    output: Output = None,
    limits: Limits = _USUAL_LIMITS,
    modelling: Modelling = DEFAULT_MODEL,
    reading: Reading = BY_HEADERS,
) -> None:
    """Choose the next measurements. With -o, write a sheet to fill in and pass back.

    Args:
        solute: A SMILES, InChI, name, CAS number or mol file.
        n: How many to suggest.
        goal: screen, to cut the doubt about all solvents; or crystallize, about the best process.
        temperature: That of the screen; by default 25 °C.
        solvents: Those of the screen, or those that a process may use.
        candidates: Those that you can measure in, if they are not the same.
        sample_volume: The mL of solvent in one measurement.
        max_material: The most mg that one measurement is expected to take.
    """
    sheet = solvus.suggest(
        solute,
        measured=measured,
        n=n,
        goal=goal,
        temperature=temperature,
        solvents=solvents,
        candidates=candidates,
        sample_volume=sample_volume,
        max_material=max_material,
        unit=unit,
        output=output,
        **asdict(limits) | asdict(modelling) | asdict(reading),
    )
    if output is None:
        destination(None, "suggestions")(sheet)


def crystallize(
    solute: str,
    /,
    *,
    measured: Measured = None,
    solvents: Names = None,
    unit: Unit = None,
    output: Report = None,
    limits: Limits = _USUAL_LIMITS,
    own: OwnProcess = _ANY_PROCESS,
    impurities: Impurities = _NO_IMPURITY,
    modelling: Modelling = DEFAULT_MODEL,
    reading: Reading = BY_HEADERS,
) -> None:
    """Rank cooling and antisolvent crystallisations, or evaluate your own.

    Kinetics, solvates, changes of polymorph and lattice incorporation are not modelled.

    Args:
        solute: A SMILES, InChI, name, CAS number or mol file.
        solvents: Those allowed; by default water and ICH classes 2 and 3, less the highly
            hazardous.
    """
    table = solvus.crystallize(
        solute,
        measured=measured,
        solvents=solvents,
        unit=unit,
        output=output,
        **asdict(limits) | asdict(own) | asdict(impurities) | asdict(modelling) | asdict(reading),
    )
    if output is None:
        destination(None, "processes")(table)


def serve(
    *, port: int | None = None, model: ModelName = "default", no_browser: bool = False
) -> None:
    """Open a page to work in. Only this computer can reach it.

    Args:
        port: By default 8765. The page remembers your work for each port.
        no_browser: Print the address, and do not open it.
    """
    solvus.serve(port=port, model=model, browser=not no_browser)
