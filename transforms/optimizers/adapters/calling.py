"""One run of a user's optimiser, once it is known how to call it."""

import copy
import inspect
from collections import deque
from collections.abc import Callable, Mapping
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

import numpy as np

from ...errors import InputError
from ...usercode.generators import seeded
from ...usercode.lines import users_line
from ..counted import RunEnded
from . import ask_and_tell, for_mealpy, for_nevergrad, for_pycma, for_pymoo, libraries
from .objective import Bounds, UserObjective
from .origins import fixed_keywords, owner_of
from .readings import STEP_METHODS, Call, Reading
from .roles import Role
from .surroundings import generators_of

#: The forms of one `bounds` parameter, in the order in which they are tried.
BOUNDS_FORMS: dict[str, Callable[[Bounds], Any]] = {
    "an array of pairs": np.array,
    "a list of pairs": lambda box: [tuple(pair) for pair in box.tolist()],
    "an object with lb and ub": lambda box: box,
    "two arrays": lambda box: (box.lb, box.ub),
    "an array of two rows": lambda box: np.array(box.T),
    "two numbers": lambda box: tuple(box[0].tolist()),
}
#: The forms of `lb` and of `ub`.
SIDE_FORMS: dict[str, Callable[[Any], Any]] = {
    "an array": np.array,
    "a list": lambda side: side.tolist(),
    "a number": lambda side: float(side[0]),
}
_CONSTANTS = {Role.POPULATION: 30, Role.FALSE: False, Role.TRUE: True, Role.NONE: None}
_SEEDS = 2**32  # NumPy's global generator takes no more.


