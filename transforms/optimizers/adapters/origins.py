"""Tells which library an optimiser comes from, without importing any library."""

import inspect
from functools import partial
from typing import Any


def owner_of(target: Any) -> Any:
    """The function or class behind a partial. Anything else is its own owner."""
    return target.func if isinstance(target, partial) else target


def fixed_keywords(target: Any) -> dict[str, Any]:
    """The keyword arguments that a partial holds."""
    return dict(target.keywords) if isinstance(target, partial) else {}


def comes_from(package: str, owner: Any) -> bool:
    """Whether it is defined in this package or module, or inherits from a class that is."""
    kinds = owner.__mro__ if inspect.isclass(owner) else (owner, *type(owner).__mro__)
    modules = (f"{getattr(kind, '__module__', '')}." for kind in kinds)
    return any(module.startswith(f"{package}.") for module in modules)


def constructors(owner: type) -> list[Any]:
    """Its `__init__`, and those of its bases that `**kwargs` can reach."""
    found = []
    for base in owner.__mro__:
        if inspect.isfunction(function := inspect.unwrap(vars(base).get("__init__", object))):
            found.append(function)
            if not inspect.getfullargspec(function).varkw:
                break
    return found


def keywords_of(*functions: Any) -> dict[str, inspect.Parameter]:
    """The named parameters of these functions, as keywords. The first of a name is kept."""
    found: dict[str, inspect.Parameter] = {}
    for function in functions:
        for each in inspect.signature(function).parameters.values():
            if each.name != "self" and each.kind in (each.POSITIONAL_OR_KEYWORD, each.KEYWORD_ONLY):
                found.setdefault(each.name, each.replace(kind=each.KEYWORD_ONLY))
    return found


def optional(name: str, default: Any = None) -> inspect.Parameter:
    """A keyword that need not be given."""
    default = None if default is inspect.Parameter.empty else default
    return inspect.Parameter(name, inspect.Parameter.KEYWORD_ONLY, default=default)
