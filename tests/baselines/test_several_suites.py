"""A shipped study may span several suites, and share runs with a suite's own study."""

import shutil

import polars as pl
import pytest

from cecatlas import data
from cecatlas.analytics.captioned import RECONSTRUCTION_NOTE
from cecatlas.orchestration.actions.baselines import making
from cecatlas.orchestration.actions.summary import leaderboard_result
from cecatlas.orchestration.study import load_study

OWN = "baselines-cec2022-100d"
MIXED = """
name = "baselines-mixed"
seed = 9003

[algorithms]
problems = ["cec2011_f[17]_*", "cec2020_f*_d10", "cec2022_f*_d10"]
algorithms = ["DE", "HARD-DE"]
runs = 2
budget = "100D"
"""
SHORT = {"budget": "100D", "runs": 2, "centre_bias": False}


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    """A package's data with one suite's own collection, and a mixed one."""
    folder = tmp_path_factory.mktemp("mixed")
    shutil.copytree(data.FOLDER / "shards" / OWN, folder / "shards" / OWN)
    (folder / "mixed.toml").write_text(MIXED)
    study = load_study(folder / "mixed.toml")
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(data, "FOLDER", folder)
        for shard in making.plan_shards(study, folder / "shards"):
            making.make_shard(shard)
        making.make_index()
        making.make_tables([study])
    return folder


@pytest.fixture(autouse=True)
def shipped(folder, monkeypatch):
    monkeypatch.setattr(data, "FOLDER", folder)


def runs_of(result):
    return dict(result.run_statistics.select("algorithm", "runs").unique().iter_rows())


def test_the_leaderboard_has_a_column_for_each_problem_set():
    result = leaderboard_result(["baselines-mixed"])
    (table,) = result.tables
    assert table.rows.columns == ["algorithm", "cec2011", "cec2020_d10", "cec2022_d10"]
    assert set(table.rows["algorithm"]) == {"DE", "HARD-DE†"}
    assert RECONSTRUCTION_NOTE in table.footnotes
    sums = result.leaderboard.group_by("problem_set").agg(pl.sum("mean_rank"))
    assert sums["mean_rank"].to_list() == pytest.approx([1 + 2] * 3)
    assert set(result.leaderboard.filter("reconstruction")["algorithm"]) == {"HARD-DE"}


def test_it_gives_the_rivals_of_a_suite_that_has_no_study_of_its_own(atlas):
    result = atlas.benchmark({"Mine": "DE"}, "cec2020", **SHORT)
    assert sorted(result.ranking["algorithm"]) == ["DE", "HARD-DE†", "Mine"]
    assert atlas.sql("SELECT DISTINCT algorithm FROM runs").item() == "Mine"


def test_elsewhere_it_gives_only_the_rivals_that_are_named_and_no_run_counts_twice(atlas):
    usual = runs_of(atlas.benchmark({"Mine": "DE"}, "cec2022", dimension=10, **SHORT))
    assert len(usual) == 20 + 1
    assert "HARD-DE" not in usual
    named = atlas.benchmark(
        {"Mine": "DE"}, "cec2022", dimension=10, against=["DE", "HARD-DE"], **SHORT
    )
    assert runs_of(named) == {"Mine": 2, "DE": 30, "HARD-DE": 2}
    assert atlas.sql("SELECT DISTINCT algorithm FROM runs").item() == "Mine"
