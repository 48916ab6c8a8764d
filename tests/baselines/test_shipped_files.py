"""What ships in the package is what the built-in studies would make today."""

import math
import shutil

import numpy as np
import polars as pl
import pytest
from polars.testing import assert_frame_equal

from cecatlas import data
from cecatlas.analytics.performance.analysis import Analysis
from cecatlas.analytics.performance.loading import load_shipped_results
from cecatlas.analytics.performance.pooling import pool_instances
from cecatlas.analytics.selection.features import described_problem, feature_rows
from cecatlas.models import reference, shards
from cecatlas.models.units import fingerprint
from cecatlas.orchestration.actions.baselines.making import make_index, make_shard, plan_shards
from cecatlas.orchestration.defs.catalog.assets import algorithm_row, problem_row
from cecatlas.orchestration.defs.runs.work import compute_runs
from cecatlas.orchestration.defs.selection.features import (
    built_in_sets,
    feature_inputs,
    shipped_features,
)
from cecatlas.orchestration.study import load_study
from cecatlas.transforms.optimizers import ALGORITHMS
from cecatlas.transforms.optimizers.apart import Contender
from cecatlas.transforms.suites import problem_info

SHARDS = data.FOLDER / "shards"
STUDIES = sorted(file.stem for file in data.STUDIES.glob("baselines-*.toml"))
REMAKE = "run python -m cecatlas.orchestration.actions.baselines.making"


@pytest.mark.parametrize("name", STUDIES)
def test_a_study_has_all_its_shards_and_none_is_out_of_date(name):
    planned = list(plan_shards(load_study(name), SHARDS))
    assert [shard.file for shard in planned if not shard.is_current()] == [], REMAKE
    assert set((SHARDS / name).rglob("*.parquet")) == {shard.file for shard in planned}


def test_every_shard_has_a_study_and_all_data_fits_in_30_megabytes():
    assert sorted(folder.name for folder in SHARDS.iterdir()) == reference.collections() == STUDIES
    assert sum(file.stat().st_size for file in data.FOLDER.rglob("*.parquet")) <= 30e6


def test_the_index_is_that_of_the_shards(tmp_path, monkeypatch):
    shipped = reference.index()
    shutil.copytree(SHARDS, tmp_path / "shards")
    monkeypatch.setattr(data, "FOLDER", tmp_path)
    make_index()
    assert reference.index().equals(shipped), f"{REMAKE} --features"


def test_a_shard_keeps_final_values_exactly_and_checkpoints_to_three_thousandths(
    tmp_path, monkeypatch
):
    monkeypatch.setattr(data, "FOLDER", tmp_path)
    section = {"problems": ["cec2022_f[16]_d10"], "algorithms": ["DE"], "runs": 3, "budget": 90_000}
    (shard,) = plan_shards(
        load_study({"name": "trial", "algorithms": section}), tmp_path / "shards"
    )
    assert not shard.is_current()
    make_shard(shard)
    assert shard.is_current()

    made = [compute_runs(task) for plan in shard.plans for task in plan.tasks(0)]
    runs, traces = (pl.concat(rows[table] for rows in made) for table in ("runs", "checkpoints"))
    columns = ["run", "seed", "value", "evaluations", "budget", "fe_term"]
    make_index()
    assert reference.runs(reference.index()).select(columns).rows() == runs.select(columns).rows()
    read = shards.read_checkpoints(reference.index())
    places = ["run", "checkpoint", "evaluations"]
    assert read.select(places).rows() == traces.select(places).rows()
    finals = np.repeat(runs["value"], 16)
    np.testing.assert_allclose(read["value"] - finals, traces["value"] - finals, 3e-3, 1e-12)


