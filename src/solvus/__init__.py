"""How well a compound dissolves, in any solvent at any temperature.

Each command is a function here. They are imported on first use, so that `import solvus` is quick.
"""

import importlib
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from solvus.api.check import check
    from solvus.api.predict import predict
    from solvus.api.screen import screen
    from solvus.api.solvents import solvents
    from solvus.errors import SolvusError
    from solvus.models.saving import load_model

__version__ = "0.1.0"
__all__ = ["SolvusError", "check", "load_model", "predict", "screen", "solvents"]

_MODULES = {"SolvusError": "errors", "load_model": "models.saving"}


def __getattr__(name: str) -> Any:
    if name not in __all__:
        raise AttributeError(f"module 'solvus' has no attribute {name!r}")
    return getattr(importlib.import_module(f"solvus.{_MODULES.get(name, f'api.{name}')}"), name)


def __dir__() -> list[str]:
    return __all__
