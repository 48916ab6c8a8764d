"""Runs of any optimiser for a study. A user's is loaded and run in child processes only."""

import json
import time
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from functools import cache, cached_property, partial
from typing import TYPE_CHECKING, Any, Self

import numpy as np

from ..errors import InputError
from ..objective import FloatArray
from ..suites import ProblemInfo, problem_from_key
from ..suites.registry import built_in_suites
from ..usercode.jobs import Limits, Reach, Setting
from ..usercode.lines import users_line
from ..usercode.processes import Clock, Killed, in_child
from ..usercode.references import Frozen, freeze, freeze_object, leaving_no_state, load
from ..usercode.runner import begin
from ..usercode.scratch import with_original_paths
from ..usercode.snapshots import SourceText
from .adapters.objective import load_kernels
from .adapters.trials import Fit, StandIn, certain_fit
from .minimization import Run, make_run
from .registry import algorithm, is_own
from .user import UserAlgorithm, fit_by_trials, from_reference

if TYPE_CHECKING:
    from scipy.optimize import OptimizeResult

_MOST_DESCRIPTIONS = 4096
_REHEARSAL = """
class Rehearsal:
    def __init__(self, budget, dim): pass
    def __call__(self, func): func(func.bounds.lb)
"""
_descriptions: dict[object, "Description"] = {}


class OptimizerFailure(InputError):
    """A user's optimiser has failed. That is no reason to stop the others.

    Attributes:
        label: That of its `Contender`.
    """

    label = ""


@dataclass(frozen=True)
class Description:
    """What a study needs to know of an optimiser with its options.

    Attributes:
        columns: Its columns in the table `algorithms`, which do not depend on the options.
        definition: All that decides its runs, beside its version.
        changed_options: Those that differ from the defaults, as JSON.
        fit: How to call a user's optimiser, if that needs no trial.
    """

    columns: dict[str, Any]
    definition: str = ""
    changed_options: str = "{}"
    fit: Fit | None = None

    @property
    def version(self) -> int:
        return int(self.columns["version"])


@dataclass(frozen=True)
class Contender:
    """An optimiser with its options, and the conditions under which a user's is run.

    Attributes:
        label: Its name in messages.
        method: A built-in name, or a frozen reference.
        clock: What is left of the time, if the limit is a total.
    """

    label: str
    method: str
    options: Mapping[str, Any]
    limits: Limits = Limits()  # noqa: RUF009 (It is frozen.)
    reach: Reach = Reach.FILES
    clock: Clock | None = None

    @property
    def is_own(self) -> bool:
        """Whether it is the user's."""
        return is_own(self.method)

    def on_trial(self) -> Self:
        """The same, for runs that must leave nothing in the user's files."""
        return replace(self, reach=Reach.COPY)

    def with_own_clock(self) -> Self:
        """The same, for work that goes on beside this one's."""
        return replace(self, clock=self.clock and replace(self.clock))

    def describe(self, with_options: bool = True, before_runs: bool = False) -> Description:
        """Describe it, or raise InputError if it cannot be loaded or an option is not allowed.

        Args:
            before_runs: Whether to load it where its runs will be made, and not as for a trial.
        """
        if not self.is_own:
            return _describe(self.method, self.options if with_options else None)
        frozen, options = freeze(self.method, self.limits), self._options
        key = frozen.snapshot.token, str(frozen), with_options and options.snapshot.digest
        if (known := _descriptions.get(key)) is None:
            place = self if before_runs else self.on_trial()
            try:
                known = place._in_child(partial(_describe_own, frozen, options, with_options))
            except Killed as error:
                raise InputError(f"{self.label} cannot be loaded. {error}") from None
            if len(_descriptions) > _MOST_DESCRIPTIONS:
                _descriptions.clear()
            _descriptions[key] = known
        return known

    def reading(self, box: FloatArray, budget: int) -> str | None:
        """Say what a user's optimiser is called with, unless it has the standard form."""
        with self._naming_failures():
            trial = self.on_trial()
            fit = trial._fit(box, budget)
            return trial._in_child(partial(_reading, self._frozen(), self._options, fit))

    def run(
        self, runs: Sequence[Run], summarise: Callable[[Run, Any], Any] | None = None
    ) -> list[Any]:
        """Return each run's result with its `seconds`, or what `summarise` makes of the two.

        Raises:
            OptimizerFailure: A user's optimiser has failed, hung or crashed.
        """
        if not self.is_own:
            record = algorithm(self.method)
            return [_timed(record, self.options, run, summarise) for run in runs]
        with self._naming_failures():
            fits = [self._fit(np.column_stack([run.lower, run.upper]), run.budget) for run in runs]
            work = partial(_run_own, self._frozen(), self._options, runs, fits, summarise)
            return self._in_child(work, built_in_problems(runs))

    def _frozen(self) -> Frozen:
        return freeze(self.method, self.limits)

    @cached_property
    def _options(self) -> Frozen:
        return freeze_object(dict(self.options))

    def _fit(self, box: FloatArray, budget: int) -> Fit:
        terms = self._frozen(), self._options, box, budget, self.limits, self.clock
        return self.describe(before_runs=True).fit or fit_by_trials(*terms)

    def _in_child(self, work: Callable[[], Any], problems: Sequence[str] = ()) -> Any:
        setting = Setting(self._frozen().snapshot.token, self.reach)
        return in_child(work, setting, self.limits, partial(warm_up, list(problems)), self.clock)

    @contextmanager
    def _naming_failures(self) -> Iterator[None]:
        try:
            yield
        except InputError as error:
            if isinstance(error, Killed):
                cause = f" on {error.where}" * bool(error.where) + f". {error}"
            else:
                cause = f" {error}" if isinstance(error, OptimizerFailure) else f". {error}"
            failure = OptimizerFailure(with_original_paths(f"{self.label} failed{cause}"))
            failure.label = self.label
            raise failure from None


