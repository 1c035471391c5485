"""All that the model of an assay can hold in its file, and the module of each."""

ASSAY_MODELS = {
    "AssayModel": "models.assay.model",
    "Endpoint": "models.assay.endpoint",
    "Member": "models.assay.members",
    "FittedMember": "models.assay.members",
    "ValueIntervals": "models.assay.calibration",
    "ClassCuts": "models.assay.calibration",
    "PlateEncoder": "models.assay.plates",
    "LogisticForest": "learners.tabular.leafwise_boosting",
    "Linear": "learners.tabular.ridge",
    "KernelSum": "learners.tabular.kernel",
    "Neighbours": "learners.tabular.neighbours",
    "DenseNetwork": "learners.tabular.dense",
    "AssociativeNetwork": "learners.tabular.associative",
    "TunedNetwork": "learners.tuned",
    "StructureNetwork": "learners.networks",
    "Network": "storage.networks",
}
