"""Seeds derived from stored keys, and the designs drawn from them."""

import hashlib
import json
from numbers import Integral

import numpy as np

from .errors import InputError
from .objective import FloatArray


def derive_seed(*keys: int | float | str) -> int:
    """Return a seed in [0, 2**63) that depends on the keys and their order, and on nothing else.

    Equal numbers are the same key whatever their type (``10``, ``10.0``, ``np.int64(10)``);
    the text ``"10"`` is another.
    """
    text = json.dumps([_canonical(key) for key in keys])
    return int.from_bytes(hashlib.sha256(text.encode()).digest()[:8], "big") >> 1


def _canonical(key: int | float | str) -> int | float | str:
    if isinstance(key, str):
        return key
    return int(key) if isinstance(key, Integral) or float(key).is_integer() else float(key)


def latin_hypercube(n: int, dimension: int, seed: int | np.random.Generator) -> FloatArray:
    """Return (n, dimension) points in the unit box, one in each of every axis's n strata."""
    if n < 1 or dimension < 1:
        raise InputError(
            f"A design of {n} points in {dimension} dimensions is empty; both must be at least 1."
        )
    rng = np.random.default_rng(seed)
    strata = rng.permuted(np.tile(np.arange(n), (dimension, 1)), axis=1)
    return np.ascontiguousarray((strata.T + rng.random((n, dimension))) / n)
