"""A model's belief about some rows, given whatever has been measured of their solutes."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace

import numpy as np

from solvus.arrays import Floats, Indices, group_rows
from solvus.errors import SolvusError
from solvus.models.conditions import FUSION_ENTHALPY, MELTING_POINT, Conditions
from solvus.models.model import Model
from solvus.models.refinement import CONTRADICTION_SIGMAS, Posterior, refine
from solvus.process.belief import UNREFINED, Belief
from solvus.process.cautions import add_mechanism
from solvus.process.evidence import Relevant, as_evidence, relevant_to
from solvus.tables.measurements import Measurement
from solvus.tables.table import Remarks

_MELTING_DATA = (MELTING_POINT, FUSION_ENTHALPY)


@dataclass(frozen=True)
class Measured:
    """Measurements by the identity of their compound.

    As they are used, `remarks` collects what there is to say of their rows, and `met` the compounds
    that were asked about. `lines` are the rows' places in their file; a grid's cells share them.
    """

    by_identity: dict[str, list[Measurement]] = field(default_factory=dict)
    remarks: Remarks = field(default_factory=lambda: Remarks(0))
    columns: dict[str, Floats] = field(default_factory=dict)
    met: set[str] = field(default_factory=set)
    lines: Sequence[int] = ()

    @classmethod
    def of(
        cls, measurements: Sequence[Measurement], lines: Sequence[int], columns: dict[str, Floats]
    ) -> "Measured":
        by_identity: dict[str, list[Measurement]] = {}
        for each in measurements:
            by_identity.setdefault(each.solute.identity, []).append(each)
        return cls(by_identity, Remarks(len(lines)), columns, lines=lines)

    @classmethod
    def joined(cls, tables: Sequence["Measured"]) -> "Measured":
        """Several tables as one, whose rows are theirs in turn."""
        measurements: list[Measurement] = []
        lines: list[int] = []
        for table in tables:
            measurements += [replace(each, row=each.row + len(lines)) for each in table.everything]
            lines += table.lines
        names = tables[0].columns if tables else ()
        columns = {name: np.concatenate([each.columns[name] for each in tables]) for name in names}
        return cls.of(measurements, lines, columns)

    @property
    def everything(self) -> list[Measurement]:
        return [each for group in self.by_identity.values() for each in group]


def with_stated_melting(conditions: Conditions, measured: Measured) -> Conditions:
    """Melting data that the rows lack, from the first of their solid's measurements to give any."""
    columns = {name: conditions.column(name).copy() for name in _MELTING_DATA}
    for rows in group_rows(conditions.solute) if measured.by_identity else ():
        solute = conditions.solutes[conditions.solute[rows[0]]]
        own = [
            each.row
            for each in measured.by_identity.get(solute.identity, ())
            if each.solute == solute
        ]
        for name, values in columns.items():
            stated = measured.columns[name][own]
            if len(stated := stated[~np.isnan(stated)]):
                values[rows[np.isnan(values[rows])]] = stated[0]
    return replace(conditions, columns={**conditions.columns, **columns})


def believe(model: Model, conditions: Conditions, measured: Measured, remarks: Remarks) -> Belief:
    """The belief about each row. This is the one place where measurements meet a model."""
    asked = np.arange(len(conditions))
    relevant = _relevant_by_solute(conditions, measured, remarks)
    used = [(solute, each) for solute, some in relevant.items() for each in some.everything]
    every_row = model.prepared(_with_measured_rows(conditions, used, measured))
    if model.cosmo:
        add_mechanism(every_row.take(asked), model.prior == model.cosmo, remarks)
    forecast = model.forecast(every_row)
    mean, variance = forecast.mean.copy(), forecast.variance.copy()
    posteriors: list[Posterior] = []
    follows = np.full(len(asked), UNREFINED)
    place = {(solute, each.row): len(asked) + index for index, (solute, each) in enumerate(used)}

    for solute, rows, general, local in _refinements(conditions, relevant):
        measurements = general + local
        places = np.array([place[solute, each.row] for each in measurements])
        if np.isnan(forecast.mean[places]).any():
            for row in rows:
                remarks.error(row, "the model has no prediction for one of the measurements")
            continue
        posterior = refine(forecast, as_evidence(measurements, places))
        mean[rows], variance[rows] = posterior.at(rows)
        follows[rows] = len(posteriors)
        posteriors.append(posterior)
        doubts = _doubts(posterior, measurements)
        for each in local or general:
            in_its_solvent = forecast.solvent[rows] == forecast.solvent[place[solute, each.row]]
            if each.row in doubts:
                measured.remarks.warn(each.row, doubts[each.row])
            for row in rows[in_its_solvent]:
                if each.row in doubts:
                    remarks.warn(row, "a measurement in this solvent is in doubt")
                else:
                    remarks.note(row, _meaning(each, is_local=bool(local)))
    half_width = model.half_width(forecast, variance)
    return Belief(mean[asked], variance[asked], half_width[asked], forecast, posteriors, follows)


