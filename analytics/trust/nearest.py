"""The problems whose landscapes lie nearest to a user's sample."""

import math
import warnings
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import polars as pl

from ...models.warehouse import Warehouse
from ...transforms import ela
from ...transforms.custom import HALF_WIDTH
from ...transforms.objective import FloatArray
from ...transforms.sample import BoxProblem, Sample, comparable_features, usual_density
from ...transforms.suites import ProblemInfo, find_problem, problem_from_key

DRAWS = 7
_LARGEST_GAP = 3.0
_DEPENDS_ON_Y = ~np.isin(ela.FEATURE_NAMES, ela.X_ONLY_FEATURES)

_STORED = """
SELECT problem FROM problems WHERE problem IN (SELECT problem FROM instances)
ORDER BY suite, dimension, function, instance_number
"""
# A user's function or suite is known by its stored values, from the study with the largest designs.
_OWN_FUNCTIONS = """
SELECT problem, name, points, y
FROM sample_values JOIN problems USING (problem) JOIN samples USING (study, dimension, sample)
WHERE NOT list_contains(?::TEXT[], problem) AND instance = 'original' AND sample <= ?
QUALIFY dense_rank() OVER (PARTITION BY problem ORDER BY len(y) DESC, study) = 1
ORDER BY problem, sample
"""


@dataclass(frozen=True)
class Candidate:
    """A landscape to compare with: a function to evaluate, or some stored samples of one."""

    problem: str
    name: str
    dimension: int
    source: ProblemInfo | list[Sample]


@dataclass(frozen=True)
class Nearest:
    """Problems from nearest to furthest, and the settings of the comparison."""

    problems: pl.DataFrame
    dimension: int
    points_per_dimension: int


def catalog_candidates(problems: Sequence[ProblemInfo]) -> list[Candidate]:
    """List the problems as published."""
    return [Candidate(info.key, info.name, info.dimension, info) for info in problems]


def stored_candidates(warehouse: Warehouse) -> list[Candidate]:
    """List the problems of the warehouse's landscape studies, users' functions included."""
    with warehouse.reading():
        known = list(filter(None, map(find_problem, warehouse.read(_STORED)["problem"])))
        own = warehouse.read(_OWN_FUNCTIONS, [[info.key for info in known], DRAWS])
    candidates = catalog_candidates(known)
    for (problem, name), rows in own.group_by("problem", "name", maintain_order=True):
        samples = [
            Sample(np.array(X), np.array(y), [(-HALF_WIDTH, HALF_WIDTH)] * len(X[0]))
            for X, y in rows.select("points", "y").iter_rows()
        ]
        candidates.append(Candidate(problem, name, samples[0].dimension, samples))
    return candidates


def nearest_problems(sample: Sample, candidates: Sequence[Candidate], seed: int = 0) -> Nearest:
    """Compare a sample with the candidates of its own dimension, or else of the closest one.

    Beside a problem's `distance` from the sample stands its `own_distance`: that of one of its own
    samples from its others. Its `instance` is always `original`, the problem as published.
    """
    dimension = min(
        sorted({candidate.dimension for candidate in candidates}),
        key=lambda other: abs(math.log(other / sample.dimension)),
    )
    chosen = [candidate for candidate in candidates if candidate.dimension == dimension]
    stored = [c.source[0] for c in chosen if isinstance(c.source, list)]
    density = min(
        usual_density(max(dimension, sample.dimension)),
        *(len(each.y) // each.dimension for each in (sample, *stored)),
    )
    own = comparable_features([sample], density, DRAWS, seed)[0]
    distance, own_distance = feature_distances(own, _candidate_features(chosen, density, seed))
    rows = pl.DataFrame(
        [(c.problem, c.name, "original") for c in chosen],
        ["problem", "name", "instance"],
        orient="row",
    ).with_columns(distance=distance, own_distance=own_distance)
    ranked = rows.drop_nans("distance").fill_nan(None).sort("distance", "problem")
    return Nearest(ranked, dimension, density)


def feature_distances(sample: FloatArray, candidates: FloatArray) -> tuple[FloatArray, FloatArray]:
    """Measure from a sample's (draws, 55) features to each candidate's (candidates, draws, 55).

    A distance is the mean absolute gap between medians over draws, over the features that depend
    on y and are defined on both sides. A gap is in standard deviations of all the candidates'
    draws, and counts at most 3, so that no one heavy-tailed feature decides.

    Returns:
        Each candidate's distance from the sample, and the median distance of one of its draws
        from its others.
    """
    sample, candidates = sample[:, _DEPENDS_ON_Y], candidates[:, :, _DEPENDS_ON_Y]
    # NumPy warns of each feature that is undefined throughout.
    with warnings.catch_warnings(action="ignore", category=RuntimeWarning):
        scale = np.nanstd(candidates, axis=(0, 1))
        scale[scale <= 1e-12 * np.nanmax(np.abs(candidates), axis=(0, 1))] = np.nan

        def distance(one: FloatArray, draws: FloatArray) -> FloatArray:
            gaps = np.abs(one - np.nanmedian(draws, axis=1)) / scale
            return np.nanmean(np.minimum(gaps, _LARGEST_GAP), axis=1)

        held_out = [
            distance(candidates[:, draw], np.delete(candidates, draw, axis=1))
            for draw in range(candidates.shape[1])
        ]
        return distance(np.nanmedian(sample, axis=0), candidates), np.nanmedian(held_out, axis=0)


def _candidate_features(candidates: Sequence[Candidate], density: int, seed: int) -> FloatArray:
    features = np.full((len(candidates), DRAWS, len(ela.FEATURE_NAMES)), np.nan)
    functions: dict[int, BoxProblem] = {}
    for index, candidate in enumerate(candidates):
        if isinstance(candidate.source, list):
            draws = comparable_features(candidate.source, density, 1, seed)[:, 0]
            features[index, : len(draws)] = draws
        else:
            functions[index] = problem_from_key(candidate.problem)
    features[list(functions)] = comparable_features(list(functions.values()), density, DRAWS, seed)
    return features
