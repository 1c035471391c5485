from rdkit import Chem

from solvus.chemistry.smiles_tokens import (
    END,
    LONGEST,
    PADDING,
    START,
    random_smiles,
    run_by_width,
    to_tokens,
)


def test_tokens_keep_the_codes_that_the_shipped_encoder_learned():
    assert to_tokens(["CO*"]).tolist() == [[START, 26, 37, 3, END, PADDING, PADDING, PADDING]]


def test_a_long_text_is_cut():
    assert to_tokens(["C" * 5000]).shape == (1, LONGEST + 2)


def test_random_smiles_spell_one_stereoisomer_and_follow_the_seed():
    smiles = Chem.CanonSmiles("C/C=C/[C@H](N)c1ccc([O-])cc1")
    spellings = random_smiles(smiles, 10)
    assert len(set(spellings)) > 5
    assert set(map(Chem.CanonSmiles, spellings)) == {smiles}
    assert spellings == random_smiles(smiles, 10) != random_smiles(smiles, 10, seed=1)


def test_blocks_of_one_width_come_back_in_order():
    lengths = [40, 1, 200, 3, 41] * 50
    texts = ["C" * length for length in lengths]
    assert run_by_width(lambda tokens: (tokens > END).sum(axis=1), texts).tolist() == lengths
