"""Finding a suite by its name: a built-in one, or a user's once it has been loaded."""

import copyreg
import pkgutil
from functools import cache
from importlib import import_module
from typing import Any

from ..errors import InputError
from ..usercode.names import absolute
from ..usercode.references import Frozen, freeze, load
from . import builtin
from .suite import ProblemInfo, Suite
from .user import UserSuite

_USER_SUITES: dict[str, UserSuite] = {}
_LOADED: dict[str, UserSuite] = {}


@cache
def built_in_suites() -> dict[str, Suite]:
    """Collect `SUITE` from each module of `builtin`, by name, in the order of the catalogue."""
    names = [module.name for module in pkgutil.iter_modules(builtin.__path__)]
    found: list[Suite] = [import_module(f"{builtin.__name__}.{name}").SUITE for name in names]
    return {suite.name: suite for suite in sorted(found, key=lambda s: (s.by_name_only, s.name))}


def all_suites() -> dict[str, Suite]:
    """Return the built-in suites, then those that this process has loaded, by name."""
    return built_in_suites() | _USER_SUITES


def find_suite(name: str) -> Suite:
    """Return a suite, or refuse an unknown name."""
    known = all_suites()
    if name not in known:
        raise InputError(f"Unknown suite {name!r}. Choose from {', '.join(sorted(known))}.")
    return known[name]


def load_suite(reference: str) -> Suite:
    """Make a user's suite known by its name, in place of any that was loaded under that name.

    Args:
        reference: ``file.py:NAME`` or ``module:NAME``, for a `Suite` or a subclass of it.
    """
    frozen = reference if isinstance(reference, Frozen) else freeze(absolute(reference))
    suite = _LOADED.get(frozen)
    if suite is None or suite.modules is not load(frozen)[1]:
        suite = _LOADED[frozen] = UserSuite(frozen)
    if suite.name in built_in_suites():
        raise InputError(f"{reference} is named {suite.name}, as a built-in suite is. Rename it.")
    _USER_SUITES[suite.name] = suite
    return suite


def _pickled(info: ProblemInfo) -> tuple[Any, ...]:
    """A problem takes its suite's reference along, so that a worker can load the suite."""
    suite = _USER_SUITES.get(info.suite)
    return _unpickled, (suite and suite.reference, vars(info))


def _unpickled(reference: str | None, fields: dict[str, Any]) -> ProblemInfo:
    if reference:
        load_suite(reference)
    return ProblemInfo(**fields)


copyreg.pickle(ProblemInfo, _pickled)
