"""mealpy's optimisers: their settings, also those that no signature names, and their problem."""

import copy
import dis
import importlib
import inspect
from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import partial, wraps
from typing import Any

import numpy as np

from ...objective import FloatArray
from .origins import comes_from, constructors, keywords_of, optional
from .roles import Role, clear_role, is_required

# Attributes of mealpy's base class that are no settings, and that differ between equal objects.
_BOOKKEEPING = {"epoch", "g_best", "validator", "parameters", "params_name_ordered"}


def is_mealpy(owner: Any) -> bool:
    return comes_from("mealpy", owner) and hasattr(owner, "solve")


def problem(f: Callable[..., Any], lower: FloatArray, upper: FloatArray) -> dict[str, Any]:
    box = importlib.import_module("mealpy").FloatVar(lb=lower, ub=upper)
    return {"obj_func": f, "bounds": box, "minmax": "min", "log_to": None}


def hidden_settings(owner: type) -> list[inspect.Parameter]:
    """The settings that a class takes through `**kwargs`. mealpy itself ignores a misspelt one."""
    functions = constructors(owner)
    if not inspect.getfullargspec(functions[0]).varkw:
        return []
    defaults = dict.fromkeys(["name", *(key for each in functions for key in _keys_read(each))])
    for base in reversed(owner.__mro__):  # Each keyword becomes an attribute, and hides these.
        if not base.__module__.startswith("mealpy."):
            public = {name: each for name, each in vars(base).items() if not name.startswith("_")}
            defaults |= {name: each for name, each in public.items() if _is_plain(each)}
    defaults |= {name: each.default for name, each in keywords_of(*functions).items()}
    settings = (name for name in defaults if clear_role(name) in (None, Role.POPULATION))
    return [optional(name, defaults[name]) for name in settings]


def as_class(given: Any) -> Any:
    """Turn an object into its class with the same settings, less the epochs."""
    owner, state = type(given), _run_state(given)
    values = {name: value for name, value in vars(given).items() if name not in state}
    known = vars(given) | given.get_parameters() | values
    names = [*inspect.signature(owner).parameters, *(p.name for p in hidden_settings(owner))]
    settings, rebuilt = _built(owner, {name: known[name] for name in names if name in known})
    # Building it again loses an attribute that was assigned afterwards, or under another name.
    lost = {
        name: value
        for name, value in values.items()
        if name not in _BOOKKEEPING and not _same(value, getattr(rebuilt, name, _BOOKKEEPING))
    }
    settings.pop("epoch", None)
    return partial(_with_attributes(owner, lost, settings) if lost else owner, **settings)


def _run_state(given: Any) -> set[str]:
    """The attributes that an earlier run may have changed, which must stay behind."""
    if given.problem is None:
        return set()
    assigned = {
        step.argval
        for base in type(given).__mro__
        for name, method in vars(base).items()
        if inspect.isfunction(method) and name != "__init__"
        for step in dis.get_instructions(method)
        if step.opname == "STORE_ATTR"
    }
    return assigned | {name for name, value in vars(given).items() if not _is_plain(value)}


def _built(owner: type, settings: dict[str, Any]) -> tuple[dict[str, Any], Any]:
    """Build the class with those of the settings that it accepts, and return both.

    It refuses one that it fixes for its base, and one that it has itself rounded out of range.
    """
    with suppress(TypeError, ValueError):
        return settings, owner(**settings)
    parameters = inspect.signature(owner).parameters
    kept = {n: v for n, v in settings.items() if n in parameters and is_required(parameters[n])}
    for name, value in settings.items():
        with suppress(TypeError, ValueError):
            owner(**kept | {name: value})
            kept[name] = value
    return kept, owner(**kept)


def _with_attributes(owner: Any, attributes: dict[str, Any], settings: dict[str, Any]) -> type:
    @wraps(owner.__init__)
    def build(self: Any, **keywords: Any) -> None:
        owner.__init__(self, **keywords)
        options = {name for name in keywords if not _same(keywords[name], settings.get(name))}
        kept = {name: value for name, value in attributes.items() if name not in options}
        vars(self).update(copy.deepcopy(kept))

    return type(owner.__name__, (owner,), {"__init__": build})


def _keys_read(function: Any) -> Iterator[str]:
    """Find `"key" in kwargs`, `kwargs["key"]` and `kwargs.get("key")`, even without the source."""
    kwargs = inspect.getfullargspec(function).varkw
    steps = [step for step in dis.get_instructions(function) if step.argval not in ("get", "pop")]
    for before, step, after in zip(steps, steps[1:], steps[2:], strict=False):
        # From Python 3.13, one instruction may name two variables.
        beside = _variables(before)[-1:] + _variables(after)[:1]
        is_name = isinstance(step.argval, str) and step.argval.isidentifier()
        if step.opname == "LOAD_CONST" and is_name and kwargs in beside:
            yield step.argval


def _variables(step: dis.Instruction) -> list[str]:
    if "LOAD_FAST" not in step.opname and step.opname != "LOAD_DEREF":
        return []
    return list(step.argval) if isinstance(step.argval, tuple) else [step.argval]


def _is_plain(value: Any) -> bool:
    return isinstance(value, int | float | str | tuple | np.number)


def _same(a: Any, b: Any) -> bool:
    try:
        return a is b or bool(np.array_equal(a, b))
    except (TypeError, ValueError):
        return False
