"""Frozen dataclasses of plain data, to and from a model file's manifest and members."""

from collections.abc import Callable, Mapping
from dataclasses import fields, is_dataclass
from typing import Any

import numpy as np

from solvus.errors import SolvusError


def take_apart(part: Any, members: dict[str, Any], name: str) -> Any:
    """`part` as JSON. Its arrays and bytes go into `members`, each stored once."""
    if isinstance(part, np.ndarray | bytes):
        for stored_name, stored in members.items():
            if type(stored) is type(part) and _equal(stored, part):
                return {"member": stored_name}
        name += ".onnx" if isinstance(part, bytes) else ".npy"
        members[name] = part
        return {"member": name}
    if is_dataclass(part):
        values = {each.name: getattr(part, each.name) for each in fields(part)}
        return {"type": type(part).__name__} | take_apart(values, members, name)
    if isinstance(part, dict):
        return {
            "fields": {
                key: take_apart(value, members, f"{name}/{key}") for key, value in part.items()
            }
        }
    if isinstance(part, list | tuple):
        return [take_apart(item, members, f"{name}/{index}") for index, item in enumerate(part)]
    if isinstance(part, np.generic):
        return part.item()
    if part is None or isinstance(part, str | int | float):
        return part
    raise SolvusError(
        f"a {type(part).__name__} cannot be saved, since a model file holds no code; of "
        "scikit-learn's regressors, only RandomForestRegressor and ExtraTreesRegressor can"
    )


def put_together(node: Any, members: Mapping[str, Any], class_named: Callable[[str], type]) -> Any:
    """The inverse of `take_apart`. Only what `class_named` offers can be built."""
    if isinstance(node, list):
        return [put_together(item, members, class_named) for item in node]
    if not isinstance(node, dict):
        return node
    if "member" in node:
        return members[node["member"]]
    values = {
        key: put_together(value, members, class_named) for key, value in node["fields"].items()
    }
    return class_named(node["type"])(**values) if "type" in node else values


def _equal(left: Any, right: Any) -> bool:
    if isinstance(left, bytes):
        return bool(left == right)
    return left.dtype == right.dtype and np.array_equal(left, right)
