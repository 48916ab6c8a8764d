"""The example queries on landscapes, each on a few rows whose answer is worked out by hand."""

import polars as pl
import pytest

from cecatlas import sql
from cecatlas.models.change import Change
from cecatlas.models.tables import all_tables

F3, F4, F5 = (f"cec2022_f{number}_d10" for number in (3, 4, 5))
TABLES = {table.__tablename__: table.__table__ for table in all_tables()}


@pytest.fixture
def store(warehouse):
    """Store rows of the study `s`. A required column that is not named gets a 0."""

    def insert(table, names, *rows, **constants):
        required = {column.name: "0" for column in TABLES[table].columns if not column.nullable}
        defaults = required | ({"study": "s"} if "study" in required else {}) | constants
        given = [defaults | dict(zip(names.split(), row, strict=True)) for row in rows]
        warehouse.write(Change().insert(table, pl.DataFrame(given)))

    return insert


@pytest.fixture
def answer(warehouse):
    return lambda name, columns: warehouse.read(sql.examples()[name]).select(columns.split()).rows()


def test_stable_features_follow_feature_trust_under_the_studys_normalisation(store, answer):
    store("studies", "definition", ['{"landscapes": {"normalize": "minmax"}}'])
    store("sensitivity", "feature sensitivity", ("pca.expl_var.cov_x", 0))
    store(
        "feature_trust",
        "normalization feature power moved rank stable",
        ("minmax", "says nothing", 0.0, 0.0, 2, False),
        ("minmax", "useful", 0.9, 0.2, 1, True),
        ("none", "says nothing", 1.0, 0.0, 1, True),
    )
    assert answer("stable_features", "feature stable power") == [
        ("useful", True, 0.9),
        ("says nothing", False, 0),
    ]


def test_the_stable_subset_is_judged_only_where_the_study_can_say(store, answer):
    features = ("a", True, 0.1), ("b", True, 0.3), ("c", False, 0.8)
    for study, moved in (("s", 0.5), ("untransformed", None)):
        store("instance_differences", "feature recommended moved", *features, study=study)
        stable = ("a", moved is not None), ("b", False), ("c", False)
        store("feature_trust", "feature stable", *stable, study=study, moved=moved, power=1.0)
    assert answer(
        "stable_subset_elsewhere", "recommended features stable_here moved_between_instances"
    ) == [(False, 1, 0, 0.8), (True, 2, 1, 0.2), (False, 1, None, 0.8), (True, 2, None, 0.2)]


def test_undefined_features_are_counted_among_all_of_their_values(store, answer):
    rows = [("a", None, "flat")] * 2 + [("a", None, "tied"), ("a", 1.0, None), ("b", 1.0, None)]
    store("features", "feature value reason", *rows)
    assert answer("undefined_features", "feature reason times share") == [
        ("a", "flat", 2, 0.5),
        ("a", "tied", 1, 0.25),
    ]


def test_skewness_is_compared_between_the_problems_as_published(store, answer):
    samples = {(F3, "original"): (1, 2), (F4, "original"): (3, 4), (F4, "recentred"): (1, 2)}
    rows = [(*key, value) for key, values in samples.items() for value in values]
    store("features", "problem instance value", *rows, feature="ela_distr.skewness")
    # Two of the six orders of two and two values keep them apart. Each moves 2 in a range of 3.
    [row] = answer("skewness_between_problems", "ks_statistic p_value emd")
    assert row == pytest.approx((1, 2 / 6, 2 / 3))


def test_own_clusters_are_those_of_the_originals(store, answer):
    rows = (F3, "original", 1.0), (F4, "original", 0.5), (F3, "recentred", 0.1)
    store("map_clusters", "problem transformation purity", *rows)
    assert answer("own_clusters", "problem purity") == [(F4, 0.5), (F3, 1)]


def test_rejections_are_averaged_over_a_transformations_instances(store, answer):
    kinds = ("near", "x_translation"), ("far", "x_translation"), ("twice", "y_scaling")
    store("problems", "problem", [F3])
    store("instances", "instance transformation", *kinds, problem=F3)
    rejected = {"near": (True, False), "far": (True, True), "twice": (False, False)}
    rows = [(name, each) for name, features in rejected.items() for each in features]
    store("feature_shifts", "instance rejected", *rows, problem=F3)
    columns = "x_translation y_scaling x_rotation"
    assert answer("moved_by_transformation", columns) == [(0.75, 0, None)]


def test_f3_and_f4_are_placed_among_the_pairs_that_have_a_cosine(store, answer):
    pairs = (F3, F4, 0.5), (F3, F5, 0.9), (F4, F5, None)
    rows = *pairs, *((b, a, cosine) for a, b, cosine in pairs), (F3, F3, 1.0)
    store("similarity", "problem other_problem cosine", *rows)
    assert answer("f3_and_f4", "cosine place of_pairs median_cosine") == [(0.5, 2, 2, 0.7)]


def test_doe2vec_invariance_leaves_out_other_feature_sets(store, answer):
    store("instances", "problem", [F3], [F4], transformation="x_scaling")
    rows = ("doe2vec", F3, 0.75), ("doe2vec", F4, 0.25), ("ela", F3, 0.1), ("mine", F3, 0.1)
    store("instance_similarity", "feature_set problem cosine", *rows)
    columns = "feature_set lowest_cosine median_cosine lowest_on"
    assert answer("doe2vec_invariance", columns) == [("doe2vec", 0.25, 0.5, F4)]


def test_a_doe2vec_vector_is_in_the_order_of_its_features(store, answer):
    store("feature_encoders", "feature_set encoder", ("doe2vec", "d10-abc"))
    rows = ("doe2vec", "doe2vec.z10", 1), ("doe2vec", "doe2vec.z02", 2), ("ela", "ic.m0", 3)
    store("features", "feature_set feature value", *rows)
    assert answer("doe2vec_vectors", "encoder vector") == [("d10-abc", [2, 1])]


def test_sensitivity_counts_the_instances_that_could_be_tested(warehouse):
    rows = warehouse.read(
        """
        WITH shifts (transformation, feature, rejected, effect_size) AS (VALUES
            ('x_scaling', 'a', true, -3), ('x_scaling', 'a', true, 0.5),
            ('x_scaling', 'a', true, 1), ('x_scaling', 'a', false, 2),
            ('x_scaling', 'a', NULL, NULL), ('official', 'a', true, 9)
        )
        FROM sensitivity_of('shifts', 1)
        """
    )
    assert rows.rows() == [("x_scaling", "a", 0.75, 0.5, 1, 4)]
