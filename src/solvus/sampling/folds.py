"""Which solutes are held out together."""

import hashlib

FOLD_COUNT = 5


def identity_hash(identity: str) -> int:
    """SHA-256 of a solute's identity, as a number."""
    return int.from_bytes(hashlib.sha256(identity.encode()).digest())


def fold_of(identity: str) -> int:
    """A solute's fold: the same in every file, so that no table leaks into another's test."""
    return identity_hash(identity) % FOLD_COUNT


def short_hash(text: str) -> int:
    """A number that fits an int64, by which a model file knows a solute without naming it."""
    return identity_hash(text) >> 193
