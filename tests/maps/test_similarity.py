import numpy as np
import polars as pl
import pytest

from cecatlas.analytics.maps.similarity import cosines, similarity_tables
from cecatlas.models.change import Change

NAN = np.nan


def test_cosines_equal_the_hand_calculation():
    rows = np.array([[3, 4, NAN], [-4e300, -3e300, 0], [0, 0, 0], [NAN, NAN, NAN], [NAN, 2, 0]])
    assert cosines(rows, np.array([4.0, 3, 0])).rows() == [
        (24 / 25, 2),
        (-1, 3),
        (None, 3),
        (None, 0),
        (1, 2),
    ]


def store(warehouse, vectors):
    """Store {(problem, instance): samples of (u, v, constant)} as the ELA features of study s."""
    rows = [
        ("s", problem, instance, sample, feature, "ela", value)
        for (problem, instance), samples in vectors.items()
        for sample, vector in enumerate(samples, 1)
        for feature, value in zip("uvw", vector, strict=True)
    ]
    names = ["study", "problem", "instance", "sample", "feature", "feature_set"]
    schema = {name: pl.Int32 if name == "sample" else pl.String for name in names}
    frame = pl.DataFrame(rows, schema | {"value": pl.Float64}, orient="row")
    instances = frame.select("study", "problem", "instance", transformation="instance").unique()
    warehouse.write(Change().insert("features", frame).insert("instances", instances))


def test_ela_is_scaled_over_the_originals_and_then_averaged(warehouse):
    # u spans [0, 4] and v [0, 100], so a is (-0.5, -1), b is (1, 0.5) and moved a is (3, 4).
    store(
        warehouse,
        {
            ("a", "original"): [(0, 0, 7), (2, None, 7)],
            ("b", "original"): [(4, 50, 7), (4, 100, 7)],
            ("a", "moved"): [(6, 250, 8), (10, 250, 9)],
        },
    )
    tables = similarity_tables(warehouse, "s", "ela")
    pairs = tables["similarity"].select("problem", "other_problem", "cosine", "features")
    assert pairs.rows() == [
        ("a", "a", 1, 2),
        ("a", "b", -0.8, 2),
        ("b", "a", -0.8, 2),
        ("b", "b", 1, 2),
    ]
    moved = tables["instance_similarity"].select("problem", "instance", "cosine")
    assert moved.rows() == [("a", "moved", pytest.approx(-5.5 / (5 * 1.25**0.5)))]


def test_problems_are_compared_as_published_and_instances_with_the_recentred_one(warehouse):
    # The originals are (-1, -1) and (1, 1). Over the bases, u spans [0, 4] and v [0, 100], so
    # recentred a is (-1, 1) and moved a is (3, 4).
    store(
        warehouse,
        {
            ("a", "original"): [(10, 10, 7)],
            ("b", "original"): [(20, 30, 7)],
            ("a", "recentred"): [(0, 100, 7)],
            ("b", "recentred"): [(4, 0, 7)],
            ("a", "moved"): [(8, 250, 7)],
        },
    )
    tables = similarity_tables(warehouse, "s", "ela")
    assert tables["similarity"]["cosine"].to_list() == [1, -1, -1, 1]
    moved = tables["instance_similarity"].select("problem", "instance", "cosine")
    assert moved.rows() == [("a", "moved", pytest.approx(1 / (5 * 2**0.5)))]


def test_recentred_problems_never_stand_in_for_missing_originals(warehouse):
    store(warehouse, {("a", "recentred"): [(0, 1, 7)], ("b", "recentred"): [(4, 0, 7)]})
    assert similarity_tables(warehouse, "s", "ela") == {}


def test_a_single_sample_has_no_cosine(warehouse):
    store(warehouse, {("a", "original"): [(1, 2, 3)]})
    pairs = similarity_tables(warehouse, "s", "ela")["similarity"]
    assert pairs.select("cosine", "features").rows() == [(None, 0)]
