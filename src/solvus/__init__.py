"""How well a compound dissolves, in any solvent at any temperature.

Each command is a function here. They are imported on first use, so that `import solvus` is quick.
"""

import importlib
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from solvus.api.check import check
    from solvus.api.crystallize import crystallize
    from solvus.api.curves import curves
    from solvus.api.explain import explain
    from solvus.api.predict import predict
    from solvus.api.screen import screen
    from solvus.api.sigma import sigma
    from solvus.api.solvents import solvents
    from solvus.api.suggest import suggest
    from solvus.api.train import train
    from solvus.api.validate import validate
    from solvus.descriptors.transformers import Descriptors
    from solvus.errors import SolvusError
    from solvus.models.recipes import Recipe
    from solvus.models.saving import load_model, save_model
    from solvus.web.server import serve

__version__ = "0.1.0"
__all__ = [
    "Descriptors",
    "Recipe",
    "SolvusError",
    "check",
    "crystallize",
    "curves",
    "explain",
    "load_model",
    "predict",
    "save_model",
    "screen",
    "serve",
    "sigma",
    "solvents",
    "suggest",
    "train",
    "validate",
]

_MODULES = {
    "Descriptors": "descriptors.transformers",
    "SolvusError": "errors",
    "Recipe": "models.recipes",
    "load_model": "models.saving",
    "save_model": "models.saving",
    "serve": "web.server",
}


def __getattr__(name: str) -> Any:
    if name not in __all__:
        raise AttributeError(f"module 'solvus' has no attribute {name!r}")
    return getattr(importlib.import_module(f"solvus.{_MODULES.get(name, f'api.{name}')}"), name)


def __dir__() -> list[str]:
    return __all__
