"""What ships in the package is what the built-in studies would make today."""

import math

import numpy as np
import polars as pl
import pytest

from cecatlas.analytics.selection.features import described_problem, feature_rows
from cecatlas.data import SHARDS
from cecatlas.models.units import fingerprint
from cecatlas.orchestration.actions.baselines import features, shards
from cecatlas.orchestration.actions.baselines.leaderboard import leaderboard, shipped_ranks
from cecatlas.orchestration.actions.baselines.making import make_shard, plan_shards
from cecatlas.orchestration.actions.baselines.shards import RANKS
from cecatlas.orchestration.actions.baselines.shipped import all_shards, shipped_studies
from cecatlas.orchestration.defs.runs.work import compute_runs
from cecatlas.orchestration.defs.selection.features import built_in_sets, feature_inputs
from cecatlas.orchestration.study import load_study
from cecatlas.transforms.suites import problem_info

REMAKE = "run python -m cecatlas.orchestration.actions.baselines.making"


@pytest.mark.parametrize("name", shipped_studies())
def test_a_study_has_all_its_shards_and_none_is_out_of_date(name):
    planned = list(plan_shards(load_study(name)))
    assert [shard.file for shard in planned if not shard.is_current()] == [], REMAKE
    assert set((SHARDS / name).rglob("*.parquet")) == {shard.file for shard in planned}


def test_every_shard_has_a_study_and_all_data_fits_in_30_megabytes():
    assert {shard.study for shard in all_shards()} == set(shipped_studies())
    files = [features.FILE, *(shard.file for shard in all_shards())]
    assert sum(file.stat().st_size for file in files) <= 30e6


def test_a_shard_keeps_final_values_exactly_and_checkpoints_to_three_thousandths(tmp_path):
    section = {"problems": ["cec2022_f[16]_d10"], "algorithms": ["DE"], "runs": 3, "budget": 90_000}
    (shard,) = plan_shards(load_study({"name": "trial", "algorithms": section}), tmp_path)
    assert not shard.is_current()
    make_shard(shard)
    assert shard.is_current()

    made = [compute_runs(task) for plan in shard.plans for task in plan.tasks(0)]
    runs, traces = (pl.concat(rows[table] for rows in made) for table in ("runs", "checkpoints"))
    columns = ["run", "seed", "value", "evaluations", "budget", "fe_term"]
    assert shards.read_runs(shard.file).select(columns).equals(runs.select(columns))
    read = shards.read_checkpoints(shard.file)
    places = ["run", "checkpoint", "evaluations"]
    assert read.select(places).rows() == traces.select(places).rows()
    finals = np.repeat(runs["value"], 16)
    np.testing.assert_allclose(read["value"] - finals, traces["value"] - finals, 3e-3, 1e-12)


def test_a_checkpoint_before_the_first_finite_value_stays_infinite(tmp_path):
    run = {"run": 1, "seed": 1, "value": 5.0, "evaluations": 3, "budget": 3, "fe_term": 3.0}
    trace = {"evaluations": [1, 2, 3], "value": [math.inf, 7.0, 5.0]}
    rows = {"runs": pl.DataFrame([run]), "checkpoints": pl.DataFrame(trace)}
    origin = shards.Origin(1, 1, 1, {}, "", {})
    shards.write_shard(tmp_path / "a.parquet", origin, {"p": [rows]})
    assert shards.read_checkpoints(tmp_path / "a.parquet")["value"].to_list() == trace["value"]


def test_every_ranked_problem_has_its_features_shipped():
    keys = {key for shard in all_shards() for key in shard.origin.definitions}
    ranked = {key: described_problem(key) for key in {problem_info(k).pooled_key for k in keys}}
    sets = {d: built_in_sets(d) for d in {info.dimension for info in ranked.values()}}
    wanted = {
        (key, each.name): fingerprint(feature_inputs(info, each))
        for key, info in ranked.items()
        for each in sets[info.dimension]
    }
    assert features.shipped_features(wanted).keys() == wanted.keys(), f"{REMAKE} --features"


@pytest.mark.parametrize("key", ["cec2022_f4_d10", "cec2022_f9_d20"])
def test_shipped_features_are_those_that_would_be_computed(key):
    info = problem_info(key)
    for each in built_in_sets(info.dimension):
        inputs = {(key, each.name): fingerprint(feature_inputs(info, each))}
        (shipped,) = features.shipped_features(inputs).values()
        (computed,) = feature_rows([info], each)
        assert shipped.drop("value").rows() == computed.drop("value").rows()
        np.testing.assert_allclose(shipped["value"], computed["value"], 1e-6, 1e-9)


def test_random_search_is_among_the_last_three_with_the_official_budget():
    official = {"baselines-cec2022": shipped_studies()["baselines-cec2022"]}
    places = leaderboard(official).leaderboard.filter(algorithm="random-search")["place"]
    assert len(places) == 2
    assert places.min() >= 17


def test_the_shipped_ranks_are_those_of_the_shards():
    assert pl.read_parquet(RANKS).equals(shipped_ranks(shipped_studies()))


def test_rounding_shows_no_run_as_solved_before_its_fe_term():
    for shard in (
        s for s in all_shards() if (s.study, s.algorithm) == ("baselines-bbob-1000d", "auto")
    ):
        rows = shard.checkpoints().join(
            shard.runs()["problem", "run", "fe_term"], on=["problem", "run"]
        )
        assert rows.filter(pl.col("evaluations") < pl.col("fe_term"))["error"].min() > 1e-8