def _refinements(
    conditions: Conditions, relevant: dict[int, Relevant]
) -> Iterator[tuple[int, Indices, list[Measurement], list[Measurement]]]:
    """A solute, rows of it, and their general and local measurements. Local ones come last."""
    by_solute = group_rows(conditions.solute)
    for solute, some in relevant.items():
        rows = by_solute[solute]
        if some.general:
            yield solute, rows, some.general, []
        for solvent, local in some.local.items():
            is_own = np.array([each == solvent for each in conditions.solvents])
            yield solute, rows[is_own[conditions.solvent[rows]]], some.general, local


def _relevant_by_solute(
    conditions: Conditions, measured: Measured, remarks: Remarks
) -> dict[int, Relevant]:
    relevant = {}
    for index, solute in enumerate(conditions.solutes if measured.by_identity else ()):
        if measurements := measured.by_identity.get(solute.identity):
            measured.met.add(solute.identity)
            try:
                relevant[index] = relevant_to(solute, measurements, measured.remarks)
            except SolvusError as error:
                for row in np.flatnonzero(conditions.solute == index):
                    remarks.error(row, str(error))
    return relevant


def _with_measured_rows(
    conditions: Conditions, used: list[tuple[int, Measurement]], measured: Measured
) -> Conditions:
    """The rows asked for, then one for each measurement, as a row of the solid that it informs."""
    if not used:
        return conditions
    sources = [each.row for _, each in used]
    features = {
        name: values[sources]
        for name, values in measured.columns.items()
        if name not in _MELTING_DATA
    }
    return conditions.extended(
        np.array([solute for solute, _ in used]),
        [each.solvent for _, each in used],
        np.array([each.kelvin for _, each in used]),
        features,
    )


def _doubts(posterior: Posterior, measurements: list[Measurement]) -> dict[int, str]:
    forecast, doubts = posterior.forecast, {}
    is_alone = len({each.solvent for each in measurements}) == 1
    for each, shift, row in zip(
        measurements, posterior.contradictions, posterior.rows, strict=True
    ):
        surprise = each.log_ratio - forecast.mean[row]
        is_far = abs(surprise) > CONTRADICTION_SIGMAS * np.sqrt(forecast.variance[row])
        if shift and not (each.buffer or each.is_solvate):
            doubts[each.row] = (
                f"{_times(shift)} the other measurements imply, so it is given little weight as "
                "an outlier; check its value and unit"
            )
        elif shift:
            doubts[each.row] = (
                f"{_times(shift)} the neat solid in pure solvent, so it is given little weight"
            )
        elif is_far and each.bound * surprise >= 0 and is_alone:
            doubts[each.row] = (
                f"{_times(surprise)} the model expects; it is used, but check its value and unit"
            )
    return doubts


def _times(log_units: float) -> str:
    factor = float(f"{10 ** abs(log_units):.2g}")
    return f"it is about {factor:,g} times {'higher' if log_units > 0 else 'lower'} than"


def _meaning(measurement: Measurement, is_local: bool) -> str:
    if measurement.buffer:
        return f"follows the value measured in {measurement.buffer}, which informs no other solvent"
    if is_local:
        return f"follows the value of the {measurement.form}, which informs no other solvent"
    return "measured in this solvent"
