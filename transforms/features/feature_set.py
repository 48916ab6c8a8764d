"""What a feature set is: numbers that describe a function, from its values on a design."""

from collections.abc import Callable, Mapping, Sequence
from typing import NamedTuple

import numpy as np

from .. import ela
from ..errors import InputError
from ..objective import FloatArray
from ..sample import BoxProblem, comparable_design, on_unit_box, usual_density


class FeatureValues(NamedTuple):
    """The features of several functions on one design.

    Attributes:
        names: The features' names.
        values: (functions, features), NaN where undefined.
        reasons: For each value 0, or the index in `phrases` of why it is undefined.
        phrases: The reasons in words. The first is not used.
    """

    names: tuple[str, ...]
    values: FloatArray
    reasons: np.ndarray
    phrases: Sequence[str]


class FeatureSet:
    """Numbers that describe a function, computed from its values on a design.

    A subclass sets `name` and defines `features`. A study that lists it under `feature_sets` stores
    each feature as `name.feature`, and takes it into its analyses beside ELA.

    Example:
        >>> class Spread(FeatureSet):
        ...     name = "spread"
        ...
        ...     def features(self, X, y):
        ...         return {"range": y.max() - y.min(), "sd": y.std()}

    Attributes:
        name: Its name in tables.
        version: Changes whenever its values do. A user's set is known by its source instead.
    """

    name: str
    version: int | str = 1

    def features(self, X: FloatArray, y: FloatArray) -> Mapping[str, float | None]:
        """Describe a function by its (n,) values at (n, d) points. NaN or None is undefined."""
        raise NotImplementedError("a FeatureSet must define features(self, X, y)")

    def design(self, dimension: int) -> FloatArray | None:
        """Return the points of the unit box that it needs, or None if any design will do."""
        return None

    def on_design(self, X: FloatArray) -> Callable[[FloatArray], FeatureValues]:
        """Return the function from the (functions, n) values on a design to their features.

        A fast set overrides this, to do once the work that depends on the design alone.
        """
        return lambda Y: self._stacked([self.features(X.copy(), y.copy()) for y in Y])

    def on_problems(self, problems: Sequence[BoxProblem]) -> tuple[FeatureValues, int]:
        """Describe problems of one dimension for selection, and count the evaluations of each.

        X lies on the unit box and y is min-max scaled. A problem that is not finite gets no values.
        """
        dimension = len(problems[0].bounds)
        X = self.design(dimension)
        X = comparable_design(dimension, usual_density(dimension)) if X is None else X
        Y = np.array([on_unit_box(problem, X) for problem in problems])
        is_finite = np.isfinite(Y).all(axis=1, keepdims=True)
        found = self.on_design(X)(ela.normalize(np.where(is_finite, Y, 0), "minmax"))
        return found._replace(values=np.where(is_finite, found.values, np.nan)), len(X)

    def _stacked(self, results: Sequence[Mapping[str, float | None]]) -> FeatureValues:
        rows = [self._as_dict(result) for result in results]
        require_same_names(self.name, [tuple(row) for row in rows])
        values = np.array([[row[name] for name in rows[0]] for row in rows])
        undefined = ~np.isfinite(values)
        names = tuple(f"{self.name}.{name}" for name in rows[0])
        phrases = ("", "the feature set gave no finite value")
        return FeatureValues(names, np.where(undefined, np.nan, values), undefined * 1, phrases)

    def _as_dict(self, result: Mapping[str, float | None]) -> dict[str, float]:
        try:
            numbers = {str(k): np.nan if v is None else float(v) for k, v in result.items()}
        except (AttributeError, TypeError, ValueError):
            numbers = {}
        if not numbers:
            raise InputError(
                f"The feature set {self.name} returned {result!r:.100}. It must return a dict with "
                "one number for each feature's name."
            )
        return dict(sorted(numbers.items()))


def require_same_names(feature_set: str, found: Sequence[Sequence[str]]) -> None:
    """Refuse a feature set whose features come and go."""
    if differing := {name for names in found for name in set(names) ^ set(found[0])}:
        raise InputError(
            f"The feature set {feature_set} gives {min(differing)!r} only sometimes. Return every "
            "feature each time, as NaN where it is undefined."
        )
