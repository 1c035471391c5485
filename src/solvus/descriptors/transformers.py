"""Any descriptor family as a scikit-learn transformer of structures."""

from collections.abc import Sequence
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray
from sklearn.base import BaseEstimator, TransformerMixin
from sklearn.utils import Tags
from sklearn.utils.validation import check_is_fitted

from solvus.arrays import Floats
from solvus.chemistry.molecules import Molecule, parse_molecule
from solvus.descriptors.families import FAMILIES, describe, descriptor_names
from solvus.descriptors.filtering import informative_columns
from solvus.errors import SolvusError, require_among


class Descriptors(TransformerMixin, BaseEstimator):
    """Structures to a table of descriptors, one row each.

    Structures are SMILES, InChI, names or `Molecule`s, in a list, an array, a Series or a frame of
    one column. One that cannot be read raises a `SolvusError`: no row is ever dropped.

    Args:
        family: One of `FAMILIES`.
        filtered: Whether `fit` drops the columns that are constant or repeat another.

    Attributes:
        columns_: The places, among the family's descriptors, of those that are kept.
    """

    def __init__(self, family: str = "fcfp4", filtered: bool = True) -> None:
        self.family = family
        self.filtered = filtered

    def fit(self, X: Any, y: Any = None) -> Self:
        self._fit(X)
        return self

    def fit_transform(self, X: Any, y: Any = None) -> Floats:
        """As `fit` and then `transform`, but each structure is described once."""
        return self._fit(X)[:, self.columns_]

    def transform(self, X: Any) -> Floats:
        check_is_fitted(self)
        return self._describe(X)[:, self.columns_]

    def get_feature_names_out(self, input_features: Any = None) -> NDArray[np.object_]:
        check_is_fitted(self)
        return np.array(descriptor_names([self.family]), object)[self.columns_]

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.string = tags.input_tags.one_d_array = True
        return tags

    def _fit(self, structures: Any) -> Floats:
        table = self._describe(structures)
        columns = informative_columns(table) if self.filtered else np.arange(table.shape[1])
        if not len(columns):
            raise SolvusError(
                f"no descriptor of {self.family} differs between these structures; "
                "give more of them, or set filtered=False"
            )
        self.columns_ = columns
        return table

    def _describe(self, structures: Any) -> Floats:
        require_among("descriptor family", [self.family], FAMILIES)
        molecules = [_molecule(cell, place) for place, cell in enumerate(_one_column(structures))]
        return describe(molecules, [self.family])


def _one_column(structures: Any) -> Sequence[object]:
    cells = np.asarray(structures, dtype=object)
    if cells.ndim == 0:
        raise SolvusError("give the structures as a list, even if there is only one")
    if cells.shape[1:] not in ((), (1,)):
        raise SolvusError(f"give one column of structures, not a table of shape {cells.shape}")
    return cells.ravel().tolist()


def _molecule(cell: object, place: int) -> Molecule:
    if isinstance(cell, Molecule):
        return cell
    where = f"the structure at position {place} (counting from 0)"
    if not isinstance(cell, str):
        raise SolvusError(f"{where} is missing or is not text: its type is {type(cell).__name__}")
    try:
        return parse_molecule(cell)
    except SolvusError as error:
        raise SolvusError(f"{where} cannot be read: {error}") from error