def warm_up(problems: Sequence[str] = ()) -> None:
    """Load in a supervisor what every runner would need: kernels, and problems by their keys."""
    for key in problems:
        problem_from_key(key).compiled()
    _rehearse()


@cache
def _rehearse() -> None:
    """Make a run of our own, so that no runner has to do what only a first run does."""
    load_kernels()
    optimizer, options = Frozen("", SourceText.of(_REHEARSAL)), freeze_object({})
    run = Run.on(StandIn(np.array([(0.0, 1.0)] * 2)), "", 1, 0, [1])
    _run_own(optimizer, options, [run], [Fit(0, "")], None)


def built_in_problems(runs: Sequence[Run]) -> list[str]:
    """Name the problems behind some runs that a supervisor may load."""
    infos = (getattr(getattr(run.f, "problem", run.f), "info", None) for run in runs)
    built_in = (i for i in infos if isinstance(i, ProblemInfo) and i.suite in built_in_suites())
    return list(dict.fromkeys(info.key for info in built_in))


def _describe(method: str, options: Mapping[str, Any] | None) -> Description:
    record = algorithm(method)
    names = ("family", "implementation", "source", "fidelity", "reconstruction")
    columns = {name: getattr(record, name) for name in names}
    columns |= {"parameters": json.dumps(record.parameters, default=repr)}
    columns |= {"version": record.version}
    if options is None:
        return Description(columns)
    values, fit = record.resolve(options), None
    definition = repr(sorted(values.items()))
    if isinstance(record, UserAlgorithm):
        definition, fit = record.described_options(options), certain_fit(record.readings(options))
    defaults = {name: repr(value) for name, value in record.parameters.items()}
    changed = {name: value for name, value in options.items() if repr(value) != defaults.get(name)}
    return Description(columns, definition, json.dumps(changed, sort_keys=True, default=repr), fit)


def _describe_own(optimizer: Frozen, options: Frozen, with_options: bool) -> Description:
    return _describe(optimizer, load(options)[0] if with_options else None)


def _reading(optimizer: Frozen, options: Frozen, fit: Fit) -> str | None:
    adapter = from_reference(optimizer).adapter(load(options)[0], fit)
    return None if adapter.reading.is_standard else adapter.describe()


def _run_own(
    optimizer: Frozen,
    options: Frozen,
    runs: Sequence[Run],
    fits: Sequence[Fit],
    summarise: Callable[[Run, Any], Any] | None,
) -> list[Any]:
    """Every run starts from the code as it was frozen, whichever runs came before it here."""
    results, loaded = [], None
    for run, fit in zip(runs, fits, strict=True):
        with leaving_no_state(optimizer), leaving_no_state(options):
            if loaded is None or loaded.modules is not load(optimizer)[1]:
                loaded = from_reference(optimizer)
            record = replace(loaded, fit=fit)
            begin(run.name)
            with _naming_errors(run.name):
                results.append(_timed(record, load(options)[0], run, summarise))
    return results


def _timed(
    record: Any, options: Mapping[str, Any], run: Run, summarise: Callable[[Run, Any], Any] | None
) -> "OptimizeResult":
    start = time.perf_counter()
    result = make_run(record, options, run)
    result.seconds = time.perf_counter() - start
    return summarise(run, result) if summarise else result


@contextmanager
def _naming_errors(problem: str) -> Iterator[None]:
    """Word an error as the end of the sentence that begins with `NAME failed`."""
    try:
        yield
    except InputError as error:
        raise OptimizerFailure(f"on {problem}. {error}") from None
    except BaseException as error:
        notes = "".join(f" {note}" for note in getattr(error, "__notes__", []))
        raise OptimizerFailure(f"on {problem} with {error!r}{users_line(error)}.{notes}") from None
