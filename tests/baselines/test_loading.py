"""Shipped runs reach the warehouse without being made, and can be made again."""

import shutil

import duckdb
import polars as pl
import pytest
from polars.testing import assert_frame_equal

from cecatlas import Atlas, InputError, data
from cecatlas.orchestration.actions.baselines import making
from cecatlas.orchestration.defs.runs import assets
from cecatlas.orchestration.study import load_study
from launching import materialize

SHORT = "baselines-cec2022-100d"
DE = "cec2022-d10/DE.parquet"


@pytest.fixture
def made(monkeypatch):
    """The numbers of the runs that are computed."""
    numbers, compute = [], assets.compute_runs

    def record(task):
        numbers.extend(task.seeds)
        return compute(task)

    monkeypatch.setattr(assets, "compute_runs", record)
    return numbers


def like_the_shipped(seed=9003, **changes):
    section = {"problems": ["cec2022_f4_d10"], "algorithms": ["DE"], "budget": "100D"}
    return {"name": "mine", "seed": seed, "algorithms": section | changes}


def store_runs(atlas, study):
    import dagster as dg

    chosen = dg.AssetSelection.assets("runs").upstream()
    return materialize(chosen, atlas.home, study=study, workers=1)


def test_a_shipped_collection_loads_when_it_is_named_and_nothing_is_run(atlas, made):
    ranking = atlas.compare(SHORT).ranking
    assert made == []
    counts = "SELECT count(*), count(DISTINCT algorithm), min(budget), max(budget) FROM runs"
    assert atlas.sql(counts).row(0) == (20 * 24 * 30, 20, 1000, 2000)
    assert atlas.sql("SELECT count(*) FROM checkpoints").item() == 20 * 24 * 30 * 16
    assert atlas.sql("FROM problem_features WHERE feature_set = 'ela'").height == 24 * 55
    assert "Stale: nothing" in atlas.status().text
    board = atlas.sql("FROM reference.leaderboard WHERE collection = ?", [SHORT])
    overall = dict(board.group_by("algorithm").agg(pl.mean("mean_rank")).iter_rows())
    for name, mean_rank in ranking.select("algorithm", "mean rank").iter_rows():
        assert overall[name] == pytest.approx(float(mean_rank), abs=1e-4)


@pytest.mark.slow
def test_a_study_finds_nothing_to_do_in_what_was_copied_and_stores_the_same_rows(
    atlas, made, tmp_path, open_home
):
    atlas.compare(SHORT)
    computed = Atlas(tmp_path / "other", workers=1)
    open_home(computed.home)
    names = ["studies", "problems", "algorithms", "runs", "ranks", "scores", "oracle"]
    computed.refresh([SHORT], assets=names)
    for table in ("runs", "checkpoints", "ranks", "scores", "oracle", "collections"):
        rows = (each.sql(f"FROM {table} ORDER BY ALL") for each in (atlas, computed))
        assert_frame_equal(*rows, check_exact=table != "scores")
    units = "FROM units WHERE stage IN ('runs', 'ranks', 'scores', 'oracle') ORDER BY ALL"
    assert_frame_equal(atlas.sql(units), computed.sql(units))
    assert made == []


def test_a_costly_analysis_waits_until_a_query_names_its_table(atlas):
    atlas.compare(SHORT)
    assert atlas.home.open().read("FROM problem_tests").is_empty()
    assert "problem_tests" in atlas.sql("FROM waiting_analyses")["asset"]
    assert atlas.sql("SELECT sum(wins + ties + losses) FROM win_tie_loss").item() == 20 * 19 * 24
    waiting = atlas.sql("SELECT asset FROM waiting_analyses ORDER BY 1")["asset"].to_list()
    assert waiting == ["anytime", "curves", "latent_features"]
    assert "Stale: nothing" in atlas.status().text


@pytest.mark.slow
def test_loading_again_adds_what_was_removed_and_replaces_nothing(atlas):
    atlas.compare(SHORT)
    atlas.remove(SHORT, "DE")
    atlas.sql(
        "UPDATE runs SET source_hash = 'earlier', seed = 0 WHERE algorithm = 'PSO'", write=True
    )
    text = atlas.baselines("cec2022").text
    assert f"{SHORT} keeps its stored runs of 24 pairs" in text
    assert atlas.sql("SELECT count(*), count_if(seed = 0) FROM runs").row(0) == (3 * 14_400, 720)
    assert atlas.sql("SELECT count(*) FROM ranks").item() == 3 * 20 * 24
    assert "Stale: nothing" in atlas.status().text


