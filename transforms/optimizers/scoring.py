"""`evaluate`: one number for a candidate optimiser, for loops that design or tune them."""

import math
import re
from collections.abc import Iterable, Mapping
from concurrent.futures import as_completed
from dataclasses import dataclass, field
from functools import cache, lru_cache, partial
from numbers import Real
from statistics import fmean
from textwrap import dedent
from typing import Any, cast

import numpy as np

from ..aocc import LOWEST, UPPER, heights
from ..errors import InputError
from ..sampling import derive_seed
from ..suites import Problem, ProblemInfo, Suite, find_suite, problem_from_key, select
from ..suites.optimum import require_not_below, solved_value
from ..usercode.jobs import Limits, Reach
from ..usercode.names import is_users, name_of
from ..usercode.processes import Clock, WaitingThreads, start_supervisors
from ..usercode.references import Frozen, freeze, freeze_object, renew
from ..usercode.snapshots import SOURCE_TEXT, SourceText
from .apart import Contender, built_in_problems, warm_up
from .minimization import Run, whole_number
from .registry import ALGORITHMS, is_own, option_table

_USUAL_INSTANCES = (1, 2, 3)
_MOST_EVALUATIONS = 100_000_000
_LONGEST_FAILURE = 4000
_FENCED = re.compile(r"```\w*\s*\n(.*)```", re.DOTALL)


@dataclass(frozen=True)
class Score:
    """How well a candidate did.

    Attributes:
        aocc: The mean AOCC of its runs, from 0 to 1. Higher is better, and a failure gets 0.
        errors: The mean final error on each problem, by its key. A failure has none.
        aocc_by_problem: The mean AOCC on each.
        failure: None, or what went wrong, for the candidate's author.
        cautions: What looked wrong in runs that did end, such as an unspent budget.
    """

    aocc: float
    errors: dict[str, float] = field(default_factory=dict, repr=False)
    aocc_by_problem: dict[str, float] = field(default_factory=dict, repr=False)
    failure: str | None = None
    cautions: list[str] = field(default_factory=list)


def evaluate(
    candidate: Any,
    suite: str = "bbob",
    *,
    dimension: int | Iterable[int] = 5,
    budget: int | None = None,
    timeout: float = 600,
    functions: Iterable[int] | None = None,
    instances: Iterable[int] | None = None,
    runs: int = 1,
    seed: int = 0,
    options: Mapping[str, Any] | None = None,
    name: str | None = None,
    workers: int | None = None,
    memory: float | None = None,
    aocc_upper: float = UPPER,
    clip: bool = True,
) -> Score:
    """Score an optimiser on a suite, in child processes that stay warm between calls.

    Whatever the candidate does wrong is returned as `failure`. Nothing is stored. This is no
    security sandbox: the candidate runs with your rights.

    Example:
        >>> def sample(f, bounds, budget, rng):
        ...     f(rng.uniform(*bounds.T, (budget, len(bounds))))
        >>> evaluate(sample, "bbob", dimension=5, budget=2000, timeout=60).failure is None
        True

    Args:
        candidate: Source text, a class, a function or an object; or a name that `minimize` takes.
        suite: One whose optima are known.
        dimension: One or several.
        budget: Evaluations per run; 2,000 D by default.
        timeout: The seconds that the whole call may take, apart from starting the workers.
        functions: Their numbers; by default all.
        instances: Those of a suite that has instances; by default 1, 2 and 3. Hold others back,
            to judge the winner on problems that did not choose it.
        runs: Runs on each problem.
        seed: The runs' seeds derive from it and the problem, so all candidates get the same.
        options: Values for the candidate's parameters.
        name: The class or function to take, if the source text has several.
        workers: How many processes run it; by default one per core.
        memory: The gigabytes that each may use; by default half of what is free.
        aocc_upper: The error at which AOCC starts to count.
        clip: Whether a point outside the box is moved onto its side, as everywhere else in
            cecatlas. With False it is evaluated as it is, as COCO and ioh do on bbob.

    Raises:
        InputError: An argument other than the candidate and its options is not allowed.
    """
    problems = _problems(find_suite(suite), *map(_numbers, (dimension, functions, instances)))
    if not clip and suite != "bbob":
        raise InputError(f"clip=False is for bbob. Outside its box, {suite} has no optimum.")
    seeds = range(whole_number("runs", runs, 1, 10_000))
    if budget is not None:
        budget = whole_number("budget", budget, 1, _MOST_EVALUATIONS)
    seed = whole_number("seed", seed, 0, 2**63 - 1)
    planned = [_run(info, budget, seed, number, clip) for info in problems for number in seeds]
    count = _cores() if workers is None else whole_number("workers", workers, 1, 10_000)
    memory = memory if memory is None else _above("memory", memory, 0)
    limits = Limits(_above("timeout", timeout, 0), memory, is_total=True)
    upper, options = _above("aocc_upper", aocc_upper, LOWEST), option_table(options)
    try:
        contender = _contender(candidate, name, options, limits)
        outcomes = _outcomes(contender, planned, min(count, len(planned)), upper)
    except InputError as error:
        return Score(0.0, failure=_with_quoted_line(_shortened(str(error)), candidate))
    by_problem = np.reshape([each[:2] for each in outcomes], (len(problems), -1, 2)).mean(axis=1)
    keys = [info.key for info in problems]
    areas, errors = (dict(zip(keys, column, strict=True)) for column in by_problem.T.tolist())
    return Score(fmean(areas.values()), errors, areas, None, _cautions(planned, outcomes))


