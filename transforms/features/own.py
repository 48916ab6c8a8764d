"""A user's feature set: a `FeatureSet`, a subclass of it, or a function of X and y."""

import re
from collections.abc import Callable, Sequence
from contextlib import AbstractContextManager

from ..ela.catalog import FEATURE_NAMES
from ..errors import InputError
from ..objective import FloatArray
from ..references import (
    import_scope,
    load_object,
    name_of,
    naming_failures,
    portable,
    shown,
    source_hash,
)
from ..sample import BoxProblem
from .feature_set import FeatureSet, FeatureValues

_TAKEN = "|".join(
    [r"ela\w*", r"doe2vec\w*", r"cm_\w*", "limo", "dimension"]
    + [name.partition(".")[0] for name in FEATURE_NAMES]
)


class OwnFeatureSet(FeatureSet):
    """It holds the set's reference only, so it can be sent to a worker.

    Args:
        reference: `file.py:NAME` or `module:NAME`.
    """

    def __init__(self, reference: str) -> None:
        self.reference = portable(reference)
        self.version = f"{source_hash(reference)}:{reference.rpartition(':')[2]}"
        self.name = reference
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
        given = load_object(self.reference)
        if isinstance(given, type) and issubclass(given, FeatureSet):
            given = given()
        if isinstance(given, FeatureSet):
            return given
        if not callable(given):
            raise InputError(f"{shown(self.reference)} is neither a FeatureSet nor a function.")
        members = {"name": name_of(given).strip("<>"), "features": staticmethod(given)}
        return type("FunctionFeatures", (FeatureSet,), members)()

    def _report_failure(self) -> AbstractContextManager[None]:
        return naming_failures(f"The feature set {shown(self.name)}", import_scope(self.reference))
