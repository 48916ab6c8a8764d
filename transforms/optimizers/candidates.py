"""Finding the optimiser in a candidate's source text."""

import inspect
from types import ModuleType
from typing import Any

from ..errors import InputError
from ..usercode.bytecode import used_variables
from ..wording import listing
from .adapters.readings import read


def only_optimizer(module: ModuleType) -> Any:
    """Return the class or function that the text defines as an optimiser, and uses nowhere else.

    A class is preferred to a function, since a function beside it is mostly a helper.
    """
    defined = {
        name: each
        for name, each in vars(module).items()
        if getattr(each, "__module__", None) == module.__name__
        and (inspect.isclass(each) or inspect.isfunction(each))
    }
    readable = {name: each for name, each in defined.items() if read(each)}
    complete = {name: each for name, each in readable.items() if not read(each)[0].missing(())}
    found = complete or readable
    found = {name: each for name, each in found.items() if inspect.isclass(each)} or found
    outermost = [
        name
        for name, each in found.items()
        if not any(_uses(other, name, each) for other in found.values() if other is not each)
    ]
    if len({id(found[name]) for name in outermost}) == 1:
        return found[outermost[0]]
    if not found:
        raise InputError(
            "The text defines no optimiser. Write a class with `__init__(self, budget, dim)` and "
            "`__call__(self, func)`, or a function `search(f, bounds, budget, rng)`."
        )
    raise InputError(
        f"The text defines several optimisers: {listing(outermost or found)}. Keep one, or give "
        "its `name`."
    )


def _uses(user: Any, name: str, used: Any) -> bool:
    """Whether a class derives from the other, or its code names it."""
    if inspect.isclass(user) and inspect.isclass(used) and issubclass(user, used):
        return True
    functions = vars(user).values() if inspect.isclass(user) else [user]
    return any(name in used_variables(each) for each in functions if inspect.isfunction(each))
