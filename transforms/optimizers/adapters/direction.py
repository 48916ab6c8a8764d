"""Whether an optimiser with `ask` and `tell` wants lower or higher values."""

import re
from collections.abc import Iterable, Mapping
from typing import Any

from .roles import Role, clear_role

_HIGHER_IS_BETTER = re.compile(
    r"(reward|return|payoff|gain|profit|benefit|(log)?likelihood)s?|(utilit|accurac|qualit)(y|ies)"
)
_REVERSING = re.compile(r"neg|negative|negated|minus|inverse|loss(es)?|costs?|errors?|regrets?")
_SWITCHES = ("direction", "sense", "mode", "minmax", "goal")


def words_in(name: str) -> list[str]:
    """Split `meanRewards` or `mean_rewards` into its words, in lower case."""
    return [word.lower() for word in re.findall(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])", name)]


def says_higher_is_better(name: str) -> bool:
    words = words_in(name)
    return any(map(_HIGHER_IS_BETTER.fullmatch, words)) and not any(
        map(_REVERSING.fullmatch, words)
    )


def maximises(told: Iterable[str], settings: Mapping[str, Any]) -> bool:
    """A setting such as `maximize` decides. Without one, the names of `tell`'s parameters do."""
    for name, value in settings.items():
        role = clear_role(name)
        if isinstance(value, bool) and role in (Role.FALSE, Role.TRUE):
            return value == (role == Role.FALSE)
        is_switch = name.strip("_") in _SWITCHES and isinstance(value, str)
        if is_switch and re.fullmatch(r"(min|max)(imi[sz](e|ation))?", str(value).lower()):
            return str(value).lower().startswith("max")
    return any(map(says_higher_is_better, told))
