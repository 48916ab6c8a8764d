"""The catalogue: problems by key or by pattern, and their rows in the warehouse."""

from collections.abc import Iterable, Iterator, Sequence
from difflib import get_close_matches
from functools import cache
from itertools import product
from typing import Any

from ..errors import InputError
from .keys import split_key
from .patterns import Pattern
from .registry import all_suites, built_in_suites, find_suite
from .suite import ProblemInfo, Suite


@cache
def catalog() -> tuple[ProblemInfo, ...]:
    """Return the standard problems of each built-in suite that can be evaluated, in its order."""
    suites = [suite for suite in built_in_suites().values() if not suite.results_only]
    return tuple(info for suite in suites for info in suite.standard.values())


def find_problem(key: str) -> ProblemInfo | None:
    """Return the entry of any problem that can be evaluated, standard or not, or else None."""
    parts = split_key(key)
    suite = all_suites().get(parts.suite) if parts else None
    if parts is None or suite is None or suite.results_only:
        return None
    info = suite.info(parts.function, parts.dimension, parts.instance)
    return info if info and info.key == key else None


def problem_info(key: str) -> ProblemInfo:
    """Return a problem's entry, or refuse its key with its near misses."""
    if info := find_problem(key):
        return info
    raise InputError(f"Unknown problem {key!r}. {_advice(key)}")


def problem_version(info: ProblemInfo) -> int | str:
    """Return what stands for a problem's values in the fingerprint of a result."""
    return find_suite(info.suite).version


def problem_row(info: ProblemInfo) -> dict[str, Any]:
    """Return a problem's row in the table `problems`."""
    return {
        "problem": info.key,
        "suite": info.suite,
        "function": info.function,
        "dimension": info.dimension,
        "name": info.name,
        "optimum_value": info.optimum_value,
        "problem_class": info.problem_class,
        "base_functions": list(info.base_functions),
        "function_group": info.function_group,
        "lower": [low for low, _ in info.bounds],
        "upper": [high for _, high in info.bounds],
        "note": info.note,
        "instance_number": info.instance,
        "pooled_problem": None if info.instance is None else info.pooled_key,
        "own_dimension": find_suite(info.suite).own_dimensions is not None,
        "official_budget": info.budget,
        "withdrawn": (info.function, info.dimension) in find_suite(info.suite).rules.unscored,
    }


def select(patterns: str | Iterable[str]) -> list[ProblemInfo]:
    """Return the problems whose keys match any pattern (see `Pattern`), in catalogue order.

    A wildcard stands for official, standard problems. Any other dimension or instance is matched
    where it is written out, as in ``cec2022_f*_d2`` or ``bbob_f*_i[1-50]_d7``. A pattern that says
    nothing of instances matches the standard ones.
    """
    chosen: dict[str, ProblemInfo] = {}
    for text in [patterns] if isinstance(patterns, str) else patterns:
        pattern = Pattern(text)
        matches = {info.key: info for info in _matching(pattern)}
        if not matches:
            raise InputError(f"No problem matches {text!r}. {_advice(text)}")
        for number, alone in pattern.ends_of_ranges():
            if not any(_fits(alone, info) for info in matches.values()):
                raise InputError(
                    f"{text!r} lists the number {number}, but no problem matches {alone.text!r}. "
                    "Brackets list whole numbers, as in f[1,3-10]."
                )
        chosen |= matches
    return [info for suite in _evaluable() for info in _in_order(suite, chosen)]


def narrow(
    problems: Sequence[ProblemInfo], patterns: Iterable[str], what: str
) -> list[ProblemInfo]:
    """Return those of some problems that match any pattern. `what` names them in a refusal."""
    compiled = [Pattern(text) for text in patterns]
    for pattern in compiled:
        if not any(_fits(pattern, info) for info in problems):
            raise InputError(f"{pattern.text!r} matches no problem of {what}.")
    return [info for info in problems if any(_fits(pattern, info) for pattern in compiled)]


def _evaluable() -> list[Suite]:
    return [suite for suite in all_suites().values() if not suite.results_only]


def _fits(pattern: Pattern, info: ProblemInfo) -> bool:
    return pattern.matches(info.key) or pattern.matches(info.pooled_key)


def _matching(pattern: Pattern) -> Iterator[ProblemInfo]:
    written = pattern.numbers("d") or ()
    for suite in _evaluable():
        if pattern.spells_out(suite.name):
            candidates = [*suite.standard.values(), *_written_out(pattern, suite)]
        else:
            candidates = [] if suite.by_name_only else suite.standard.values()
        for info in candidates:
            if (info.official or info.dimension in written) and _fits(pattern, info):
                yield info


def _written_out(pattern: Pattern, suite: Suite) -> Iterator[ProblemInfo]:
    """Ask a suite for the numbers in a pattern. Its standard ones stand in for wildcards."""
    instances = dict.fromkeys(info.instance for info in suite.standard.values())
    for numbers in product(
        pattern.numbers("f") or suite.functions,
        pattern.numbers("d") or suite.dimensions,
        pattern.numbers("i") or instances,
    ):
        if info := suite.info(*numbers):
            yield info


def _in_order(suite: Suite, chosen: dict[str, ProblemInfo]) -> list[ProblemInfo]:
    own = [info for info in chosen.values() if info.suite == suite.name]
    if own and all(info.key in suite.standard for info in own):
        return [info for key, info in suite.standard.items() if key in chosen]
    return sorted(own, key=lambda info: (info.dimension, info.function, info.instance or 0))


def _advice(pattern: str) -> str:
    """Suggest keys or patterns that resemble one that matched nothing."""
    pattern = pattern.lower()
    for suite in all_suites().values():
        if suite.results_only and pattern.startswith(suite.name):
            return f"The results of {suite.name} can be read, but its functions cannot be run."
    listed = [info for suite in _evaluable() for info in suite.standard.values()]
    if "*" in pattern or "[" in pattern:
        known = {f"{s.name}_*" for s in _evaluable()}
        known |= {
            f"{info.suite}_f*_d{info.dimension}"
            for info in listed
            if not find_suite(info.suite).own_dimensions
        }
    else:
        known = {info.key for info in listed}
    # The same function in the dimensions that it has is likelier meant than its neighbours.
    stem = pattern.rsplit("_d", 1)[0] + "_d"
    near = [info.key for info in listed if info.key.startswith(stem)]
    near = near or get_close_matches(pattern, known)
    if near:
        return f"Did you mean {', '.join(near)}?"
    names = ", ".join(suite.name for suite in _evaluable())
    return f"Keys read like cec2022_f4_d10, and the suites are {names}."