def test_a_checkpoint_before_the_first_finite_value_stays_infinite(tmp_path, monkeypatch):
    run = {"run": 1, "seed": 1, "value": 5.0, "evaluations": 3, "budget": 3, "fe_term": 3.0}
    trace = {"evaluations": [1, 2, 3], "value": [math.inf, 7.0, 5.0]}
    rows = {"runs": pl.DataFrame([run]), "checkpoints": pl.DataFrame(trace)}
    origin = shards.Origin(1, 1, 1, {}, "", {})
    shards.write_shard(tmp_path / "a.parquet", origin, {"p": [rows]})
    monkeypatch.setattr(data, "FOLDER", tmp_path)
    unit = {"collection": "c", "algorithm": "a", "problem": "p", "file": "a.parquet"}
    units = pl.DataFrame([unit | {"runs": 1, "optimum_value": 0.0}])
    assert shards.read_checkpoints(units)["value"].to_list() == trace["value"]


def test_every_ranked_problem_has_its_features_shipped():
    keys = set(reference.index()["problem"])
    ranked = {key: described_problem(key) for key in {problem_info(k).pooled_key for k in keys}}
    sets = {d: built_in_sets(d) for d in {info.dimension for info in ranked.values()}}
    wanted = {
        (key, each.name): fingerprint(feature_inputs(info, each))
        for key, info in ranked.items()
        for each in sets[info.dimension]
    }
    assert shipped_features(wanted).keys() == wanted.keys(), f"{REMAKE} --features"


@pytest.mark.parametrize("key", ["cec2022_f4_d10", "cec2022_f9_d20"])
def test_shipped_features_are_those_that_would_be_computed(key):
    info = problem_info(key)
    for each in built_in_sets(info.dimension):
        inputs = {(key, each.name): fingerprint(feature_inputs(info, each))}
        (shipped,) = shipped_features(inputs).values()
        (computed,) = feature_rows([info], each)
        assert shipped.drop("value").rows() == computed.drop("value").rows()
        np.testing.assert_allclose(shipped["value"], computed["value"], 1e-6, 1e-9)


def test_random_search_is_among_the_last_three_with_the_official_budget():
    board = reference.read("FROM reference.leaderboard")
    places = board.filter(collection="baselines-cec2022", algorithm="random-search")["place"]
    assert len(places) == 2
    assert places.min() >= 17


@pytest.mark.parametrize(
    "name", [pytest.param(n, marks=() if n.endswith("100d") else pytest.mark.slow) for n in STUDIES]
)
def test_the_shipped_tables_are_those_of_the_shards(name):
    units = reference.index().filter(collection=name)
    results = pool_instances(load_shipped_results(units, checkpoints="cec2022" in name))
    for table, rows in Analysis(results).ranking.items():
        shipped = pl.read_parquet(reference.table_files()[table]).filter(collection=name)
        assert_frame_equal(
            shipped.select(rows.columns), rows, check_row_order=False, check_dtypes=False
        )


def test_the_shipped_catalogues_are_those_of_today():
    tables = {name: pl.read_parquet(file) for name, file in reference.table_files().items()}
    studies = {name: load_study(name) for name in STUDIES}
    assert dict(tables["studies"]["study", "definition"].rows()) == {
        name: study.model_dump_json() for name, study in studies.items()
    }
    assert {row["algorithm"]: row for row in tables["algorithms"].to_dicts()} == {
        name: algorithm_row(Contender(name, name, {})) for name in ALGORITHMS
    }
    listed = {row["problem"]: row for row in tables["problems"].to_dicts()}
    for key in reference.index()["problem"].unique():
        assert listed[key] == problem_row(problem_info(key)) | {"variant": None}


def test_rounding_shows_no_run_as_solved_before_its_fe_term():
    units = reference.index().filter(collection="baselines-bbob-1000d", algorithm="auto")
    points = shards.read_checkpoints(units).cast({"problem": pl.String})
    rows = points.join(reference.runs(units)["problem", "run", "fe_term"], on=["problem", "run"])
    assert rows.filter(pl.col("evaluations") < pl.col("fe_term"))["error"].min() > 1e-8
