import pytest

from solvus.chemistry.molecules import parse_molecule
from solvus.chemistry.reactivity import reaction
from solvus.chemistry.solvents import catalogued


@pytest.mark.parametrize(
    ("compound", "solvent", "outcome"),
    [
        ("NCCc1ccccc1", "acetone", "imine"),
        ("Nc1ccc(Cl)cc1", "2-butanone", "imine"),
        ("NCCc1ccccc1", "ethyl acetate", "acylated"),
        ("CN(C)CCc1ccccc1", "acetic acid", "salt"),
        ("OC(=O)c1ccccc1", "triethylamine", "salt"),
        ("ClC(=O)c1ccccc1", "ethanol", "solvolysed"),
        ("NCCc1ccccc1.CS(=O)(=O)O", "methanol", "mutagenic"),
        ("NCCc1ccccc1.Cl", "acetone", None),
        ("NC(=O)c1ccccc1", "acetone", None),
        ("NS(=O)(=O)c1ccccc1", "acetone", None),
        ("Nc1ncccn1", "acetone", None),
        ("OC(=O)c1ccccc1", "ethanol", None),
    ],
)
def test_only_plain_reactions_are_named(compound, solvent, outcome):
    found = reaction(parse_molecule(compound), catalogued(solvent).molecule)
    assert outcome in found if outcome else not found
