"""A user's feature set: a `FeatureSet`, a subclass of it, or a function of X and y."""

import re
from collections.abc import Callable, Sequence
from contextlib import AbstractContextManager

from ..ela.catalog import FEATURE_NAMES
from ..errors import InputError
from ..objective import FloatArray
from ..sample import BoxProblem
from ..usercode.failures import naming_failures
from ..usercode.names import name_of, shown
from ..usercode.references import freeze, load
from .feature_set import FeatureSet, FeatureValues

_TAKEN = "|".join(
    [r"ela\w*", r"doe2vec\w*", r"cm_\w*", "limo", "dimension"]
    + [name.partition(".")[0] for name in FEATURE_NAMES]
)


class OwnFeatureSet(FeatureSet):
    """It holds the set's frozen reference only, so it can be sent to a worker.

    Args:
        reference: `file.py:NAME` or `module:NAME`.
    """

    def __init__(self, reference: str) -> None:
        self.reference = freeze(reference)
        self.version = f"{self.reference.snapshot.digest}:{reference.rpartition(':')[2]}"
        self.name = str(reference)
        with self._report_failure():
            given = self._load()
            self.name, has_design = given.name, type(given).design is not FeatureSet.design
        if not re.fullmatch(rf"(?!({_TAKEN})$)[^\W\d]\w*", self.name):
            raise InputError(
                f"{self.name!r} cannot name a feature set. Use letters, digits and _, and not the "
                "name of a built-in family of features, such as ela or nbc."
            )
        if has_design:
            raise InputError(f"The feature set {self.name} must take the study's designs.")

    def on_design(self, X: FloatArray) -> Callable[[FloatArray], FeatureValues]:
        with self._report_failure():
            compute = self._load().on_design(X)

        def checked(Y: FloatArray) -> FeatureValues:
            with self._report_failure():
                return compute(Y)

        return checked

    def on_problems(self, problems: Sequence[BoxProblem]) -> tuple[FeatureValues, int]:
        with self._report_failure():
            return self._load().on_problems(problems)

    def _load(self) -> FeatureSet:
        given = load(self.reference)[0]
        if isinstance(given, type) and issubclass(given, FeatureSet):
            given = given()
        if isinstance(given, FeatureSet):
            return given
        if not callable(given):
            raise InputError(f"{shown(self.reference)} is neither a FeatureSet nor a function.")
        members = {"name": name_of(given).strip("<>"), "features": staticmethod(given)}
        return type("FunctionFeatures", (FeatureSet,), members)()

    def _report_failure(self) -> AbstractContextManager[None]:
        return naming_failures(f"The feature set {shown(self.name)}", load(self.reference)[1])
