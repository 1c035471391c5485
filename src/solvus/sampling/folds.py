"""Which solutes are held out together."""

import hashlib

FOLD_COUNT = 5


def identity_hash(identity: str) -> int:
    """SHA-256 of a solute's identity, as a number."""
    return int.from_bytes(hashlib.sha256(identity.encode()).digest())


def fold_of(identity: str) -> int:
    """A solute's fold: the same in every file, so that no table leaks into another's test."""
    return identity_hash(identity) % FOLD_COUNT
