"""Measured melting points and enthalpies of fusion, one row a compound."""

import chemicals
import polars as pl
from chemicals.identifiers import get_pubchem_db, int_to_CAS

from solvus.chemistry.temperatures import ZERO_CELSIUS_K
from training.cosmo.data import Folders, molecules_of

# `chemicals` also offers Joback estimates, which these lists leave out.
MELTING_METHODS = ("CRC_ORG", "WEBBOOK")
ENTHALPY_METHODS = ("CRC", "WEBBOOK")
PLAUSIBLE_MELTING_POINTS = (60.0, 700.0)  # K
GREATEST_DISAGREEMENT = 15.0  # K, the median distance of a compound's values from their median


def measured_crystals(folders: Folders) -> pl.DataFrame:
    """`smiles`, `identity`, `melting_point` in K and `enthalpy` in J/mol or null: medians."""
    bradley = folders.table("solid/melting_points").filter(pl.col("donotuse").is_null())
    sources = [
        bradley.select(text="smiles", melting_point=pl.col("mpC") + ZERO_CELSIUS_K),
        folders.table("organic/mixtures_bao2024")
        .select(text="solute_smiles", melting_point="solute_Tm_K_collected")
        .unique(maintain_order=True),
        folders.table("solid/fusion_enthalpies").select(
            text="SMILES", enthalpy=1000 * pl.col("Hfus_kJ_mol")
        ),
        _handbook_values(),
    ]
    standardised = [folders.standardise(source, "text", "smiles") for source in sources]
    rows = pl.concat(standardised, how="diagonal")
    melting_point = pl.col("melting_point")
    compounds = rows.group_by(identity="smiles_identity", maintain_order=True).agg(
        pl.col("smiles").first(),
        pl.col("melting_point", "enthalpy").median(),
        disagreement=(melting_point - melting_point.median()).abs().median(),
    )
    # No entropy of fusion, in J/(mol K), is much above an alkane's: those are of sublimation.
    sizes = pl.Series([molecule.GetNumAtoms() for molecule in molecules_of(compounds["smiles"])])
    compounds = compounds.with_columns(ceiling=60 + 10 * sizes)
    plausible = (pl.col("enthalpy") / melting_point).is_between(5, pl.col("ceiling"))
    return compounds.filter(
        melting_point.is_between(*PLAUSIBLE_MELTING_POINTS),
        pl.col("disagreement") <= GREATEST_DISAGREEMENT,
    ).select("smiles", "identity", "melting_point", enthalpy=pl.when(plausible).then("enthalpy"))


def _handbook_values() -> pl.DataFrame:
    index = get_pubchem_db()
    index.autoload_main_db()
    rows = []
    for number, entry in index.CAS_index.items():
        cas = int_to_CAS(number)
        melting_point = _first(cas, chemicals.Tm, chemicals.Tm_methods, MELTING_METHODS)
        enthalpy = _first(cas, chemicals.Hfus, chemicals.Hfus_methods, ENTHALPY_METHODS)
        if entry.smiles and (melting_point or enthalpy):
            rows.append((entry.smiles, melting_point, enthalpy))
    schema = {"text": pl.String, "melting_point": pl.Float64, "enthalpy": pl.Float64}
    return pl.DataFrame(rows, schema, orient="row")


def _first(cas: str, lookup, methods_of, wanted: tuple[str, ...]) -> float | None:
    available = methods_of(cas)
    return next((lookup(cas, method=method) for method in wanted if method in available), None)
