"""pycma's functions and classes, which take the box and the seed in a dictionary of options."""

import inspect
import math
from collections.abc import Collection, Mapping
from importlib import import_module
from typing import Any

import numpy as np

from ...objective import FloatArray
from ..boxes import widened
from .origins import keywords_of, optional
from .roles import Role, Roles

# Its plain Python version has no options. That must not print or log, and `ftarget` is a number.
_PURE = {"verb_disp": Role.FALSE, "verb_log": Role.FALSE, "ftarget": Role.NONE}


def special_roles(names: Collection[str]) -> Roles:
    if "options" in names:
        return {"options": Role.PYCMA_OPTIONS}
    return {name: role for name, role in _PURE.items() if name in names and "xstart" in names}


def hidden_parameters(function: Any) -> list[inspect.Parameter]:
    """`fmin` and its relatives take the parameters of `fmin2`. Any other keyword is ignored."""
    if not function.__name__.startswith("fmin"):
        return []
    return [optional(p.name, p.default) for p in keywords_of(import_module("cma").fmin2).values()]


def with_options(
    given: Mapping[str, Any], lower: FloatArray, upper: FloatArray, seed: int
) -> dict[str, Any]:
    """The argument that holds the box and the seed. Options in the `given` arguments win."""
    # It takes a seed of 0 from the clock, and writes log files unless it is told not to.
    ours = {"bounds": [list(lower), list(widened(lower, upper))], "seed": seed or 2**31}
    ours |= {"verbose": -9, "verb_log": 0}
    if len(lower) == 1:
        ours["maxstd"] = math.inf  # In one dimension, it fails when a step reaches this limit.
    # Its class has a second name for them, and then ignores the first.
    name = "options" if given.get("inopts") is None else "inopts"
    return {name: {**ours, **(given.get("options") or {}), **(given.get("inopts") or {})}}


def seed_copy(strategy: Any, seed: int) -> None:
    """The copy of a strategy draws from its own copy of NumPy's global generator."""
    draw = getattr(getattr(strategy, "sm", None), "randn", None)
    if isinstance(generator := getattr(draw, "__self__", None), np.random.RandomState):
        generator.seed(seed)


def replacements() -> list[tuple[dict[str, Any], str, Any]]:
    """Its handler of constraints makes a folder for logs even when logging is off."""
    dummy = import_module("cma.logger").LoggerDummy
    return [(vars(import_module("cma.constraints_handler")), "_Logger", dummy)]
