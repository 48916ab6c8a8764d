"""A suite that a user wrote, with its mistakes turned into clear messages."""

import re
from contextlib import AbstractContextManager
from dataclasses import replace
from functools import partial

import numpy as np

from ..errors import InputError
from ..usercode.failures import checked_call, naming_failures
from ..usercode.names import shown
from ..usercode.references import Frozen, load
from .suite import Evaluator, ProblemInfo, Suite


class UserSuite(Suite):
    """The suite at a reference such as ``my_suite.py:SUITE``. Its source is part of its version."""

    by_name_only = True

    def __init__(self, reference: Frozen) -> None:
        self.reference = reference
        given, self.modules = load(reference)
        with self._errors_named():
            suite = given() if isinstance(given, type) and issubclass(given, Suite) else given
        if not isinstance(suite, Suite):
            raise InputError(f"{reference} is {given!r}, not a cecatlas.transforms.suites.Suite.")
        self._suite, self.rules = suite, suite.rules
        self.name = getattr(suite, "name", "")
        self.version = f"{suite.version}-{reference.snapshot.digest}"
        self._check()

    def problems(self) -> list[ProblemInfo]:
        with self._errors_named():
            return list(self._suite.problems())

    def info(
        self, function: int, dimension: int, instance: int | None = None
    ) -> ProblemInfo | None:
        with self._errors_named():
            return self._suite.info(function, dimension, instance)

    def evaluator(self, info: ProblemInfo) -> Evaluator:
        """Accept a bare function too. Without a shift, the optimum or else the centre is one."""
        with self._errors_named():
            given = self._suite.evaluator(info)
        evaluator = given if isinstance(given, Evaluator) else Evaluator(given)
        if not callable(evaluator.function):
            raise InputError(f"The evaluator of {info.key} is {given!r}, not a function.")
        points = [point for point in (evaluator.shift, evaluator.optimum) if point is not None]
        if any(np.shape(point) != (info.dimension,) for point in points):
            raise InputError(f"The optimum and shift of {info.key} need {info.dimension} numbers.")
        shift = points[0] if points else np.mean(info.bounds, axis=1)
        if hasattr(evaluator.function, "compiled"):
            return replace(evaluator, shift=shift)
        checked = partial(
            checked_call, f"The function of {info.key}", evaluator.function, self.modules
        )
        return replace(evaluator, function=checked, shift=shift)

    def _check(self) -> None:
        if not re.fullmatch(r"(?!custom$)[a-z][a-z0-9_]*", str(self.name)):
            raise InputError(
                f"The suite {self.reference} has the name {self.name!r}. Set `name` to a word of "
                "lower-case letters, digits and _, other than 'custom'."
            )
        if self.rules.scores:
            raise InputError(
                f"The suite {self.name} names the score {self.rules.scores[0]}, but official "
                "scores are for their own competitions. Leave `scores` out; mean ranks are given."
            )
        listed = self.problems()
        own = (isinstance(info, ProblemInfo) and info.suite == self.name for info in listed)
        if not listed or not all(own):
            raise InputError(f"`problems` of {self.name} must yield results of `self.describe`.")
        keys = [info.key for info in listed]
        if len(set(keys)) < len(keys):
            raise InputError(f"{self.name} lists {max(keys, key=keys.count)} more than once.")
        for dimension, budget in {(info.dimension, info.budget or 10_000) for info in listed}:
            with self._errors_named():
                counts = list(self.rules.checkpoints(dimension, budget))
            if counts != sorted(counts) or counts[-1:] != [budget]:
                raise InputError(f"The schedule of {self.name} must ascend and end at the budget.")

    def _errors_named(self) -> AbstractContextManager[None]:
        return naming_failures(f"The suite {shown(self.reference)}", self.modules)
