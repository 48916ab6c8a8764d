import itertools
import shutil

import numpy as np
import polars as pl
import pytest
from polars.testing import assert_frame_equal
from scipy import stats

from cecatlas.analytics.trust.false_rejections import false_rejections, mirrored_instances
from cecatlas.analytics.trust.ranking import rank_features
from cecatlas.transforms import ela

TABLES = ("normalized_sensitivity", "feature_spreads", "feature_trust", "false_rejections")


def test_with_minmax_no_feature_is_rejected_under_a_change_of_y(studied):
    rows = studied.open().read(
        "SELECT normalization, max(sensitivity), max(moved) FROM normalized_sensitivity "
        "WHERE transformation LIKE 'y%' GROUP BY ALL ORDER BY ALL"
    )
    assert rows.rows() == [("minmax", 0, 0), ("none", 1, 1), ("rank", 0, 0)]


@pytest.mark.slow
@pytest.mark.parametrize("designs", ["shared", "independent"])
def test_a_further_normalisation_equals_a_study_that_uses_it(home, run_trust, study_text, designs):
    text = (
        study_text.replace("f[1459]", "f[14]")
        .replace("null_instances = 10", "null_instances = 0")
        .replace("samples = 12", f'samples = 6\ndesigns = "{designs}"\nofficial = true')
        .replace('["minmax", "rank"]', '["minmax"]')
    )
    run_trust(home, text)
    text = text.replace('"small"', '"direct"').replace("official", 'normalize = "minmax"\nofficial')
    warehouse = run_trust(home, text)
    columns = "problem, transformation, feature, sensitivity, instances"
    assert_frame_equal(
        warehouse.read(
            f"SELECT {columns} FROM normalized_sensitivity "
            "WHERE study = 'small' AND normalization = 'minmax' ORDER BY ALL"
        ),
        warehouse.read(f"SELECT {columns} FROM sensitivity WHERE study = 'direct' ORDER BY ALL"),
    )
    ranked = (
        "SELECT * EXCLUDE study FROM feature_trust WHERE normalization = 'minmax' AND study = ?"
    )
    assert_frame_equal(*(warehouse.read(ranked, [study]) for study in ("small", "direct")))
    sizes = warehouse.read("SELECT count(*) FROM features GROUP BY study")
    assert sizes.to_series().n_unique() == 1


def test_power_and_moved_follow_from_the_stored_features(studied):
    warehouse, feature = studied.open(), "disp.ratio_mean_05"
    rows = warehouse.read(
        "SELECT problem, transformation, list(value ORDER BY sample) FROM features "
        "JOIN instances USING (study, problem, instance) WHERE feature = ? "
        "AND (instance <> 'original' OR problem = 'ridge_d2') "
        "GROUP BY problem, transformation, instance",
        [feature],
    ).rows()
    untransformed = "original", "recentred"
    bases = {problem: values for problem, kind, values in rows if kind in untransformed}

    def apart(a, b):
        return abs(np.mean(a) - np.mean(b)) > np.sqrt((np.var(a, ddof=1) + np.var(b, ddof=1)) / 2)

    power = np.mean([apart(a, b) for a, b in itertools.combinations(bases.values(), 2)])
    moves = pl.DataFrame(
        [(p, kind, float(apart(v, bases[p]))) for p, kind, v in rows if kind not in untransformed],
        ["problem", "kind", "moved"],
        orient="row",
    )
    by_kind = moves.group_by("problem", "kind").mean().group_by("kind").agg(pl.mean("moved"))
    stored = warehouse.read(
        "SELECT power, moved FROM feature_trust WHERE normalization = 'none' AND feature = ?",
        [feature],
    )
    assert stored.row(0) == pytest.approx((power, by_kind["moved"].mean()))
    assert 0 < power < 1