def test_a_copied_warehouse_needs_no_file_of_the_package(atlas, tmp_path):
    atlas.compare(SHORT)
    copy = shutil.copy(atlas.home.database, tmp_path / "copy.duckdb")
    with duckdb.connect(copy, config={"enable_external_access": False}) as plain:
        for (name,) in plain.sql("SHOW TABLES").fetchall():
            plain.sql(f"FROM {name} LIMIT 1").fetchall()
        assert plain.sql("SELECT count(*) FROM checkpoints").fetchone() == (14_400 * 16,)
        assert plain.sql("SELECT sum(mean_rank) FROM mean_ranks('results')").fetchone() == (
            pytest.approx(20 * 21 / 2),
        )


def test_raising_the_runs_makes_only_the_missing_ones(atlas, made):
    store_runs(atlas, like_the_shipped(runs=4))
    assert (made, atlas.sql("FROM runs").height) == ([], 4)
    notes = store_runs(atlas, like_the_shipped(runs=33))
    assert made == [31, 32, 33]
    assert atlas.sql("SELECT run FROM runs ORDER BY run")["run"].to_list() == [*range(1, 34)]
    assert "30 runs of mine were taken from the package" in notes[0]


@pytest.mark.parametrize(
    "changes", [{"seed": 1}, {"budget": 1001}, {"parameters": {"DE": {"population": 20}}}]
)
def test_runs_with_other_settings_are_never_taken_from_the_package(atlas, made, changes):
    store_runs(atlas, like_the_shipped(runs=2, **changes))
    assert made == [1, 2]


def test_force_makes_shipped_runs_here(atlas, made, monkeypatch):
    from cecatlas.orchestration.defs import launch

    monkeypatch.setattr(launch, "STUDY_ASSETS", ["studies", "problems", "algorithms", "runs"])
    assert "0 runs" in atlas.plan(like_the_shipped(runs=2)).text
    assert "2 runs" in atlas.plan(like_the_shipped(runs=2), force=True).text
    made.clear()
    atlas.run(like_the_shipped(runs=2), force=True)
    assert made == [1, 2]


def test_verification_is_exact_on_the_same_machine_and_sees_a_last_digit(atlas, edit_shard):
    (shard,) = (
        s for s in making.plan_shards(load_study(SHORT), data.FOLDER / "shards") if s.file.match(DE)
    )
    making.make_shard(shard)
    nudged = (pl.col("problem") == "cec2022_f4_d10") & (pl.col("run") == 7)
    edit_shard(pl.col("value") + 1e-12 * nudged)
    rows = atlas.verify_baselines(12).verification
    assert set(rows["check"]) == {"exact"}
    assert rows.filter(~pl.col("agrees"))["problem"].to_list() == ["cec2022_f4_d10"]


def test_verification_tests_runs_from_another_processor_and_sees_a_shift(atlas, edit_shard):
    shifted = pl.col("value") + 50 * (pl.col("problem") == "cec2022_f4_d10")
    edit_shard(shifted, processor="another")
    rows = atlas.verify_baselines(12, seed=1, other_seeds=True).verification
    assert set(rows["check"]) == {"test"}
    assert rows.filter(~pl.col("agrees"))["problem"].to_list() == ["cec2022_f4_d10"]


def test_a_suite_without_reference_runs_is_refused_with_those_that_have_some(atlas):
    with pytest.raises(InputError, match=r"shipped for 'cec2021'. Choose from: .*cec2022"):
        atlas.baselines("cec2021")


@pytest.mark.slow
def test_the_commands_print_the_leaderboard_and_verify(cli):
    printed = cli("baselines", "--suite", "cec2022")
    assert all(f"{budget} D20" in printed for budget in ("100D", "1000D", "official"))
    assert cli.sql("SELECT count(*) AS n FROM runs") == [{"n": 3 * 20 * 24 * 30}]
    options = "--sample", 2, "--suite", "cec2022", "--seed", 1
    assert "2 of 2 cells agree" in cli("baselines", "verify", *options)
