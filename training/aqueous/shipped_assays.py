"""Train the shipped models of aqueous assays. It resumes.

python -m training.aqueous.shipped_assays DATA WORK [--only euos] [--jobs N] [--device cuda]
"""

from dataclasses import replace

from solvus.models.assay.model import AssayModel
from solvus.models.assay.training import members_of, train_assay
from solvus.models.assay.trials import Workshop
from solvus.models.recipes import BUILT_IN
from solvus.models.saving import save_model
from solvus.storage.archive import SHIPPED
from training.aqueous.data import EUOS, KINETIC, assay_table, workshop_in
from training.cosmo.data import Folders, command_line

# Each model's table and recipe, the kind of solubility that it predicts, and its credit.
ASSAYS = {
    "euos": (
        EUOS,
        "consensus",
        "kinetic solubility class, by nephelometry",
        "EU-OPENSCREEN and SLAS, first joint challenge (database CC BY 4.0, on a third party's "
        "statement; Kaggle's terms unverified)",
    ),
    "kinetic": (
        KINETIC,
        "consensus-quick",
        "kinetic solubility in PBS, from DMSO stock",
        "Baybekov et al. (licence unverified), doi:10.1002/minf.202300216",
    ),
}


def trained(name: str, folders: Folders, shop: Workshop) -> AssayModel:
    table, recipe_name, kind, credit = ASSAYS[name]
    recipe = BUILT_IN[recipe_name]
    model = train_assay(
        recipe, members_of(recipe), assay_table(folders, table, shop.jobs).assay, shop
    )
    about = model.about | {"name": name, "data": credit}
    return replace(model, endpoint=replace(model.endpoint, name=kind), about=about)


if __name__ == "__main__":
    folders, options = command_line(__doc__, only="", jobs=0, device="auto")
    shop = workshop_in(folders, options.jobs or None, options.device)
    for name in [options.only] if options.only else ASSAYS:
        save_model(model := trained(name, folders, shop), SHIPPED / f"{name}.solvus")
        print(model.endpoint, model.about, sep="\n")
