"""A user's own optimiser: a function, a class or an object, in whichever form it was written."""

import inspect
import sys
from collections.abc import Mapping
from contextlib import AbstractContextManager, nullcontext
from dataclasses import dataclass, field
from functools import cache, partial
from typing import Any

import numpy as np

from ..cautions import cautions_for
from ..errors import InputError
from ..objective import FloatArray
from ..usercode.jobs import Limits, Reach, Setting
from ..usercode.names import shown
from ..usercode.processes import Clock, Killed, in_child
from ..usercode.references import (
    Frozen,
    as_it_is,
    freeze,
    freeze_object,
    leaving_no_state,
    load,
    restore_files,
)
from ..usercode.runner import begin, watch
from ..wording import listing
from .adapters.calling import Adapter
from .adapters.example import example_adapter
from .adapters.libraries import as_class
from .adapters.objective import UserObjective, load_kernels
from .adapters.readings import Reading, read
from .adapters.surroundings import silenced
from .adapters.trials import Attempt, Fit, Outcome, certain_fit, find_fit, try_on_stand_in
from .candidates import only_optimizer
from .record import Algorithm, Parameter, near_misses
from .run import Account

_TRIED_HERE = "It cannot be copied, so its trials ran in this process and may have changed it."
_MOST_FITS = 4096
_fits: dict[object, Fit] = {}


@dataclass(frozen=True)
class UserAlgorithm(Algorithm):
    """Its options are whatever its signature accepts, and they reach it unchanged.

    Attributes:
        given: The object as it was given, or else its reference.
        method: The method that makes a run, where the reference is `file.py:Class.method`.
        modules: Lets it import its neighbours.
        fit: How to call it, if trials have found that already. It then runs unattended.
    """

    given: Any = field(default=None, repr=False, compare=False)
    method: str | None = None
    modules: AbstractContextManager[Any] = field(default=nullcontext(), repr=False, compare=False)
    fit: Fit | None = None
    _readings: dict[object, list[Reading]] = field(default_factory=dict, repr=False, compare=False)

    def resolve(self, options: Mapping[str, Any]) -> dict[str, Any]:
        self.readings(options)
        return self.parameters | dict(options)

    def described_options(self, options: Mapping[str, Any]) -> str:
        """Write what decides its runs beside its source, for a study's fingerprints."""
        reading = self.readings(options)[0]
        if not reading.by_position:
            roles = {name: role.name for name, role in reading.roles.items()}
            return repr((sorted(options.items()), sorted(roles.items())))
        # A default such as a function prints with its address, which differs between processes.
        defaults = {k: v for k, v in self.parameters.items() if " at 0x" not in repr(v)}
        return repr(sorted((defaults | dict(options)).items()))

    @property
    def matlab_layouts(self) -> set[str] | None:
        """See `matlab_optimizer`. Any other optimiser has None."""
        return vars(self.search).get("matlab_layouts") if inspect.isfunction(self.search) else None

    def adapter(self, options: Mapping[str, Any], fit: Fit) -> Adapter:
        """Put together all that is needed to call it."""
        reading = self.readings(options)[fit.reading]
        if self.matlab_layouts is not None:
            self.matlab_layouts.update(fit.matlab_layouts)
        return Adapter(self.search, reading, options, fit.form, fit.iterations)

    def run(
        self, account: Account, failures: list[BaseException], seed: int, options: Mapping[str, Any]
    ) -> dict[str, Any]:
        """Make one run, and return the fields that it adds to the result of `minimize`."""
        box, f = np.column_stack([account.lower, account.upper]), UserObjective(account, failures)
        fit, remarks = (self.fit, []) if self.fit else self._find_fit(options, box, f.budget)
        adapter = self.adapter(options, fit)
        is_standard, unattended = adapter.reading.is_standard, self.fit is not None
        reading = adapter.describe()
        sentence = f"{self.name} is called with {reading}."
        if not (is_standard or unattended):
            _print_once(sentence)
        output = silenced(self.search) if unattended and not is_standard else nullcontext()
        watch(f.progress)
        try:
            with self.modules, output:
                adapter.run(f, seed, wait=unattended or not is_standard)
        except Exception as error:
            if not is_standard:
                error.add_note(sentence)
            if not is_standard and adapter.reading.by_position:
                example = example_adapter(self.search, None)
                error.add_note(f"If that is wrong, write an adapter:\n{example}")
            raise
        solved = bool(account.run["solved_at"])
        cautions = cautions_for(f.evaluations, f.budget, f.nan_points, solved, f.bounds_read)
        return {
            "reading": reading,
            "cautions": [*cautions, *remarks],
            "nan_points": f.nan_points,
            "bounds_read": f.bounds_read,
            "points_hash": f.points_hash,
        }

    def readings(self, options: Mapping[str, Any]) -> list[Reading]:
        """Return the readings that fit the options, or raise InputError."""
        if (readings := self._readings.get(names := frozenset(options))) is None:
            readings = self._readings[names] = read(self.search, options, self.method)
        faults = [self._fault(reading, options) for reading in readings]
        if all(faults):
            reason = faults[-1] if faults else "its options replace the function."
            raise InputError(f"{self.name} cannot be called: {reason}")
        return [reading for reading, fault in zip(readings, faults, strict=True) if not fault]

    def _find_fit(
        self, options: Mapping[str, Any], box: FloatArray, budget: int
    ) -> tuple[Fit, list[str]]:
        """Return the fit for a run in this process, and any caution about it."""
        if fit := certain_fit(self.readings(options)):
            return fit, []
        try:
            given = self.given
            frozen = freeze(given) if isinstance(given, str) else freeze_object(given)
            plain = freeze_object(dict(options))
        except InputError:
            with self.modules:
                return self._fit_by(partial(self._try, options), options, box, budget), [
                    _TRIED_HERE
                ]
        try:
            return fit_by_trials(frozen, plain, box, budget, Limits()), []
        except Killed as error:
            raise InputError(f"{self.name} failed in a trial. {error}") from None

    def _fit_by(
        self, attempt: Attempt, options: Mapping[str, Any], box: FloatArray, budget: int
    ) -> Fit:
        layouts = self.matlab_layouts
        fit = find_fit(attempt, self.readings(options), box, budget, is_matlab=layouts is not None)
        return fit._replace(matlab_layouts=frozenset(layouts or ()))

    def _try(self, options: Mapping[str, Any], fit: Fit, box: FloatArray, budget: int) -> Outcome:
        return try_on_stand_in(self.adapter(options, fit), box, budget)

    def _fault(self, reading: Reading, options: Mapping[str, Any]) -> str | None:
        unknown = [name for name in options if name not in reading.parameters]
        if unknown and not any(call.takes_any_option for call in reading.calls):
            known = [name for name in reading.parameters if name not in reading.roles]
            return f"it has no option {unknown[0]!r}. {near_misses(unknown[0], known)}"
        if missing := reading.missing(options):
            return (
                f"nothing is known about {listing(f'`{name}`' for name in missing)}. Give a value "
                f"as an option, or write an adapter:\n{example_adapter(self.search, reading)}"
            )
        return None


