"""Which part of a salt, hydrate or co-crystal is the compound."""

from collections.abc import Sequence
from functools import cache

from rdkit import Chem

from solvus.chemistry.standardise import standard_smiles

# Counter-ions, co-formers and solvents of crystallisation, as neutral molecules.
_USUAL_PARTNERS = {
    "acetate": "CC(=O)O",
    "acetone": "CC(C)=O",
    "acetonitrile": "CC#N",
    "adipate": "OC(=O)CCCCC(=O)O",
    "arginine": "NC(N)=NCCCC(N)C(=O)O",
    "ascorbate": "OCC(O)C1OC(=O)C(O)=C1O",
    "aspartate": "NC(CC(=O)O)C(=O)O",
    "benzathine": "c1ccccc1CNCCNCc1ccccc1",
    "benzoate": "OC(=O)c1ccccc1",
    "besylate": "OS(=O)(=O)c1ccccc1",
    "camsylate": "CC1(C)C2CCC1(CS(=O)(=O)O)C(=O)C2",
    "choline": "C[N+](C)(C)CCO",
    "citrate": "OC(=O)CC(O)(CC(=O)O)C(=O)O",
    "dibenzoyltartrate": "OC(=O)C(OC(=O)c1ccccc1)C(OC(=O)c1ccccc1)C(=O)O",
    "dicyclohexylamine": "C1CCCCC1NC1CCCCC1",
    "diethanolamine": "OCCNCCO",
    "diethylamine": "CCNCC",
    "dimethyl sulfoxide": "CS(C)=O",
    "dimethylformamide": "CN(C)C=O",
    "ditoluoyltartrate": "OC(=O)C(OC(=O)c1ccc(C)cc1)C(OC(=O)c1ccc(C)cc1)C(=O)O",
    "edisylate": "OS(=O)(=O)CCS(=O)(=O)O",
    "erbumine": "CC(C)(C)N",
    "esylate": "CCS(=O)(=O)O",
    "ethanol": "CCO",
    "ethanolamine": "NCCO",
    "ethyl acetate": "CCOC(C)=O",
    "ethylenediamine": "NCCN",
    "formate": "OC=O",
    "fumarate, maleate": "OC(=O)C=CC(=O)O",
    "gluceptate": "OCC(O)C(O)C(O)C(O)C(O)C(=O)O",
    "gluconate": "OCC(O)C(O)C(O)C(O)C(=O)O",
    "glucuronate": "OC1OC(C(=O)O)C(O)C(O)C1O",
    "glutamate": "NC(CCC(=O)O)C(=O)O",
    "hippurate": "OC(=O)CNC(=O)c1ccccc1",
    "isethionate": "OCCS(=O)(=O)O",
    "isopropanol": "CC(C)O",
    "lactate": "CC(O)C(=O)O",
    "lactobionate": "OCC(O)C(OC1OC(CO)C(O)C(O)C1O)C(O)C(O)C(=O)O",
    "lauryl sulfate": "CCCCCCCCCCCCOS(=O)(=O)O",
    "lysine": "NCCCCC(N)C(=O)O",
    "malate": "OC(=O)CC(O)C(=O)O",
    "malonate": "OC(=O)CC(=O)O",
    "mandelate": "OC(=O)C(O)c1ccccc1",
    "meglumine": "CNCC(O)C(O)C(O)C(O)CO",
    "mesylate": "CS(=O)(=O)O",
    "methanol": "CO",
    "methyl sulfate": "COS(=O)(=O)O",
    "mucate": "OC(=O)C(O)C(O)C(O)C(O)C(=O)O",
    "napadisylate": "OS(=O)(=O)c1cccc2c(S(=O)(=O)O)cccc12",
    "napsylate": "OS(=O)(=O)c1ccc2ccccc2c1",
    "oleate": "CCCCCCCCC=CCCCCCCCC(=O)O",
    "oxalate": "OC(=O)C(=O)O",
    "palmitate": "CCCCCCCCCCCCCCCC(=O)O",
    "pamoate": "OC(=O)c1cc2ccccc2c(Cc2c(O)c(C(=O)O)cc3ccccc23)c1O",
    "picrate": "Oc1c([N+](=O)[O-])cc([N+](=O)[O-])cc1[N+](=O)[O-]",
    "piperazine": "C1CNCCN1",
    "saccharinate": "O=C1NS(=O)(=O)c2ccccc12",
    "salicylate": "OC(=O)c1ccccc1O",
    "stearate": "CCCCCCCCCCCCCCCCCC(=O)O",
    "succinate": "OC(=O)CCC(=O)O",
    "tartrate": "OC(=O)C(O)C(O)C(=O)O",
    "tetrabutylammonium": "CCCC[N+](CCCC)(CCCC)CCCC",
    "tetraphenylborate": "c1ccccc1[B-](c1ccccc1)(c1ccccc1)c1ccccc1",
    "toluene": "Cc1ccccc1",
    "tosylate": "Cc1ccc(S(=O)(=O)O)cc1",
    "triethylamine": "CCN(CC)CC",
    "triflate": "OS(=O)(=O)C(F)(F)F",
    "triflimide": "FC(F)(F)S(=O)(=O)NS(=O)(=O)C(F)(F)F",
    "trifluoroacetate": "OC(=O)C(F)(F)F",
    "tromethamine": "NC(CO)(CO)CO",
    "xinafoate": "OC(=O)c1ccc2ccccc2c1O",
}


@cache
def _flat(smiles: str) -> str:
    return standard_smiles(Chem.MolFromSmiles(Chem.CanonSmiles(smiles, useChiral=0)))


@cache
def _usual_partners() -> frozenset[str]:
    return frozenset(_flat(smiles) for smiles in _USUAL_PARTNERS.values())


def choose_parent(fragments: Sequence[str]) -> str:
    """The organic fragment that is not a usual counter-ion; among equals, the largest."""

    def claim(smiles: str) -> tuple[bool, bool, bool, int, str]:
        atoms = [atom.GetSymbol() for atom in Chem.MolFromSmiles(smiles).GetAtoms()]
        is_heavy = set(atoms) != {"H"}
        return is_heavy, "C" in atoms, _flat(smiles) not in _usual_partners(), len(atoms), smiles

    return max(fragments, key=claim)
