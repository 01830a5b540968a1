"""Short names for values."""

import hashlib


def fingerprint(*parts: object) -> str:
    """The same in every process, as long as each part's `repr` is."""
    return hashlib.sha256(repr(parts).encode()).hexdigest()[:32]
