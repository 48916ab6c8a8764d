"""What is known about an optimiser without running it."""

import difflib
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field
from numbers import Integral, Real
from typing import Any

import numpy as np

from ..errors import InputError

Value = bool | int | float | str


def near_misses(name: object, known: Iterable[str]) -> str:
    """A sentence that offers the names close to `name`, or else all of them."""
    by_lower = {other.lower(): other for other in known}
    close = difflib.get_close_matches(str(name).lower(), by_lower)
    if close:
        return f"Did you mean {' or '.join(by_lower[other] for other in close)}?"
    return f"Choose from: {', '.join(by_lower.values())}." if by_lower else "It takes none."


@dataclass(frozen=True)
class Parameter:
    """A setting of an optimiser. It has the type of its default.

    Attributes:
        default: The value used unless an option sets another.
        low: The least value allowed for a number.
        high: The greatest.
        choices: The values allowed for a string. The kernel receives the index.
        automatic: Whether 0 is allowed too, and asks for the algorithm's own rule.
    """

    default: Value
    low: float = 0
    high: float = 1_000_000
    choices: tuple[str, ...] = ()
    automatic: bool = False

    def check(self, label: str, value: object) -> Value:
        """Return `value` as a plain value of the default's type, or raise InputError."""
        is_flag = isinstance(value, bool | np.bool_)
        if isinstance(self.default, bool):
            if is_flag:
                return bool(value)
            wanted = "true or false"
        elif isinstance(self.default, str):
            if isinstance(value, str) and value in self.choices:
                return value
            wanted = "one of " + ", ".join(map(repr, self.choices))
        else:
            whole = isinstance(self.default, int)
            if isinstance(value, Integral if whole else Real) and not is_flag:
                number: Any = value
                if self.low <= number <= self.high or (self.automatic and number == 0):
                    return int(number) if whole else float(number)
            wanted = f"a {'whole ' * whole}number from {self.low:,} to {self.high:,}"
            wanted += ", or 0 for the algorithm's own rule" * self.automatic
        raise InputError(f"{label} must be {wanted}, not {value!r}.")


@dataclass(frozen=True)
class Algorithm:
    """An optimiser that `minimize` can run.

    Attributes:
        name: Its name in studies and tables.
        family: DE, PSO, CMA-ES and so on.
        source: The citation of its paper.
        fidelity: What the implementation rests on, and how closely it follows the source.
        search: What runs it. For ours, a kernel ``search(run, rng, lower, upper, **options)``.
        settings: The parameters, with their ranges.
        reconstruction: Whether it rests on a reconstruction, not on a full description.
        implementation: "cecatlas", "minionpy" or "user".
        version: Changes whenever the same seed may give another result.
        is_schedule: Whether it chains other optimisers. Then ``search(account, seed, start,
            **options)`` is plain Python, takes a start, and returns further fields of the result.
        conflict: Given every parameter's value, says why they do not go together, or returns None.
    """

    name: str
    family: str
    source: str
    fidelity: str
    search: Callable[..., Any] = field(repr=False, compare=False)
    settings: Mapping[str, Parameter] = field(default_factory=dict, repr=False, compare=False)
    reconstruction: bool = False
    implementation: str = "cecatlas"
    version: int = 1
    conflict: Callable[[Mapping[str, Any]], str | None] | None = field(
        default=None, repr=False, compare=False
    )
    is_schedule: bool = False

    @property
    def label(self) -> str:
        """Its name, with a dagger if it is a reconstruction."""
        return self.name + "†" * self.reconstruction

    @property
    def parameters(self) -> dict[str, Any]:
        """Each parameter's default."""
        return {name: parameter.default for name, parameter in self.settings.items()}

    def resolve(self, options: Mapping[str, Any]) -> dict[str, Any]:
        """Every parameter's value under `options`. Raises InputError if one is not allowed."""
        values = self.parameters
        for name, value in options.items():
            if name not in self.settings:
                hint = near_misses(name, self.settings)
                raise InputError(f"{self.name} has no option {name!r}. {hint}")
            values[name] = self.settings[name].check(f"Option {name} of {self.name}", value)
        if self.conflict and (reason := self.conflict(values)):
            raise InputError(f"The options of {self.name} do not go together: {reason}.")
        return values