def _contender(
    candidate: Any, name: str | None, options: Mapping[str, Any], limits: Limits
) -> Contender:
    clock, reach = Clock(limits.timeout or math.inf), Reach.FILES_SILENTLY
    if not isinstance(candidate, str):
        label, method = name_of(candidate), freeze_object(candidate)
    elif _is_name(candidate):
        renew()
        label, method = candidate, freeze(candidate, limits) if is_own(candidate) else candidate
    else:
        label, reach = "The candidate", Reach.EMPTY_FOLDER
        method = Frozen(
            "<python text>:The candidate",
            SourceText.of(_source_of(candidate)),
            (name,) if name else (),
        )
    return Contender(label, method, options, limits, reach, clock)


def _source_of(text: str) -> str:
    """Take away a byte order mark, a common indent and Markdown's fence."""
    text = text.removeprefix("\ufeff")
    return dedent(fenced[1] if (fenced := _FENCED.fullmatch(text.strip())) else text)


def _shortened(failure: str) -> str:
    """It may go into a prompt. Its start has the cause, and its end the line."""
    half = _LONGEST_FAILURE // 2
    return f"{failure[:half]} ... {failure[-half:]}" if len(failure) > 2 * half else failure


def _with_quoted_line(failure: str, candidate: Any) -> str:
    """The author of source text may not see its lines' numbers."""
    named = re.search(rf"{SOURCE_TEXT} at line (\d+)", failure)
    lines = _source_of(candidate).split("\n") if isinstance(candidate, str) else []
    if not named or int(named[1]) > len(lines):
        return failure
    return f"{failure}\nLine {named[1]}: {lines[int(named[1]) - 1].strip()}"


def _is_name(text: str) -> bool:
    has_form = re.fullmatch(r"program:.*|.*\.m|(.*\.py|[\w.]+):[\w.]+", text)
    return text in ALGORITHMS or bool(has_form and is_users(text))


def _outcomes(contender: Contender, runs: list[Run], count: int, upper: float) -> list[Any]:
    """Share the runs out. The first failure ends them all."""
    if contender.is_own:
        start_supervisors(count, partial(warm_up, built_in_problems(runs)))
    outcomes = [None] * len(runs)
    with WaitingThreads(count) as threads:
        shares = {
            threads.submit(_run_share, contender.with_own_clock(), runs[k::count], upper): k
            for k in range(count)
        }
        for share in as_completed(shares):
            outcomes[shares[share] :: count] = share.result()
    return outcomes


def _run_share(contender: Contender, runs: list[Run], upper: float) -> list[Any]:
    contender.describe(before_runs=True)  # It words what keeps a candidate from starting.
    return contender.run(runs, partial(_summary, upper))


def _summary(upper: float, run: Run, result: Any) -> tuple[float, float, list[str]]:
    """Return a run's AOCC, its final error and its cautions."""
    optimum = cast(Problem, run.f).optimum_value or 0.0
    require_not_below(run.name, optimum, result.fun)
    errors = np.fmin(result.trace, math.inf) - optimum
    return float(heights(errors, upper).mean()), float(errors[-1]), result.get("cautions", [])


def _cautions(runs: list[Run], outcomes: list[Any]) -> list[str]:
    """Give the first caution of each kind."""
    first: dict[str, str] = {}
    for run, (*_, cautions) in zip(runs, outcomes, strict=True):
        for caution in cautions:
            first.setdefault(re.sub(r"[\d,]+", "", caution), f"On {run.name}: {caution}")
    return list(first.values())


def _run(info: ProblemInfo, budget: int | None, seed: int, number: int, clip: bool) -> Run:
    assert info.optimum_value is not None
    f, budget = problem_from_key(info.key), budget or 2000 * info.dimension
    own_seed = derive_seed(seed, "evaluate", info.key, number)
    terms = _every_evaluation(budget), solved_value(info.optimum_value)
    return Run(f, f.lower, f.upper, budget, own_seed, *terms, clips=clip, name=info.key)


@lru_cache(maxsize=8)
def _every_evaluation(budget: int) -> Any:
    return np.arange(1, budget + 1)


@lru_cache(maxsize=64)
def _problems(
    suite: Suite,
    dimensions: tuple[int, ...] | None,
    functions: tuple[int, ...] | None,
    instances: tuple[int, ...] | None,
) -> list[ProblemInfo]:
    has_instances = next(iter(suite.problems())).instance is not None
    if instances and not has_instances:
        raise InputError(f"{suite.name} has no instances. Hold some of its `functions` back.")
    patterns = [
        f"{suite.name}_f{function}{instance}_d{dimension}"
        for dimension in dimensions or ["*"]
        for function in functions or ["*"]
        for instance in (
            [f"_i{k}" for k in instances or _USUAL_INSTANCES] if has_instances else [""]
        )
    ]
    problems = select(patterns)
    if unknown := [info.key for info in problems if info.optimum_value is None]:
        raise InputError(f"AOCC needs errors, and the optimum of {unknown[0]} is not known.")
    return problems


def _numbers(given: int | Iterable[int] | None) -> tuple[int, ...] | None:
    if given is None:
        return None
    label = "Each dimension, function and instance"
    listed = given if isinstance(given, Iterable) and not isinstance(given, str) else [given]
    if not (numbers := tuple(whole_number(label, each, 0, 2**31) for each in listed)):
        raise InputError("A list of dimensions, functions or instances is empty.")
    return numbers


def _above(label: str, value: Any, least: float) -> float:
    if not isinstance(value, Real) or not least < float(value) < math.inf:
        raise InputError(f"{label} must be a number above {least:g}, not {value!r}.")
    return float(value)


@cache
def _cores() -> int:
    from joblib import cpu_count

    return cpu_count()
