"""Nevergrad's optimisers, which take the box as a parametrization."""

import math
import threading
import warnings
from collections.abc import Collection
from importlib import import_module
from typing import Any

import numpy as np

from ...objective import FloatArray
from ..boxes import widened


def space(lower: FloatArray, upper: FloatArray, start: FloatArray) -> Any:
    array = import_module("nevergrad").p.Array
    box = array(shape=lower.shape, lower=lower, upper=widened(lower, upper))
    box.value = start  # From the centre, its local searches would make the same run every time.
    return box


def replacements(seed: int) -> list[tuple[dict[str, Any], str, Any]]:
    """What NGOpt needs in Nevergrad 1.0.12 to run, and to repeat.

    Its surrogate model calls `float` on an array of one number, which NumPy refuses from 2.4 on.
    It also calls `cma.fmin` in a thread and with no seed, which pycma then takes from the clock.
    """
    with warnings.catch_warnings(action="ignore"):  # pycma warns if matplotlib is missing.
        defaults = import_module("cma").CMAOptions.defaults()
    return [
        (vars(import_module("nevergrad.optimization.metamodel")), "float", _only_number),
        (defaults, "seed", math.nan),
        (defaults, "randn", np.random.RandomState(seed).randn),
    ]


def stop_threads(earlier: Collection[threading.Thread]) -> None:
    """End the threads of a run. While a traceback holds its optimiser, Python could not exit."""
    kind = import_module("nevergrad.optimization.recaster")._MessagingThread
    for thread in threading.enumerate():
        if isinstance(thread, kind) and thread not in earlier:
            kind.stop(thread)


def _only_number(value: Any) -> float:
    return float(np.asarray(value).item())
