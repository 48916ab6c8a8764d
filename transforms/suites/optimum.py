"""Holding results to a problem's stated optimum."""

import math

from ..errors import InputError

#: The competitions count a run as solved at this error.
SOLVED = 1e-8
#: An error below this cannot come from rounding.
LOWEST_ERROR = -1e-6

# The sums inside a function with large values round by more than that.
_RELATIVE_ROUNDING = 1e-12


def solved_value(optimum: float) -> float:
    """Return the greatest value whose error, as it will be stored, counts as solved."""
    target = optimum + SOLVED
    return target if target - optimum <= SOLVED else math.nextafter(target, -math.inf)


def require_not_below(key: str, optimum_value: float | None, value: float) -> None:
    """Refuse a value below the optimum: runs would stop there as solved, and all would tie."""
    if optimum_value is None:
        return
    if value - optimum_value < LOWEST_ERROR - _RELATIVE_ROUNDING * abs(optimum_value):
        raise InputError(
            f"{key} gave the value {value:.15g}, which is below its optimum_value of "
            f"{optimum_value:.15g}. Correct optimum_value, with all its digits, or leave it out if "
            "it is not known."
        )
