"""Sigma profiles."""

import os
from collections.abc import Sequence
from pathlib import Path

import polars as pl

from solvus.api.inputs import read_solute
from solvus.cosmo import SIGMA, TYPES, sigma_profiles
from solvus.errors import SolvusError
from solvus.files import check_output
from solvus.parallel import executor, spread_over
from solvus.process.screening import named_solvents
from solvus.progress import log
from solvus.tables.writing import check_table_output, write_table

_PICTURES = (".svg", ".png", ".html")


def sigma(
    solute: str | os.PathLike[str],
    *,
    solvents: str | Sequence[str] = (),
    surface: str = "learned",
    output: str | os.PathLike[str] | None = None,
    scheduler: str | None = None,
) -> pl.DataFrame:
    """The sigma profile of a compound, and of any solvents: area in Å² at each sigma in e/Å².

    Args:
        solute: A SMILES, InChI, name or CAS number, or the path of a mol file.
        solvents: Solvents to show beside it.
        surface: `learned`, or `xtb` for quantum chemistry.
        output: A plot (.svg, .png, .html) or a table to write.
        scheduler: The address of a Dask scheduler, whose workers find xTB surfaces.
    """
    path = Path(output) if output else None
    is_picture = path is not None and path.suffix.lower() in _PICTURES
    if path:
        (check_output if is_picture else check_table_output)(path, solute)
    molecule = read_solute(solute)
    if not molecule.is_single_component:
        log.warning("This is the profile of the parent compound, %s", molecule.smiles)
    liquids = [part for match in named_solvents(solvents) for part in match.solvent.parts]
    molecules = {molecule.smiles: molecule} | {each.name: each.molecule for each in liquids}
    with spread_over(scheduler), executor(None if surface == "xtb" and liquids else 1) as pool:
        profiles = sigma_profiles([each.parent for each in molecules.values()], surface, pool)
    if reason := next(filter(None, profiles.reasons), None):
        raise SolvusError(reason)
    frame = pl.concat(
        pl.DataFrame(
            {
                "molecule": name,
                "sigma": SIGMA.round(3),
                "area": areas.sum(axis=0),
                **dict(zip(TYPES, areas, strict=True)),
            }
        )
        for name, areas in zip(molecules, profiles.histograms, strict=True)
    )
    if path and is_picture:
        from solvus.reports.sigma import write_sigma_plot

        write_sigma_plot(frame, path)
    elif path:
        write_table(frame, path)
    if path:
        log.info("Wrote %s", path)
    return frame
