"""What mealpy, Nevergrad, pycma and pymoo want instead of plain arguments. None is required."""

import inspect
import threading
from collections.abc import Collection, Iterator
from contextlib import ExitStack, contextmanager
from typing import Any

from . import for_mealpy, for_nevergrad, for_pycma, for_pymoo
from .origins import comes_from, owner_of
from .roles import Role, Roles

#: mealpy refuses more.
MEALPY_MOST_EPOCHS = 100_000


def as_class(target: Any) -> Any:
    """Turn a library's optimiser into something whose signature can be read."""
    if for_pymoo.is_pymoo(owner_of(target)):
        return for_pymoo.PymooRun(target)
    if for_mealpy.is_mealpy(target) and not inspect.isclass(target):
        return for_mealpy.as_class(target)
    return target


def hidden_parameters(owner: Any, method: str | None) -> list[inspect.Parameter] | None:
    """All that a library's call accepts through `**kwargs`, or None if that is not known."""
    if for_mealpy.is_mealpy(owner) and inspect.isclass(owner) and method is None:
        return for_mealpy.hidden_settings(owner)
    function = getattr(owner, method) if method else owner
    if inspect.isroutine(function) and comes_from("cma", function):
        return for_pycma.hidden_parameters(function)
    return None


def special_roles(owner: Any, names: Collection[str], usual: Roles) -> Roles:
    """Correct the usual roles of names that mean something else in these libraries."""
    if isinstance(owner, for_pymoo.PymooRun):
        return dict(for_pymoo.ROLES)
    if for_mealpy.is_mealpy(owner) and "problem" in names:
        return usual | {"problem": Role.MEALPY_PROBLEM}
    return usual | for_pycma.special_roles(names) if comes_from("cma", owner) else usual


@contextmanager
def prepared(target: Any, seed: int) -> Iterator[None]:
    """Set what a library's arguments do not reach for one run, and restore it afterwards."""
    owner = owner_of(target)
    owner, replacements = getattr(owner, "__self__", owner), []
    with ExitStack() as undo:
        if comes_from("nevergrad", owner):
            replacements = for_nevergrad.replacements(seed)
            undo.callback(for_nevergrad.stop_threads, threading.enumerate())
        elif comes_from("cma", owner):
            for_pycma.seed_copy(owner, seed)
            replacements = for_pycma.replacements()
        for table, name, value in replacements:
            if name in table:
                undo.callback(table.__setitem__, name, table[name])
            else:
                undo.callback(table.pop, name)
            table[name] = value
        yield
