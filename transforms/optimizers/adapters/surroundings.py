"""The global state that a user's optimiser draws on or changes: random numbers, output, plots."""

import inspect
import os
import random
import sys
import warnings
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, contextmanager, redirect_stderr, redirect_stdout, suppress
from functools import partial
from importlib import import_module
from pathlib import Path
from typing import Any

import numpy as np

from ...usercode.generators import replace_for_now


@contextmanager
def silenced(optimizer: Any, errors_too: bool = False) -> Iterator[None]:
    """Drop what is printed, and close matplotlib's new figures without showing them."""
    with ExitStack() as undo:
        nowhere = undo.enter_context(Path(os.devnull).open("w", encoding="utf-8"))
        undo.enter_context(redirect_stdout(nowhere))
        if errors_too:
            undo.enter_context(redirect_stderr(nowhere))
            undo.enter_context(warnings.catch_warnings(action="ignore"))
        with suppress(ImportError, OSError, TypeError):
            if "pyplot" in Path(_variables(optimizer).get("__file__", "")).read_text("latin-1"):
                import_module("matplotlib.pyplot")  # It may import that only when it plots.
        if pyplot := sys.modules.get("matplotlib.pyplot"):
            for name in ("show", "pause"):
                replace_for_now(pyplot, name, lambda *_, **__: None, undo)
            before = set(pyplot.get_fignums())
            undo.callback(lambda: [pyplot.close(n) for n in set(pyplot.get_fignums()) - before])
        yield


def generators_of(optimizer: Any) -> Iterable[Any]:
    """Return the generators in its module's variables and in its attributes."""
    owner = getattr(optimizer, "__self__", optimizer)
    # Nevergrad keeps its generator in the parametrization.
    holders = (owner, getattr(owner, "parametrization", None))
    places = [_variables(optimizer), *(getattr(holder, "__dict__", {}) for holder in holders)]
    kinds = (np.random.Generator, np.random.RandomState, random.Random)
    found = {name: each for place in places for name, each in place.items() if type(each) in kinds}
    return [found[name] for name in sorted(found)]


def _variables(optimizer: Any) -> dict[str, Any]:
    """The global variables of the module or notebook that defines an optimiser."""
    if isinstance(optimizer, partial):
        return _variables(optimizer.func)
    kind = optimizer if inspect.isclass(optimizer) else type(optimizer)
    functions = (inspect.unwrap(optimizer), *vars(kind).values())
    return next((each.__globals__ for each in functions if hasattr(each, "__globals__")), {})
