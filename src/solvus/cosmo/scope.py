"""Which molecules have a COSMO surface here."""

from rdkit import Chem

CAVITY_RADII = {
    1: 1.3, 5: 2.048, 6: 2.0, 7: 1.83, 8: 1.72, 9: 1.72,
    14: 2.2, 15: 2.106, 16: 2.16, 17: 2.05, 35: 2.16, 53: 2.32,
}  # fmt: skip
"""Sphere radii in ångström by atomic number, as in the openCOSMO-RS conformer pipeline."""

_UNSUPPORTED_ATOM = Chem.MolFromSmarts("[" + "".join(f"!#{z}" for z in CAVITY_RADII) + "]")


def reason_out_of_scope(molecule: Chem.Mol) -> str | None:
    """Why no surface can be made, or None for one neutral molecule of supported elements."""
    if molecule.GetNumHeavyAtoms() == 0 and not molecule.HasSubstructMatch(_UNSUPPORTED_ATOM):
        return "COSMO needs a molecule with at least one atom heavier than hydrogen"
    if match := molecule.GetSubstructMatch(_UNSUPPORTED_ATOM):
        return f"COSMO has no parameters for {molecule.GetAtomWithIdx(match[0]).GetSymbol()}"
    if charge := Chem.GetFormalCharge(molecule):
        return f"COSMO needs a neutral molecule, and this one has a charge of {charge:+d}"
    if len(Chem.GetMolFrags(molecule)) > 1:
        return "COSMO needs one molecule, and this structure has several parts"
    return None
