"""One structure for each molecule, however it was drawn."""

from functools import cache

from rdkit import Chem
from rdkit.Chem.MolStandardize import rdMolStandardize

# The search below costs more than the rest of a prediction. A molecule with none of these groups
# is already the tautomer that it would find, or has no other.
_MOBILE_HYDROGEN = Chem.MolFromSmarts(
    "[$([nH]),"
    "$([N,O,S;!H0]-[C,N]=[C,N]),"
    "$([N,O,S;!H0]-c(:n)),"
    "$([O,S;H1]-c:c:c:n),"
    "$([NX2]=[#6,N,O]),"
    "$([N,O,S]=c),"
    "$([C]=C-[#7,O,S]),"
    "$([CX4;!H0;R]-C=[C,O,S])]"
)
_CHARGED_OR_HYPERVALENT = Chem.MolFromSmarts("[!+0,$([SX3]=O)]")


@cache
def _tautomer_search() -> rdMolStandardize.TautomerEnumerator:
    settings = rdMolStandardize.CleanupParameters()
    # By default RDKit erases any stereocentre next to a carbonyl, such as naproxen's.
    settings.tautomerRemoveSp3Stereo = False
    settings.tautomerRemoveBondStereo = False
    return rdMolStandardize.TautomerEnumerator(settings)


@cache
def _uncharger() -> rdMolStandardize.Uncharger:
    return rdMolStandardize.Uncharger()


def standard_smiles(fragment: Chem.Mol) -> str:
    """Canonical SMILES of one connected fragment, as its neutral, canonical tautomer."""
    if fragment.HasSubstructMatch(_CHARGED_OR_HYPERVALENT):
        fragment = _uncharger().uncharge(fragment)
        Chem.SanitizeMol(fragment)
    if fragment.HasSubstructMatch(_MOBILE_HYDROGEN):
        fragment = _tautomer_search().Canonicalize(fragment)
    return str(Chem.MolToSmiles(fragment))
