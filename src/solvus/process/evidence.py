"""Which measurements speak of a solid, and of which of its solvents."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import compress

import numpy as np

from solvus.arrays import Indices, factorise
from solvus.chemistry.ionisation import ionisable_as
from solvus.chemistry.molecules import Molecule
from solvus.chemistry.solvents import Solvent
from solvus.errors import SolvusError, quoted
from solvus.models.refinement import Evidence
from solvus.tables.forms import form_key, of_form
from solvus.tables.measurements import Measurement
from solvus.tables.table import Remarks

MAX_MEASUREMENTS = 1000
# How far an acid or base in a buffer may lie from its value in pure water, in log units.
_BUFFER_DOUBT = 0.3


@dataclass(frozen=True)
class Relevant:
    """Measurements of one solid, each once and in an order that does not depend on the file's.

    Attributes:
        general: These inform every solvent.
        local: Those of a solvate or in a buffer, which inform their own solvent only.
    """

    general: list[Measurement]
    local: dict[Solvent, list[Measurement]]

    @property
    def everything(self) -> list[Measurement]:
        return self.general + [each for group in self.local.values() for each in group]


def with_form(measurements: Sequence[Measurement], form: str) -> list[Measurement]:
    """Of each compound whose forms are named, only the measurements of this form."""
    solutes, forms = [each.solute for each in measurements], [each.form for each in measurements]
    return list(compress(measurements, of_form(solutes, forms, form)))


def relevant_to(
    solute: Molecule, measurements: Sequence[Measurement], remarks: Remarks
) -> Relevant:
    """Sort out measurements of the solute's compound, saying in `remarks` why any is not used."""
    if len(measurements) > MAX_MEASUREMENTS:
        raise SolvusError(f"the limit is {MAX_MEASUREMENTS} measurements of one compound")
    general: list[Measurement] = []
    apart: list[Measurement] = []
    for each in _without_repeats(measurements, remarks):
        is_solvate = _is_solvate_of(each.solute, solute, each.solvent) or (
            each.is_solvate and not solute.partners
        )
        if each.solute != solute and not is_solvate:
            remarks.warn(
                each.row,
                f"not used for {solute.solid_smiles}: of another stereoisomer, salt or hydrate",
            )
        elif is_solvate:
            apart.append(replace(each, form=each.form or "hydrate or solvate"))
        else:
            (apart if each.buffer else general).append(each)
    _require_one_form(general, remarks)
    return Relevant(general, _by_solvent(apart, general, remarks))


def as_evidence(measurements: Sequence[Measurement], rows: Indices) -> Evidence:
    doubts = [
        _BUFFER_DOUBT if each.buffer and ionisable_as(each.solute) else 0.0 for each in measurements
    ]
    return Evidence(
        rows=rows,
        values=np.array([each.log_ratio for each in measurements]),
        series=factorise((each.series, each.buffer) for each in measurements)[1],
        bounds=np.array([each.bound for each in measurements], np.intp),
        variances=np.square([each.uncertainty for each in measurements]) + np.square(doubts),
    )


def _is_solvate_of(solid: Molecule, solute: Molecule, solvent: Solvent) -> bool:
    liquids = ("O", *(each.molecule.smiles for each in solvent.parts))
    dried = Molecule(solid.smiles, tuple(part for part in solid.partners if part not in liquids))
    return solid != solute and dried == solute


def _without_repeats(measurements: Sequence[Measurement], remarks: Remarks) -> list[Measurement]:
    distinct: dict[tuple, Measurement] = {}
    for each in measurements:
        key = (
            each.solvent.key,
            round(each.kelvin, 6),
            round(each.log_ratio, 9),
            each.bound,
            each.series,
            each.form,
            each.buffer,
            each.solute.solid_smiles,
        )
        if distinct.setdefault(key, each) is not each:
            remarks.warn(each.row, "it repeats an earlier row, and counts once")
    return [distinct[key] for key in sorted(distinct)]


def _require_one_form(measurements: Sequence[Measurement], remarks: Remarks) -> None:
    forms = {form_key(each.form): each.form for each in measurements if each.form}
    if len(forms) > 1:
        listed = ", ".join(map(quoted, sorted(forms.values())))
        raise SolvusError(
            f"the measurements are of several solid forms ({listed}); choose with --form"
        )
    for each in measurements:
        if forms and not each.form:
            remarks.warn(
                each.row, f"it names no form, and is taken as {quoted(min(forms.values()))}"
            )


def _by_solvent(
    apart: Sequence[Measurement], general: Sequence[Measurement], remarks: Remarks
) -> dict[Solvent, list[Measurement]]:
    measured_directly = {each.solvent for each in general}
    local: dict[Solvent, list[Measurement]] = {}
    for each in apart:
        kinds = {
            (other.buffer, form_key(other.form)) for other in apart if other.solvent == each.solvent
        }
        if each.solvent in measured_directly:
            remarks.warn(
                each.row, f"not used: the neat solid is measured in plain {each.solvent.name} too"
            )
        elif len(kinds) > 1:
            remarks.warn(
                each.row, f"not used: {each.solvent.name} has values of several pH or forms"
            )
        else:
            local.setdefault(each.solvent, []).append(each)
    return local
