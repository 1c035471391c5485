"""All that a model of solubility across solvents can hold in its file, and the module of each."""

SOLVENT_MODELS = {
    "Model": "models.model",
    "Domain": "models.domain",
    "CurvePrior": "models.curves",
    "ResidualProcess": "models.residuals",
    "Pairs": "learners.pair_kernel",
    "Scaler": "learners.scaling",
    "Inputs": "models.inputs",
    "RegressorPrior": "models.regression",
    "Forest": "storage.forests",
    "TableProcess": "models.table_process",
    "TableRows": "models.table_process",
    "Encoder": "models.table_process",
    "OffsetPrior": "models.table_process",
    "Described": "models.residuals",
    "RowTraits": "models.residuals",
    "Cosmo": "models.mechanistic",
}
