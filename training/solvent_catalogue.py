"""Fill in the constants of the solvent catalogue, keeping its names and structures.

python -m training.solvent_catalogue DATA
"""

import argparse
from collections.abc import Callable
from pathlib import Path

import chemicals
import numpy as np
import polars as pl
import thermo
from chemicals.miscdata import CRC_organic_data
from rdkit import Chem

from solvus.chemistry.solvents import CATALOGUE_PATH, name_key
from solvus.chemistry.temperatures import ROOM_K, celsius

# Measured values only, best first: `chemicals` also offers group-contribution estimates.
SOURCES = {
    "CRC_ORG": "CRC Handbook",
    "OPEN_NTBKM": "Open Notebook melting points",
    "COMMON_CHEMISTRY": "CAS Common Chemistry",
    "WEBBOOK": "NIST WebBook",
    "YAWS": "Yaws' Handbook",
}
DENSITY_CORRELATIONS = {
    "HEOS_FIT": "reference equation of state",
    "DIPPR_PERRY_8E": "Perry's Handbook, 8th edition",
    "VDI_PPDS": "VDI Heat Atlas",
}
TYPICAL_EXPANSION_PER_K = 1.05e-3
# The tables above lack the first, and are 4% high for the second.
DENSITIES_AT_20_C = {"5614-37-9": (0.86, "nominal value"), "107-98-2": (0.92, "nominal value")}
# The lists name these by a mixture of isomers or by an old name.
ICH_NAMES = {"xylene": ["o-xylene", "m-xylene", "p-xylene", "ethylbenzene"]}
ICH_SPELLINGS = {"tertiary-butyl alcohol": "tert-butanol"}
CHEM21_CAS = {"96-47-9": "25265-68-3"} | dict.fromkeys(
    ("95-47-6", "108-38-3", "106-42-3"), "1330-20-7"
)


def transition(cas: str, lookup: Callable, methods: Callable) -> tuple[float, str]:
    method = next(method for method in SOURCES if method in methods(cas))
    return lookup(cas, method=method), SOURCES[method]


def density_curve(row: dict, kelvins: np.ndarray, measured: pl.DataFrame) -> tuple[np.ndarray, str]:
    """Densities in g/mL at `kelvins`, from the best source that there is."""
    points = measured.filter(pl.col("smiles") == row["smiles"])
    line = None
    if len(points):
        line = np.polynomial.Polynomial.fit(points["Temperature_K"], points["Density_g/cm^3"], 1)
    volume = thermo.VolumeLiquid(CASRN=row["cas"])
    grams = Chem.rdMolDescriptors._CalcMolWt(Chem.MolFromSmiles(row["smiles"]))
    for method, source in DENSITY_CORRELATIONS.items():
        if method in volume.all_methods:
            volume.method = method
            at_room = grams / volume.T_dependent_property(ROOM_K) / 1e6
            if line is None or abs(at_room / line(ROOM_K) - 1) < 0.005:
                volumes = np.array([volume.T_dependent_property(kelvin) for kelvin in kelvins])
                return grams / volumes / 1e6, source
    if line is not None:
        return line(kelvins), "line through the densities of BigSolDB 2.0"
    value, source = DENSITIES_AT_20_C.get(row["cas"]) or (
        CRC_organic_data.at[row["cas"], "rho"] / 1000,
        "CRC Handbook",
    )
    curve = value * (1 - TYPICAL_EXPANSION_PER_K * (kelvins - 293.15))
    return curve, f"{source} near 20 °C, with a typical expansion"


def ich_classes(data: Path, solvents: pl.DataFrame) -> dict[str, int]:
    names = {
        name_key(alias): row["name"]
        for row in solvents.iter_rows(named=True)
        for alias in (row["name"], *(row["aliases"] or "").split(";"))
    }
    classes = {}
    for listed, ich_class in pl.read_csv(data / "solvents/ich_q3c.csv.gz").rows():
        for name in ICH_NAMES.get(listed.lower(), [ICH_SPELLINGS.get(listed.lower(), listed)]):
            if name_key(name) in names:
                classes[names[name_key(name)]] = ich_class
            else:
                print(f"on the ICH list but not in the catalogue: {name}")
    return classes


def main(data: Path) -> None:
    solvents = pl.read_csv(CATALOGUE_PATH).select("name", "aliases", "loose_names", "smiles", "cas")
    ich = ich_classes(data, solvents)
    chem21 = dict(
        pl.read_csv(data / "solvents/chem21.csv.gz").select("CAS", "Ranking Discussion").rows()
    )
    measured = pl.read_csv(data / "solvents/densities.csv.gz").with_columns(
        smiles=pl.col("SMILES").map_elements(Chem.CanonSmiles, pl.String)
    )
    rows = []
    for row in solvents.iter_rows(named=True):
        row["smiles"] = Chem.CanonSmiles(row["smiles"])
        melts, melting_source = transition(row["cas"], chemicals.Tm, chemicals.Tm_methods)
        boils, boiling_source = transition(row["cas"], chemicals.Tb, chemicals.Tb_methods)
        kelvins = np.linspace(max(melts, 233.15), min(boils, 423.15), 30)
        densities, density_source = density_curve(row, kelvins, measured)
        at_room, slope, curvature = np.polynomial.polynomial.polyfit(kelvins - ROOM_K, densities, 2)
        rank = chem21.get(CHEM21_CAS.get(row["cas"], row["cas"]))
        rows.append(
            row
            | {
                "melting_point_C": round(celsius(melts), 1),
                "boiling_point_C": round(celsius(boils), 1),
                "density_25C": round(at_room, 4),
                "density_slope": round(slope, 7),
                "density_curvature": round(curvature, 9) + 0.0,
                "ich_class": ich.get(row["name"]),
                "chem21_rank": rank and rank.lower(),
                "melting_point_source": melting_source,
                "boiling_point_source": boiling_source,
                "density_source": density_source,
            }
        )
    pl.DataFrame(rows).with_columns(pl.col(pl.String).replace("", None)).write_csv(CATALOGUE_PATH)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the data folder")
    main(parser.parse_args().data)
