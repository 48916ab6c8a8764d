"""pymoo's algorithms, which run through pymoo's own `minimize`."""

import copy
import inspect
from collections.abc import Mapping
from contextlib import suppress
from importlib import import_module
from typing import Any

import cloudpickle

from ...errors import InputError
from ...usercode.names import name_of
from ...wording import listing
from ..boxes import widened
from .origins import comes_from, constructors, fixed_keywords, keywords_of, optional, owner_of
from .roles import Role, Roles

ROLES: Roles = {"problem": Role.FUNCTION, "termination": Role.BUDGET, "seed": Role.SEED}
_SINGLE_OBJECTIVE = "pymoo.algorithms.soo.nonconvex"


def is_pymoo(owner: Any) -> bool:
    return comes_from("pymoo.core.algorithm", owner)


class PymooRun:
    """A pymoo class, partial or object, as a function that makes one run.

    Its signature lists the options, because pymoo itself ignores a misspelt one.
    """

    def __init__(self, algorithm: Any) -> None:
        self.algorithm, self.name = algorithm, name_of(algorithm)
        self._is_built = not inspect.isclass(owner_of(algorithm))
        if self._is_built and algorithm.problem is not None:
            raise InputError(
                f"This {self.name} is already set up for another problem. Give a new one."
            )

    @property
    def __signature__(self) -> inspect.Signature:
        owner = type(self.algorithm) if self._is_built else owner_of(self.algorithm)
        settings = _settings(owner)
        if self._is_built:
            settings = {name: optional(name, vars(self.algorithm).get(name)) for name in settings}
        settings |= {k: optional(k, v) for k, v in fixed_keywords(self.algorithm).items()}
        own = [inspect.Parameter(name, inspect.Parameter.KEYWORD_ONLY) for name in ROLES]
        return inspect.Signature([*own, *(p for p in settings.values() if p.name not in ROLES)])

    def __call__(self, *, problem: Any, termination: Any, seed: int, **options: Any) -> None:
        verbose = options.pop("verbose", False)
        algorithm = self._configured(options) if self._is_built else self.algorithm(**options)
        if comes_from(f"{_SINGLE_OBJECTIVE}.cmaes", algorithm):
            seed = seed or 2**31  # pycma takes a seed of 0 from the clock.
            if hasattr(algorithm, "opts"):  # SimpleCMAES leaves pycma's log files on.
                algorithm.opts = {"verbose": -9, "verb_log": 0} | algorithm.opts
        if isinstance(termination, int):
            termination = ("n_eval", termination)
        elif isinstance(termination, list):  # A study file has no tuples.
            termination = tuple(termination)
        minimize = import_module("pymoo.optimize").minimize
        minimize(_problem(problem, algorithm), algorithm, termination, seed=seed, verbose=verbose)

    def _configured(self, options: Mapping[str, Any]) -> Any:
        """Copy the object and assign the options, if its constructor would do no more than that."""
        if options and not _can_be_assigned(type(self.algorithm), options):
            raise InputError(
                f"A {self.name} that is already built cannot take "
                f"{listing(f'`{name}`' for name in options)}. Give the class with all its "
                "settings as options, or give these to its constructor."
            )
        return _assigned(copy.deepcopy(self.algorithm), options)


def _settings(owner: type) -> dict[str, inspect.Parameter]:
    """Its own parameters, its bases', and those that DE and CMAES pass on to their parts."""
    own, *inherited = constructors(owner)
    passed_on = {name: each.default for name, each in keywords_of(*inherited).items()}
    if comes_from(f"{_SINGLE_OBJECTIVE}.de", owner):
        variant = keywords_of(import_module(f"{_SINGLE_OBJECTIVE}.de").Variant)
        passed_on |= {name: each.default for name, each in variant.items()}
    cmaes = f"{_SINGLE_OBJECTIVE}.cmaes"
    if comes_from(cmaes, owner) and issubclass(owner, import_module(cmaes).CMAES):
        passed_on = dict.fromkeys(import_module("cma").CMAOptions()) | passed_on
    named = keywords_of(own)
    others = (name for name in passed_on if name not in named and name.isidentifier())
    return named | {name: optional(name, passed_on[name]) for name in others}


def _assigned(algorithm: Any, options: Mapping[str, Any]) -> Any:
    state = vars(algorithm)
    if "pop_size" in options and state.get("n_offsprings", -1) == state.get("pop_size"):
        state["n_offsprings"] = options["pop_size"]  # That is its default.
    state.update(options)
    return algorithm


def _can_be_assigned(owner: type, options: Mapping[str, Any]) -> bool:
    def state(algorithm: Any) -> dict[str, bytes]:
        return {name: cloudpickle.dumps(value) for name, value in vars(algorithm).items()}

    with suppress(TypeError):  # It has a setting with no default.
        return state(_assigned(owner(), options)) == state(owner(**options))
    return False


def _problem(f: Any, algorithm: Any) -> Any:
    base: Any = import_module("pymoo.core.problem").Problem

    class Problem(base):
        def _evaluate(self, x: Any, out: dict[str, Any], *_: Any, **__: Any) -> None:
            out["F"] = f(x)

    # Its PSO divides by the width of each side.
    upper = widened(f.lb, f.ub) if comes_from(f"{_SINGLE_OBJECTIVE}.pso", algorithm) else f.ub
    return Problem(n_var=f.dimension, n_obj=1, xl=f.lb, xu=upper)