def is_optimizer(value: object) -> bool:
    """Whether an object can be read as an optimiser."""
    return type(value).__module__ != "builtins" and bool(read(as_class(value)))


def from_object(target: Any, name: str, version: int = 0, **fields: Any) -> UserAlgorithm:
    """The record of a function, a class or an object."""
    fields, target = {"given": target} | fields, as_class(target)
    readings = read(target, (), fields.get("method"))
    if not readings:
        raise InputError(
            f"{name} cannot be read as an optimiser: it has no parameter for the function, and no "
            f"`ask` and `tell`. Write an adapter:\n{example_adapter(target, None)}"
        )
    return UserAlgorithm(
        name=name,
        family="user",
        source=name,
        fidelity="The user's own code.",
        implementation="user",
        version=version,
        search=target,
        settings={
            key: Parameter(parameter.default)
            for key, parameter in readings[0].parameters.items()
            if key not in readings[0].roles and parameter.default is not parameter.empty
        },
        **fields,
    )


def from_reference(reference: str) -> UserAlgorithm:
    """The record of a reference such as ``file.py:name``, which is loaded in this process."""
    frozen = as_it_is(reference)
    (target, modules), method = load(frozen), None
    if inspect.ismodule(target) and not frozen.attributes:
        target = only_optimizer(target)
    takes_self = inspect.isfunction(target) and "self" in inspect.signature(target).parameters
    if len(frozen.attributes) > 1 and takes_self:
        *owner, method = frozen.attributes
        target = load(Frozen(frozen, frozen.snapshot, tuple(owner)))[0]
    version = int(frozen.snapshot.digest[:8], 16) >> 1  # fits a signed 32-bit column
    fields = {"given": reference, "method": method, "modules": modules}
    return from_object(target, shown(reference), version, **fields)


def fit_by_trials(
    optimizer: Frozen,
    options: Frozen,
    box: FloatArray,
    budget: int,
    limits: Limits,
    clock: Clock | None = None,
) -> Fit:
    """Try an optimiser in a child, where neither its variables nor its files are the user's."""
    token = optimizer.snapshot.token
    key = token, optimizer.attributes, options.snapshot.digest, box.tobytes(), budget
    if (fit := _fits.get(key)) is None:
        work = partial(_make_trials, optimizer, options, box, budget)
        fit = in_child(work, Setting(token, Reach.COPY), limits, load_kernels, clock)
        if len(_fits) > _MOST_FITS:
            _fits.clear()
        _fits[key] = fit
    return fit


def _make_trials(optimizer: Frozen, frozen_options: Frozen, box: FloatArray, budget: int) -> Fit:
    options = load(frozen_options)[0]

    def attempt(fit: Fit, box: FloatArray, budget: int) -> Outcome:
        restore_files(optimizer)
        with leaving_no_state(optimizer):
            record = from_reference(optimizer)
            begin("a stand-in function")
            with record.modules:
                return record._try(options, fit, box, budget)

    return from_reference(optimizer)._fit_by(attempt, options, box, budget)


@cache
def _print_once(text: str) -> None:
    print(text, file=sys.stderr)
