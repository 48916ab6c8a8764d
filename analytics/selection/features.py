"""The features on which selectors learn: those of the problems as published."""

from collections.abc import Mapping, Sequence

import numpy as np
import polars as pl

from ...models.warehouse import Warehouse
from ...transforms import ela
from ...transforms.custom import CustomProblem
from ...transforms.features import Doe2Vec, FeatureSet
from ...transforms.features.feature_set import require_same_names
from ...transforms.objective import FloatArray
from ...transforms.sample import comparable_features, usual_density
from ...transforms.suites import (
    ProblemInfo,
    all_suites,
    find_problem,
    problem_from_key,
    split_key,
)

Describable = ProblemInfo | CustomProblem

#: The rows of `problem_features` that describe the collection `$name`.
FEATURE_ROWS = """
FROM problem_features
WHERE problem IN (SELECT problem FROM ranks WHERE collection = $name)
    AND owner IN ('', $name)
"""


def described_problem(key: str) -> ProblemInfo | None:
    """The problem whose features stand for a ranked one: itself, or a pooled one's first instance.

    Returns None if it cannot be evaluated here.
    """
    if info := find_problem(key):
        return info
    parts = split_key(key)
    suite = all_suites().get(parts.suite) if parts else None
    if parts is None or suite is None or parts.instance is not None:
        return None
    first = next((info.instance for info in suite.standard.values()), None)
    info = suite.info(parts.function, parts.dimension, first)
    return find_problem(info.key) if info and info.pooled_key == key else None


def official_ela(problems: Sequence[ProblemInfo], density: int | None = None) -> FloatArray:
    """Return (problems, 55) features, from a design of up to `density` points a dimension."""
    features = np.empty((len(problems), len(ela.FEATURE_NAMES)))
    for dimension in {info.dimension for info in problems}:
        rows = [row for row, info in enumerate(problems) if info.dimension == dimension]
        functions = [problem_from_key(problems[row].key) for row in rows]
        usual = usual_density(dimension)
        features[rows] = comparable_features(functions, min(density or usual, usual), 1)[:, 0]
    return features


def pooled_key(key: str) -> str:
    """Return the key that pools a problem's instances, or else the key itself."""
    info = find_problem(key)
    return info.pooled_key if info else key


def feature_rows(problems: Sequence[Describable], feature_set: FeatureSet) -> list[pl.DataFrame]:
    """Return a set's rows of `problem_features` for each of some problems of one dimension."""
    found, points = feature_set.on_problems(
        [p if isinstance(p, CustomProblem) else problem_from_key(p.key) for p in problems]
    )
    weights = feature_set.encoder.name if isinstance(feature_set, Doe2Vec) else None
    shared = {"feature": found.names, "points": points, "weights": weights}
    return [pl.DataFrame(shared | {"value": values}, nan_to_null=True) for values in found.values]


def computed_rows(problems: Mapping[str, Describable], feature_set: FeatureSet) -> pl.DataFrame:
    """Return those rows for problems of any dimensions, with their keys as `problem`."""
    parts = []
    for dimension in sorted({problem.dimension for problem in problems.values()}):
        alike = {key: each for key, each in problems.items() if each.dimension == dimension}
        described = zip(alike, feature_rows(list(alike.values()), feature_set), strict=True)
        parts += [rows.with_columns(problem=pl.lit(key)) for key, rows in described]
    require_same_names(feature_set.name, [rows["feature"].to_list() for rows in parts])
    return pl.concat(parts, how="vertical_relaxed")


def stored_features(warehouse: Warehouse, collection: str) -> pl.DataFrame:
    """Return a column per feature, and a row per `problem` that is ranked and has features."""
    order = "ORDER BY problem, feature_set <> 'ela', feature_set, feature"
    query = f"SELECT problem, feature, value {FEATURE_ROWS} {order}"
    long = warehouse.read(query, {"name": collection})
    return long.pivot("feature", index="problem", values="value")


def own_features(warehouse: Warehouse, collection: str) -> dict[str, list[str]]:
    """Name the features in each feature set that the collection's study brings of its own."""
    query = f"""
        SELECT feature_set, list(DISTINCT feature ORDER BY feature) {FEATURE_ROWS}
            AND feature_set NOT IN ('ela', 'doe2vec') GROUP BY ALL ORDER BY ALL
    """
    return dict(warehouse.read(query, {"name": collection}).iter_rows())
