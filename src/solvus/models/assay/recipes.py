"""The members of the built-in consensus recipes."""

from solvus.learners.networks import NETWORKS

PAPER_FAMILIES = (
    "estate",
    "embedding",
    "fragments",
    "atom_types",
    "topological",
    "constitutional",
    "smiles_ngrams",
    "fcfp4",
    "functional_groups",
)
MEMBERS = {
    "consensus-quick": (
        "lightgbm:properties+physchem+functional_groups+formula_unit+estate",
        "gp:properties+physchem+functional_groups+formula_unit",
    ),
    "consensus": (
        "lightgbm:properties+physchem+functional_groups+formula_unit+estate",
        "gp:properties+physchem+functional_groups+formula_unit",
    ),
    # The winning entry lacked CatBoost on functional groups, by its authors' oversight.
    "consensus-paper": (
        *(f"dnn:{family}" for family in PAPER_FAMILIES),
        *(f"catboost:{family}" for family in PAPER_FAMILIES[:-1]),
        *NETWORKS,
    ),
}
