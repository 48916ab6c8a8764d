"""Drives an optimiser that proposes points with `ask` and receives their values with `tell`."""

import inspect
import re
from collections.abc import Callable, Mapping
from typing import Any

import numpy as np

from ...errors import InputError
from .direction import maximises, says_higher_is_better, words_in
from .roles import is_required

_VALUES = re.compile(r"y|f|ys|fs|fx|.*(fit|val|loss|cost|score|reward).*", re.IGNORECASE)
# Authors use these for values of either direction.
_UNCLEAR = re.compile(r"fit|score", re.IGNORECASE)
_PAIRS = {"pair", "pairs", "tuples", "and", "with"}
_DEFAULT_BATCH = 30


def drive(optimizer: Any, f: Callable[[Any], Any], settings: Mapping[str, Any]) -> None:
    """Ask, evaluate and tell until the run ends or the optimiser says that it has stopped.

    One that maximises is told the negated values. `settings` are those that it was built with.
    """
    if not (hasattr(optimizer, "ask") and hasattr(optimizer, "tell")):
        raise InputError(
            "It has no parameter for the function, and what it returns has no `ask` and `tell`. "
            "Call that parameter `f`."
        )
    sizes = (getattr(optimizer, name, None) for name in ("population_size", "popsize", "pop_size"))
    size = next((size for size in sizes if isinstance(size, int)), None)
    count = [size or _DEFAULT_BATCH] * len(_required(optimizer.ask))
    told = _told(optimizer.tell)
    negates = maximises(told, settings)
    wants_pairs = len(told) == 1 and (_names_pairs(told[0]) or not _names_values(told[0]))
    stop = getattr(optimizer, "should_stop", None) or getattr(optimizer, "stop", None)

    def evaluate(asked: Any) -> Any:
        return -f(_points(asked)) if negates else f(_points(asked))

    tell = _by_position(optimizer.tell, told)
    while True:
        asked = optimizer.ask(*count)
        values = evaluate(asked)
        if np.size(values) == 0:
            return
        if wants_pairs and np.ndim(values):
            tell(list(zip(asked, values, strict=True)))
        elif wants_pairs:  # It hands out a generation point by point.
            others = [optimizer.ask(*count) for _ in range((size or 1) - 1)]
            tell([(asked, values), *((x, evaluate(x)) for x in others)])
        elif len(told) == 1:
            tell(values)
        elif told and _names_values(told[0]) and not _names_values(told[1]):
            tell(values, asked)
        else:
            tell(asked, values)
        if callable(stop) and stop():
            return


def describe(owner: Any, settings: Mapping[str, Any]) -> str:
    """Say how `drive` treats a class, an object, or what a factory returns."""
    told = _told(owner.tell) if hasattr(owner, "tell") else []
    told = [name for name in told if name != "self"]
    if maximises(told, settings):
        return "ask() and tell(), which gets the values negated because it maximises"
    if not hasattr(owner, "tell") and maximises(["rewards"], settings):
        return "ask() and tell(), which gets the values negated if it takes rewards"
    if any(map(_UNCLEAR.search, told)):
        return "ask() and tell(), which gets the values as they are, so lower must be better"
    return "ask() and tell()"


def _names_values(name: str) -> bool:
    return bool(_VALUES.fullmatch(name)) or says_higher_is_better(name)


def _names_pairs(name: str) -> bool:
    return not _PAIRS.isdisjoint(words_in(name))


def _told(tell: Callable[..., Any]) -> list[str]:
    """The parameters to fill: the required ones, and rewards even if they have a default."""
    parameters = inspect.signature(tell).parameters.values()
    named = [p for p in parameters if p.kind not in (p.VAR_POSITIONAL, p.VAR_KEYWORD)]
    required = [p.name for p in named if is_required(p)]
    if len({*required} - {"self"}) > 1 or any(map(_names_values, required)):
        return required
    rewards = [p.name for p in named if p.default is None and says_higher_is_better(p.name)]
    return required + rewards[:1]


def _by_position(tell: Callable[..., Any], told: list[str]) -> Callable[..., Any]:
    """Let `tell` take its arguments by position, even those that it wants by name."""
    first = len(_required(tell))
    if first == len(told):
        return tell
    return lambda *given: tell(
        *given[:first], **dict(zip(told[first:], given[first:], strict=False))
    )


def _required(method: Callable[..., Any]) -> list[str]:
    parameters = inspect.signature(method).parameters.values()
    return [p.name for p in parameters if is_required(p) and p.kind <= p.POSITIONAL_OR_KEYWORD]


def _points(asked: Any) -> Any:
    """Take points out of the candidates that hold them."""
    if isinstance(asked, list | tuple):
        return [_points(each) for each in asked]
    return getattr(asked, "value", getattr(asked, "x", asked))
