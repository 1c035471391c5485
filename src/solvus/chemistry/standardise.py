"""One structure for each molecule, however it was drawn."""

from rdkit import Chem
from rdkit.Chem.MolStandardize import rdMolStandardize

from solvus.chemistry.tautomers import canonical_tautomer

_CHARGED = Chem.MolFromSmarts("[!+0;!$([N+](=O)[O-]);!$([O-][N+]=O)]")
_NORMALISER = rdMolStandardize.NormalizerFromData(
    "sulfoxide\t[S+;X3:1][O-:2]>>[S+0:1]=[O+0:2]\n"
    "sulfone\t[S+2:1]([O-:2])[O-:3]>>[S+0:1](=[O+0:2])=[O+0:3]\n"
    "phosphine oxide\t[P+;X4:1][O-:2]>>[P+0:1]=[O+0:2]\n"
    "azide\t[N-:1][N+:2]#[N:3]>>[N+0:1]=[N+:2]=[N-:3]\n"
    "aci-nitro\t[C:1]=[N+:2]([O-:3])[OH:4]>>[C:1][N+:2]([O-:3])=[OH0:4]\n",
    rdMolStandardize.CleanupParameters(),
)
_UNCHARGER = rdMolStandardize.Uncharger()


def standard_smiles(fragment: Chem.Mol) -> str:
    """Canonical SMILES of one connected fragment, as its neutral, canonical tautomer."""
    if fragment.HasSubstructMatch(_CHARGED):
        neutral = _UNCHARGER.uncharge(_NORMALISER.normalize(fragment))
        # Some ions, such as PF6-, have no neutral form.
        if Chem.SanitizeMol(neutral, catchErrors=True) == Chem.SANITIZE_NONE:
            fragment = neutral
    return str(Chem.MolToSmiles(canonical_tautomer(fragment)))
