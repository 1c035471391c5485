"""A solute: the compound, and whatever else is in the solid as weighed."""

import re
from dataclasses import dataclass
from functools import cached_property

from rdkit import Chem, rdBase
from rdkit.Chem import rdMolDescriptors
from rdkit.Chem.MolStandardize import rdMolStandardize

from solvus.chemistry.parsing import read_structure
from solvus.chemistry.salts import choose_parent
from solvus.chemistry.standardise import standard_smiles

_BONDED_METAL = Chem.MolFromSmarts("[Li,Na,K,Rb,Cs,Mg,Ca,Sr,Ba,Zn,Al,Ag;!D0]")
_ELEMENT = re.compile(r"([A-Z][a-z]?)(\d*)")
# Databases often write a salt as its acid beside the bare metal.
_CATIONS = {"[Li]": "[Li+]", "[Na]": "[Na+]", "[K]": "[K+]", "[Mg]": "[Mg+2]", "[Ca]": "[Ca+2]"}
_WATER = "O"

# Abraham and McGowan, Chromatographia 23 (1987) 243, in mL/mol.
_ATOM_VOLUMES = {
    "H": 8.71, "B": 18.32, "C": 16.35, "N": 14.39, "O": 12.43, "F": 10.48, "Si": 26.83,
    "P": 24.87, "S": 22.91, "Cl": 20.95, "Br": 26.21, "I": 34.53,
}  # fmt: skip
_OTHER_ATOM_VOLUME = 25.0
_BOND_VOLUME = 6.56


@dataclass(frozen=True)
class Molecule:
    """A standardised solid. Two are equal when they are the same solid, however each was drawn.

    Attributes:
        smiles: The parent compound: neutral where it can be, canonical tautomer, with its stereo.
        partners: The other fragments of the formula unit, such as counter-ions and water.
    """

    smiles: str
    partners: tuple[str, ...] = ()

    @cached_property
    def parent(self) -> Chem.Mol:
        """The parent compound, read back from canonical SMILES so that atom order is fixed."""
        with rdBase.BlockLogs():
            return Chem.MolFromSmiles(self.smiles)

    @cached_property
    def identity(self) -> str:
        """The first block of the parent's InChIKey: shared by its salts and stereoisomers."""
        with rdBase.BlockLogs():
            return str(Chem.MolToInchiKey(self.parent))[:14] or self.smiles

    @property
    def solid_smiles(self) -> str:
        return ".".join((self.smiles, *self.partners))

    @property
    def is_single_component(self) -> bool:
        return not self.partners

    @property
    def is_hydrate(self) -> bool:
        return _WATER in self.partners

    @property
    def is_salt(self) -> bool:
        """Whether the solid holds more than the parent and water; true of co-crystals too."""
        return bool(set(self.partners) - {_WATER, self.smiles})

    @cached_property
    def _solid(self) -> Chem.Mol:
        with rdBase.BlockLogs():
            return Chem.MolFromSmiles(self.solid_smiles) if self.partners else self.parent

    @cached_property
    def formula(self) -> dict[str, int]:
        """The number of atoms of each element in the formula unit."""
        counts = _ELEMENT.findall(rdMolDescriptors.CalcMolFormula(self._solid))
        return {symbol: int(count or 1) for symbol, count in counts}

    @cached_property
    def molar_mass(self) -> float:
        """Mass of the formula unit as weighed, in g/mol."""
        mass = float(rdMolDescriptors._CalcMolWt(self._solid))
        # Fragments are stored neutral, so a sodium salt carries one proton too many per cation.
        excess_protons = Chem.GetFormalCharge(self._solid) if self.partners else 0
        return mass - excess_protons * 1.008

    @cached_property
    def molar_volume(self) -> float:
        """McGowan volume of the formula unit in mL/mol: near its volume as a crystal or solute."""
        atoms = self.formula.items()
        volume = sum(
            count * _ATOM_VOLUMES.get(symbol, _OTHER_ATOM_VOLUME) for symbol, count in atoms
        )
        bonds = self._solid.GetNumBonds(onlyHeavy=False)
        return float(volume - _BOND_VOLUME * bonds)


def parse_molecule(text: str) -> Molecule:
    """Read and standardise a SMILES, InChI, mol block, name or CAS number."""
    mol = read_structure(text)
    with rdBase.BlockLogs():
        if ":" in text or "\n" in text:
            for atom in mol.GetAtoms():
                atom.SetAtomMapNum(0)
        if mol.HasSubstructMatch(_BONDED_METAL):
            mol = rdMolStandardize.MetalDisconnector().Disconnect(mol)
            Chem.SanitizeMol(mol)
        if len(Chem.GetMolFrags(mol)) == 1:
            molecule = Molecule(standard_smiles(mol))
            if molecule.smiles == text:  # most libraries are standard already: spare a second parse
                vars(molecule)["parent"] = mol
            return molecule
        parts = map(standard_smiles, Chem.GetMolFrags(mol, asMols=True))
        fragments = sorted(_CATIONS.get(part, part) for part in parts)
        parent = choose_parent(fragments)
    fragments.remove(parent)
    return Molecule(parent, tuple(fragments))
