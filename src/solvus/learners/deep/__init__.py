"""Networks and their training, in PyTorch. Needs the `deep` extra."""

from solvus.errors import require_extra

require_extra("torch", "deep")
