"""The original is the problem as published, in a new warehouse and in an upgraded one."""

import gzip
import shutil
from pathlib import Path

import cocoex
import duckdb
import numpy as np
import polars as pl
import pytest
from polars.testing import assert_frame_equal

from cecatlas.analytics.export import export_study_features
from cecatlas.analytics.report.page import Page
from cecatlas.analytics.report.sections import maps
from cecatlas.analytics.trust.nearest import (
    DRAWS,
    catalog_candidates,
    feature_distances,
    nearest_problems,
)
from cecatlas.models.warehouse import Warehouse
from cecatlas.orchestration.defs.landscapes import features
from cecatlas.transforms.sample import Sample, comparable_features
from cecatlas.transforms.suites import problem, select

RELEASE = Path(__file__).parents[1] / "promises" / "releases" / "6525681"
INSTANCES = """
name = "ela"
[landscapes]
problems = ["bbob_f1_i[1-3]_d5", "bbob_f5_i1_d5"]
samples = 2
points_per_dimension = 50
normalize = "minmax"
levels = {}
"""


def adjusted_r2(X, y):
    residual = np.linalg.lstsq(np.column_stack([np.ones(len(X)), X]), y)[1].sum()
    return 1 - residual / (len(X) - X.shape[1] - 1) / y.var(ddof=1)


def test_exported_instances_have_the_features_of_cocos(home, run_study, tmp_path):
    run_study(home, INSTANCES, "features")
    warehouse = home.open()
    export_study_features(warehouse, "ela", "ela", tmp_path / "f.csv")
    exported = pl.read_csv(tmp_path / "f.csv")
    assert exported["instance"].to_list() == ["original"] * 8
    X = np.array(warehouse.read("SELECT points FROM samples WHERE sample = 1").item().to_list())
    functions = [cocoex.BareProblem("bbob", f, 5, i) for f, i in ((1, 1), (1, 2), (1, 3), (5, 1))]
    found = exported.filter(sample=1)["ela_meta.lin_simple.adj_r2"].to_list()
    assert found == pytest.approx([adjusted_r2(X, f(X / 20)) for f in functions])
    assert found == pytest.approx([0.602, 0.863, 0.801, 1], abs=5e-4)


class Coco:
    bounds = ((-5, 5), (-5, 5))

    def __init__(self, function):
        self.function = cocoex.BareProblem("bbob", function, 2, 1)

    def __call__(self, X):
        return self.function(X)


def test_a_sample_is_compared_with_the_problems_as_coco_has_them():
    slope, X = problem("bbob", 5, 2), np.random.default_rng(1).uniform(-5, 5, (200, 2))
    sample = Sample(X, slope(X + slope.shift), slope.bounds)
    found = nearest_problems(sample, catalog_candidates(select(["bbob_f[158]_i1_d2"])))
    own, *cocos = comparable_features([sample, *map(Coco, (1, 5, 8))], 100, DRAWS)
    expected, _ = feature_distances(own, np.array(cocos))
    assert found.problems.sort("problem")["distance"].to_list() == pytest.approx(expected)


@pytest.fixture
def released(home):
    """A home with the warehouse of a release, not yet opened."""
    home.root.mkdir()
    home.database.write_bytes(gzip.decompress((RELEASE / "warehouse.duckdb.gz").read_bytes()))
    return home


def test_a_users_function_keeps_the_name_original(released):
    with duckdb.connect(released.database) as connection:
        connection.execute(
            "INSERT INTO instances (study, problem, instance, transformation) "
            "VALUES ('kept', 'bowl_d3', 'original', 'original')"
        )
    originals = released.open().read("SELECT problem FROM instances WHERE instance = 'original'")
    assert originals.rows() == [("bowl_d3",)]


def test_the_report_does_not_show_the_similarities_of_an_upgraded_warehouse(released):
    section = maps.section(Page(released.open(), "study", "kept"))
    assert not section.items
    assert not section.findings
    assert "Run the study again" in section.notes[0]


def test_an_upgraded_study_computes_only_its_originals(released, run_study, monkeypatch, tmp_path):
    def compute_features(task, compute=features.compute_features):
        computed.update(instance.name for instance in task.instances)
        return compute(task)

    computed = set()
    monkeypatch.setattr(features, "compute_features", compute_features)
    before = Warehouse(shutil.copy(released.database, tmp_path))
    shutil.copy(RELEASE / "bowl.py", tmp_path)
    run_study(released, (RELEASE / "kept.toml").read_text(), "sensitivity", "similarity")
    assert computed == {"original"}
    after = released.open()
    for query in (
        "FROM features WHERE instance <> 'original' AND feature_set = 'ela'",
        "FROM sample_values WHERE instance <> 'original'",
        "FROM feature_shifts",
        "FROM sensitivity",
        "FROM instance_similarity",
    ):
        assert_frame_equal(*(each.read(f"{query} ORDER BY ALL") for each in (after, before)))
    points, y = after.read(
        "SELECT points, y FROM sample_values JOIN samples USING (study, sample) "
        "WHERE problem = 'cec2022_f4_d10' AND instance = 'original' AND sample = 1"
    ).row(0)
    assert y == pytest.approx(problem("cec2022", 4, 10)(points))