@dataclass(frozen=True)
class Adapter:
    """An optimiser with all that is needed to call it.

    Attributes:
        form: How it takes bounds: a key of `BOUNDS_FORMS` or `SIDE_FORMS`.
        iterations: The value for its number of iterations, if it has such a parameter.
    """

    target: Any
    reading: Reading
    options: Mapping[str, Any]
    form: str = "an array of pairs"
    iterations: int = 100

    def describe(self) -> str:
        """Say what is passed for each parameter, as in `lb = the lower bounds as a list`."""
        steps = []
        for call in self.reading.calls:
            names = (each.name for each in call.parameters if each.name in call.roles)
            passed = ", ".join(f"{name} = {self._words(call.roles[name])}" for name in names)
            steps.append(f"{call.method}({passed})" if call.method else passed)
        if self.reading.has(Role.NEVERGRAD_SPACE) and self.reading.ask_and_tell:
            steps.append("ask() and tell()")
        elif self.reading.ask_and_tell:
            steps.append(ask_and_tell.describe(owner_of(self.target), self._settings()))
        return "; then ".join(filter(None, steps))

    def run(self, f: UserObjective, seed: int, wait: bool = True) -> None:
        """Run it until it returns or the run ends. See `seeded` for `wait`."""
        target = self._fresh_target()
        if "number" in self.form:
            f.show_as_cube()
        # An object or a partial may have been given the bounds when it was made.
        f.bounds_read = not (inspect.isclass(target) or inspect.isfunction(target))
        try:
            with (
                seeded(seed, generators_of(target), wait),
                libraries.prepared(target, seed % _SEEDS),
            ):
                f.give_to(lambda: self._call(target, f, seed))
        except RunEnded:
            pass
        except SystemExit as error:
            if not f.ended and f.evaluations < f.budget:
                raise InputError(
                    f"The optimiser called sys.exit after {f.evaluations:,} of {f.budget:,} "
                    f"evaluations{users_line(error)}. To end a run early, return."
                ) from None
        except Exception:
            if not f.ended:  # Otherwise it is what the optimiser made of the run's end.
                raise

    def _fresh_target(self) -> Any:
        """Copy an object, so that no run starts from the state that another has left."""
        if not self.reading.by_position:
            with suppress(TypeError):  # It holds a lock, a file or the like.
                return copy.deepcopy(self.target)
        return self.target

    def _call(self, result: Any, f: UserObjective, seed: int) -> None:
        rng = np.random.default_rng(seed)
        if self.reading.by_position:
            result = result(f, np.array(f.bounds), f.budget, rng, **self.options)
        for call in () if self.reading.by_position else self.reading.calls:
            function = getattr(result, call.method) if call.method else result
            values = self._arguments(call, f, seed, rng)
            only = [p for p in call.parameters if p.kind == p.POSITIONAL_ONLY]
            leading = [values.pop(p.name, p.default) for p in only]
            before, result = f.evaluations, function(*leading, **values)
            while call.method in STEP_METHODS and f.evaluations > before:
                before, result = f.evaluations, function(*leading, **values)
        if self.reading.ask_and_tell:
            ask_and_tell.drive(result, f, self._settings())
        elif inspect.isgenerator(result):
            deque(result, maxlen=0)

    def _settings(self) -> dict[str, Any]:
        """The attributes of an object, or the plain arguments that a class or a factory gets."""
        if not self.reading.calls:
            return dict(getattr(self.target, "__dict__", {}))
        defaults = {name: each.default for name, each in self.reading.parameters.items()}
        roles = self.reading.roles
        constants = {name: _CONSTANTS[role] for name, role in roles.items() if role in _CONSTANTS}
        return defaults | fixed_keywords(self.target) | constants | dict(self.options)

    def _arguments(
        self, call: Call, f: UserObjective, seed: int, rng: np.random.Generator
    ) -> dict[str, Any]:
        values = self._options_for(call)
        for name, role in call.roles.items():
            if role == Role.PYCMA_OPTIONS:
                given = fixed_keywords(self.target) | values
                values |= for_pycma.with_options(given, f.lb, f.ub, seed % _SEEDS)
            else:
                values[name] = self._value(role, f, seed, rng)
        return values

    def _options_for(self, call: Call) -> dict[str, Any]:
        """The options that a call names. The first call with `**kwargs` gets the others."""
        rest = next((each for each in self.reading.calls if each.takes_any_option), None)
        own = {each.name for each in call.parameters}
        own |= self.options.keys() - self.reading.parameters.keys() if call is rest else set()
        return {name: value for name, value in self.options.items() if name in own}

    def _value(self, role: Role, f: UserObjective, seed: int, rng: np.random.Generator) -> Any:
        def start() -> Any:
            # From a stream of its own, or it would be the optimiser's first random point too.
            return rng.spawn(1)[0].uniform(f.lb, f.ub)

        makers: dict[Role, Callable[[], Any]] = {
            Role.FUNCTION: lambda: f,
            Role.BOUNDS: lambda: BOUNDS_FORMS.get(self.form, np.array)(f.bounds),
            Role.LOWER: lambda: SIDE_FORMS[self.form](f.lb),
            Role.UPPER: lambda: SIDE_FORMS[self.form](f.ub),
            Role.DIMENSION: lambda: f.dimension,
            Role.BUDGET: lambda: f.budget,
            Role.ITERATIONS: lambda: self.iterations,
            Role.START: start,
            Role.STEP: lambda: float(np.mean(f.ub - f.lb)) / 4,
            Role.GENERATOR: lambda: rng,
            Role.SEED: lambda: seed % _SEEDS,
            Role.EMPTY: tuple,
            Role.NEVERGRAD_SPACE: lambda: for_nevergrad.space(f.lb, f.ub, start()),
            Role.MEALPY_PROBLEM: lambda: for_mealpy.problem(f, f.lb, f.ub),
        }
        return _CONSTANTS[role] if role in _CONSTANTS else makers[role]()

    def _words(self, role: Role) -> str:
        if role == Role.FUNCTION and isinstance(self.target, for_pymoo.PymooRun):
            return "the function and the box"
        if role == Role.ITERATIONS:
            return f"{self.iterations} ({role.value})"
        if role in (Role.LOWER, Role.UPPER) or (role == Role.BOUNDS and self.form in BOUNDS_FORMS):
            return f"{role.value} as {self.form}"
        return role.value
