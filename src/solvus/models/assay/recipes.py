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
        "lightgbm:basics+properties",
        "svm:basics+properties",
        "gp:basics+properties+estate",
    ),
    "consensus": (
        "lightgbm:basics+properties+constitutional+estate",
        "lightgbm:basics+properties+morgan",
        "gp:basics+properties+estate",
        "tuned:basics",
    ),
    # The winning entry lacked CatBoost on functional groups, by its authors' oversight.
    "consensus-paper": (
        *(f"dnn:{family}" for family in PAPER_FAMILIES),
        *(f"catboost:{family}" for family in PAPER_FAMILIES[:-1]),
        *NETWORKS,
    ),
}
