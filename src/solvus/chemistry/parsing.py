"""Text to an RDKit molecule, refusing what RDKit would quietly read as something else."""

import re
import unicodedata

from rdkit import Chem, rdBase

from solvus.chemistry.names import looks_like_a_name, structures_named
from solvus.errors import SolvusError, quoted

MAX_HEAVY_ATOMS, MAX_RINGS = 500, 100
_MAX_TEXT_LENGTH = 200_000
_MAX_SMILES_LENGTH = 10_000
# A shorter text is too small for the search for its rings to take long.
_QUICK_TEXT_LENGTH, _QUICK_SMILES_LENGTH = 8000, 200
_CXSMILES = re.compile(r"\S+ \|[^|]*\|")
_PLACEHOLDER = Chem.MolFromSmarts("[#0]")


def is_mol_block(text: str) -> bool:
    return "\nM  END" in text


def read_structure(text: str) -> Chem.Mol:
    """Read a SMILES, an InChI, a mol block, or a name or CAS number known offline."""
    if len(text) > (_MAX_TEXT_LENGTH if is_mol_block(text) else _MAX_SMILES_LENGTH):
        raise SolvusError(f"the structure is too large: the limit is {MAX_HEAVY_ATOMS} heavy atoms")
    with rdBase.BlockLogs():
        if is_mol_block(text) and len(text) > _QUICK_TEXT_LENGTH:
            _require_size(Chem.MolFromMolBlock(text, sanitize=False))
        elif not is_mol_block(text) and len(text) > _QUICK_SMILES_LENGTH:
            _require_size(Chem.MolFromSmiles(text.strip(), sanitize=False))
        mol = _from_mol_block(text) if is_mol_block(text) else _from_line(text.strip())
    _require_size(mol)
    groups = Chem.GetMolSubstanceGroups(mol)
    # RDKit ends a loop by an exception, which is slow even when there is nothing to loop over.
    is_polymer = len(groups) and any(group.GetProp("TYPE") == "SRU" for group in groups)
    if is_polymer or mol.HasSubstructMatch(_PLACEHOLDER):
        raise SolvusError("a polymer or a structure with a placeholder (* or R) is not a molecule")
    if mol.GetNumHeavyAtoms() == 0:
        raise SolvusError("the structure has no heavy atoms")
    return mol


def _require_size(mol: Chem.Mol | None) -> None:
    if mol is None:
        return
    if (atoms := mol.GetNumHeavyAtoms()) > MAX_HEAVY_ATOMS:
        raise SolvusError(f"the structure has {atoms} heavy atoms; the limit is {MAX_HEAVY_ATOMS}")
    if (rings := mol.GetNumBonds() - mol.GetNumAtoms() + 1) > MAX_RINGS:
        raise SolvusError(f"the structure has {rings} rings; the limit is {MAX_RINGS}")


def _from_mol_block(block: str) -> Chem.Mol:
    mol = Chem.MolFromMolBlock(block)
    if mol is None:
        cause = _chemistry_problem(Chem.MolFromMolBlock(block, sanitize=False))
        raise SolvusError(f"the mol block cannot be read: {cause}")
    return mol


def _from_line(text: str) -> Chem.Mol:
    if not text:
        raise SolvusError("the structure is missing")
    if text.startswith("InChI="):
        if (mol := Chem.MolFromInchi(text)) is None:
            raise SolvusError(f"{quoted(text)} is not a valid InChI")
        return mol
    # RDKit stops at a space or a character beyond ASCII, and keeps what came before it.
    is_one_word = text.isascii() and text.isprintable() and " " not in text
    if (is_one_word or _CXSMILES.fullmatch(text)) and (mol := Chem.MolFromSmiles(text)):
        return mol
    if looks_like_a_name(text):
        for inchi in structures_named(" ".join(unicodedata.normalize("NFKC", text).split())):
            if mol := Chem.MolFromInchi(inchi):
                return mol
    if is_one_word and not looks_like_a_name(text):
        cause = _chemistry_problem(Chem.MolFromSmiles(text, sanitize=False))
        raise SolvusError(f"{quoted(text)} is not a valid SMILES: {cause}")
    if " " in text and Chem.MolFromSmiles(text.split()[0]):
        raise SolvusError(
            f"{quoted(text)} has a space in it; join the parts of a salt with a dot, "
            "as in CC(=O)[O-].[Na+]"
        )
    raise SolvusError(f"{quoted(text)} is neither a SMILES nor a name known offline")


def _chemistry_problem(unchecked: Chem.Mol | None) -> str:
    problems = Chem.DetectChemistryProblems(unchecked) if unchecked else ()
    if not problems:
        return "its syntax is wrong"
    if problems[0].GetType() == "KekulizeException":
        return "an aromatic ring has no Kekulé form (is an [nH] missing?)"
    return " ".join(problems[0].Message().split())