def test_features_that_ignore_y_get_no_advice(studied):
    advised = set(studied.open().read("FROM feature_advice")["feature"])
    assert set(ela.FEATURE_NAMES) - advised == set(ela.X_ONLY_FEATURES)


def test_the_stable_subset_is_the_steadier_half_of_the_features_that_qualify():
    measures = pl.DataFrame(
        [
            ("steady", 0.1, 0.9, 1.0),
            ("at the median", 0.2, 0.5, 0.95),
            ("restless", 0.7, 1.0, 1.0),
            ("powerless", 0.0, 0.4, 1.0),
            ("often undefined", 0.0, 0.9, 0.9),
            ("never defined", None, None, 0.0),
        ],
        ["feature", "moved", "power", "defined"],
        orient="row",
    )
    ranked = rank_features(measures.with_columns(normalization=pl.lit("none")))
    assert ranked["stable"].to_list() == [True, True, False, False, False, False]
    assert ranked["rank"].to_list() == [2, 4, 4, 3, 1, None]


def test_no_feature_notices_mirrored_axes():
    X = np.random.default_rng(1).uniform(-100, 100, (300, 4))
    y = np.sin(X[:, 0] / 20) + (X @ [1, 2, 3, 4] / 300) ** 2
    for instance in mirrored_instances(4, 3, seed=1):
        assert not np.array_equal(instance.matrix, np.eye(4))
        assert ela.ela_features(X @ instance.matrix.T, y) == pytest.approx(ela.ela_features(X, y))


def test_independent_noise_is_rejected_at_the_exact_level_and_paired_noise_never():
    rng = np.random.default_rng(1)
    counts = [
        false_rejections(np.repeat(rng.normal(size=(1, 60, 55)), 21, axis=0), 0.05, seed)
        for seed in range(3)
    ]
    totals = pl.concat(counts).group_by("designs", "correction").sum()
    rates = {(d, c): r / t for d, c, t, r in totals[:, [0, 1, 3, 4]].iter_rows()}
    # 30 against 30 rejects from D = 11/30.
    level = stats.ks_2samp(np.arange(30), np.arange(30) + 10.5, method="exact").pvalue
    assert rates["independent", "none"] == pytest.approx(level, abs=0.01)
    assert rates["independent", "benjamini-hochberg"] < 0.003
    assert rates["shared", "none"] == rates["shared", "benjamini-hochberg"] == 0


def test_false_rejections_on_real_features_stay_below_alpha(studied):
    rates = studied.open().read("FROM false_rejection_rates")
    assert rates["instances"].to_list() == [40] * 4
    assert 0 < rates.filter(designs="independent", correction="none")["test_rate"].item() < 0.05


def test_a_repeat_changes_nothing_and_a_smaller_study_drops_rows(
    studied, home, run_trust, study_text
):
    def contents(warehouse):
        return [warehouse.read(f"FROM {table} ORDER BY ALL").rows() for table in TABLES]

    shutil.copytree(studied.root, home.root)
    assert contents(run_trust(home, study_text)) == contents(studied.open())
    smaller = study_text.replace("f[1459]", "f1").replace('["minmax", "rank"]', "[]")
    warehouse = run_trust(home, smaller)
    kept = warehouse.read("SELECT DISTINCT problem, normalization FROM feature_spreads ORDER BY 1")
    assert kept.rows() == [("cec2022_f1_d2", "none"), ("ridge_d2", "none")]
    assert warehouse.read("FROM feature_trust").height == 51
    assert warehouse.read("FROM false_rejections").height == 4


def test_one_original_on_one_design_gives_no_advice(home, run_trust):
    text = '[landscapes]\nproblems = ["cec2022_f1_d2"]\nsamples = 1\n[landscapes.levels]\n'
    trust = run_trust(home, text + '[landscapes.trust]\nnormalizations = ["rank"]').read(
        "FROM feature_trust"
    )
    assert (trust.height, trust["rank"].count(), trust["stable"].sum()) == (102, 0, 0)
