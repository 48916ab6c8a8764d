"""Cosine similarity between problems as published, and between an instance and its base."""

import numpy as np
import polars as pl

from ...models.warehouse import Warehouse
from ...transforms.objective import FloatArray
from .scaling import FeatureRange
from .vectors import Vectors, read_samples

# Enough that equal vectors have a cosine of exactly 1.
_DECIMALS = 12

#: Problems that can be compared, each with a vector for every one of its instances.
Group = dict[str, Vectors]


def cosines(a: FloatArray, b: FloatArray) -> pl.DataFrame:
    """Compare rows over the features that are defined in both. The arrays broadcast.

    Returns:
        `cosine`, null where either side is all zero or nothing is shared, and `features`.
    """
    shared = np.isfinite(a) & np.isfinite(b)
    with np.errstate(invalid="ignore"):
        cosine = (_unit(np.where(shared, a, 0)) * _unit(np.where(shared, b, 0))).sum(axis=1)
    cosine = np.where(shared.any(axis=1), cosine.round(_DECIMALS), np.nan)
    return pl.DataFrame({"cosine": cosine, "features": shared.sum(axis=1)}, nan_to_null=True)


def _unit(rows: FloatArray) -> FloatArray:
    # Divided by the largest entry first, since the squares of raw vectors can overflow.
    rows = rows / abs(rows).max(axis=1, keepdims=True, initial=0)
    return rows / np.linalg.norm(rows, axis=1, keepdims=True)


def similarity_tables(
    warehouse: Warehouse, study: str, feature_set: str
) -> dict[str, pl.DataFrame]:
    """Return the rows of `similarity` and `instance_similarity`, without study and feature set."""
    with warehouse.reading():
        query = "SELECT problem, instance FROM base_instances WHERE study = ?"
        bases = dict(warehouse.read(query, [study]).iter_rows())
        if feature_set.startswith("doe2vec"):
            between = within = _doe2vec_vectors(warehouse, study, feature_set)
        else:
            between, within = _scaled_vectors(warehouse, study, feature_set)
    # An upgraded warehouse lacks the originals until its features are brought up to date.
    present = [len(_vector(vectors, "original")) for group in between for vectors in group.values()]
    if not present or not all(present):
        return {}
    return {
        "similarity": pl.concat(_between_problems(group) for group in between),
        "instance_similarity": pl.concat(
            _to_base(problem, vectors, bases[problem])
            for group in within
            for problem, vectors in group.items()
        ),
    }


def _between_problems(group: Group) -> pl.DataFrame:
    originals = np.vstack([_vector(vectors, "original") for vectors in group.values()])
    others = pl.Series("other_problem", list(group))
    return pl.concat(
        cosines(originals, vector).with_columns(others, problem=pl.lit(problem))
        for problem, vector in zip(group, originals, strict=True)
    )


def _to_base(problem: str, vectors: Vectors, base: str) -> pl.DataFrame:
    rows = vectors.keys.hstack(cosines(vectors.values, _vector(vectors, base)))
    compared = ~pl.col("instance").is_in(["original", base])
    return rows.filter(compared).with_columns(problem=pl.lit(problem))


def _vector(vectors: Vectors, instance: str) -> FloatArray:
    return vectors.values[(vectors.keys["instance"] == instance).to_numpy()]


def _scaled_vectors(
    warehouse: Warehouse, study: str, feature_set: str
) -> tuple[list[Group], list[Group]]:
    """Return one group twice: scaled over the study's originals, and over its base instances."""
    originals = read_samples(warehouse, study, feature_set)
    means = {
        problem: _means(warehouse, study, problem, feature_set, originals.names)
        for problem in originals.problems
    }

    def scaled_over(reference: Vectors) -> list[Group]:
        ranges = FeatureRange.of(reference)
        return [{problem: ranges.scale(vectors) for problem, vectors in means.items()}]

    return scaled_over(originals), scaled_over(
        read_samples(warehouse, study, feature_set, base=True)
    )


def _doe2vec_vectors(warehouse: Warehouse, study: str, feature_set: str) -> list[Group]:
    """Return each problem's instances, in groups of problems that share their weights."""
    groups = warehouse.read(
        "SELECT list(problem ORDER BY problem) FROM feature_encoders "
        "WHERE study = ? AND feature_set = ? AND encoder IS NOT NULL GROUP BY encoder ORDER BY ALL",
        [study, feature_set],
    )
    return [
        {problem: _means(warehouse, study, problem, feature_set) for problem in problems}
        for (problems,) in groups.iter_rows()
    ]


def _means(
    warehouse: Warehouse, study: str, problem: str, feature_set: str, names: list[str] | None = None
) -> Vectors:
    """Average each instance's defined values over its designs, sorted so that no digit varies."""
    rows = warehouse.read(
        "SELECT instance, feature, list_avg(list_sort(list(value))) AS value FROM features "
        "WHERE study = ? AND problem = ? AND feature_set = ? GROUP BY ALL",
        [study, problem, feature_set],
    )
    return Vectors.from_long(rows, names)
