"""What is known of pairs of solvents near 25 °C, where UNIFAC is known to err.

These are rounded handbook values as a language model recalls them, not copies of one source.
"""

MISCIBLE_WITH_WATER = (
    "MeOH EtOH NPA IPA tBuOH TFE MEG PG DEG glycerol EGME EGEE 2-propoxyethanol EGBE PGME "
    "transcutol acetone GBL THF dioxane DME diglyme MeCN formamide DMF DMAc NMP DMSO sulfolane "
    "pyridine HCOOH AcOH propionic-acid"
)

# Percent by mass at saturation: of the solvent in water, and of water in the solvent.
WITH_WATER = {
    "1-butanol": (7.4, 20), "2-butanol": (18, 36), "isobutanol": (8.1, 17), "1-pentanol": (2.2, 9),
    "isoamyl alcohol": (2.7, 9.6), "tert-amyl alcohol": (11, 23), "1-hexanol": (0.6, 7),
    "1-heptanol": (0.17, 5.5), "1-octanol": (0.05, 4.8), "benzyl alcohol": (4, 8),
    "MEK": (24, 11), "MPK": (5.5, 3.3), "DEK": (3.4, 1.6), "MBK": (1.6, 2.1), "MIBK": (1.7, 1.9),
    "cyclopentanone": (29, 14), "cyclohexanone": (8, 5.5), "ethyl formate": (9, 4),
    "MeOAc": (24, 8), "EtOAc": (8, 3.3), "PrOAc": (2.3, 1.9), "IPAc": (2.9, 1.8),
    "BuOAc": (0.7, 1.2), "iBuOAc": (0.6, 1), "methyl propionate": (6, 2), "DMC": (12, 3),
    "propylene carbonate": (17, 8), "Et2O": (6, 1.3), "DIPE": (1, 0.6), "MTBE": (4.2, 1.4),
    "CPME": (1.1, 0.3), "2-MeTHF": (14, 4.4), "DCM": (1.3, 0.2), "CHCl3": (0.8, 0.07),
    "DCE": (0.85, 0.16), "EtCN": (10, 6), "MeNO2": (10, 2), "TEA": (5.5, 4.6), "Ac2O": (12, 2.6),
    "toluene": (0.05, 0.04), "hexane": (0.001, 0.01), "heptane": (0.0003, 0.009),
}  # fmt: skip

_LIGHT_ALKANES = "pentane hexane heptane octane isooctane decane cyclohexane MCH"
_ALKANES = f"{_LIGHT_ALKANES} dodecane hexadecane"
_AROMATICS = "benzene toluene ethylbenzene o-xylene m-xylene p-xylene"
_ALCOHOLS = "2-butanol tBuOH tAmOH 1-hexanol 1-heptanol 1-octanol 1-nonanol 1-decanol"

# Each solvent on the left, with each on the right.
MISCIBLE = [
    ("ethanol acetone MeOAc ethyl-formate", f"{_LIGHT_ALKANES} dodecane"),
    ("1-propanol 2-propoxyethanol EGBE propionic-acid", _ALKANES),
    ("EGEE PGME acetophenone benzonitrile", _LIGHT_ALKANES),
    ("benzonitrile", _ALCOHOLS),
    ("TFE", "benzene toluene DCE"),
    ("PG", "MEK cyclohexanone MeOAc EtOAc THF DCM CHCl3 sulfolane propylene-carbonate"),
    ("DEG", "cyclohexanone THF DME diglyme DCM CHCl3 propylene-carbonate"),
    ("MEG", "MEK cyclopentanone cyclohexanone THF MeCN GBL sulfolane propylene-carbonate"),
    ("glycerol", "2-butanol tBuOH AcOH"),
    ("nitromethane", "IPA 1-butanol 2-butanol isobutanol tBuOH CCl4"),
    ("formamide", "GBL"),
    ("DMSO", "MTBE 2-MeTHF ethylbenzene"),
    ("DCE", "1-decanol"),
]
IMMISCIBLE = [
    ("methanol GBL propylene-carbonate", _ALKANES),
    ("formamide", f"{_AROMATICS} DCM CHCl3 DCE PhCl ODCB anisole Et2O MTBE EtOAc IPAc BuOAc"),
    ("MEG", "MeOAc EtOAc PrOAc IPAc BuOAc iBuOAc"),
    ("methanol", "CS2"),
]

# Water with THF freezes as a clathrate, above the melting point of ice.
HYDRATE_MELTING_C = {"THF": 4.5}
