"""The optimisers by name."""

from collections.abc import Mapping
from types import MappingProxyType
from typing import Any

from ..errors import InputError
from ..usercode.names import is_users, name_of
from . import auto, baselines, de, hybrids, minion, pso, user, winners
from .record import Algorithm, near_misses

_OURS = (*de.ALGORITHMS, *pso.ALGORITHMS)
_LATER = (*winners.ALGORITHMS, *hybrids.ALGORITHMS, *baselines.ALGORITHMS, auto.ALGORITHM)
_ALL = (*_OURS, *_LATER, *minion.ALGORITHMS)
#: Every built-in optimiser, by name.
ALGORITHMS: Mapping[str, Algorithm] = MappingProxyType({record.name: record for record in _ALL})
#: The 20 of Mısır's Table I: its DE column, then its PSO column.
MISIR_ALGORITHMS: tuple[str, ...] = tuple(record.name for record in _OURS)


def algorithm(name: Any) -> Algorithm:
    """The record of a built-in optimiser, of a user's object, or of ``module:function``.

    ``module`` may be the path of a .py file. It is imported, and the record's version is a hash of
    its source. ``file.m`` names a MATLAB function, and ``program:./file`` an executable.
    """
    if callable(name) or (type(name).__module__ != "builtins" and not isinstance(name, str)):
        return user.from_object(name, name_of(name))
    if isinstance(name, str) and name in ALGORITHMS:
        return ALGORITHMS[name]
    if isinstance(name, str) and name.startswith(minion.PREFIX):
        return minion.find(name)
    if is_users(name):
        return user.from_reference(name)
    raise InputError(
        f"Unknown algorithm {name!r}. {near_misses(name, ALGORITHMS)} "
        "Name an optimiser of your own as module:function, file.m or program:./file."
    )


def is_own(name: str) -> bool:
    """Whether a name stands for a user's optimiser."""
    return is_users(name) and not name.startswith(minion.PREFIX)


def check_options(name: str, options: Mapping[str, Any] | None) -> dict[str, Any]:
    """Every parameter's value under `options`. Raises InputError if one is not allowed."""
    return algorithm(name).resolve(option_table(options))


def option_table(options: Mapping[str, Any] | None) -> Mapping[str, Any]:
    """The options as a mapping, which is empty for None."""
    if options is None or isinstance(options, Mapping):
        return options or {}
    raise InputError(f"options must map parameter names to values, not be {options!r}.")
