import numpy as np
import pytest

from solvus.chemistry.molecules import parse_molecule
from solvus.descriptors.families import FAMILIES, describe, descriptor_names

MOLECULES = [parse_molecule(text) for text in ("O", "CC(=O)Nc1ccc(O)cc1", "C[Se]C", "[Na+].[Cl-]")]


@pytest.mark.parametrize("family", FAMILIES)
def test_each_family_gives_a_finite_value_for_each_name(family):
    values = describe(MOLECULES, [family])
    assert values.shape == (4, len(descriptor_names([family])))
    assert np.isfinite(values).all()
    assert values[1:2] == pytest.approx(describe(MOLECULES[1:2], [family]), rel=1e-9)


def test_the_groups_of_paracetamol():
    counts = zip(
        descriptor_names(["functional_groups"]),
        describe(MOLECULES, ["functional_groups"])[1],
        strict=True,
    )
    assert {name for name, count in counts if count} == {
        "phenol",
        "secondary_amide",
        "aromatic_nh",
        "methyl",
        "benzene",
    }
