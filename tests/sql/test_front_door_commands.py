"""The obvious query is right, on the shipped data and on a user's own."""

import re
from pathlib import Path

import duckdb
import numpy as np
import polars as pl
import pytest

from cecatlas import Atlas, InputError, sql
from cecatlas.orchestration.defs.rankings.assets import Ranks
from cecatlas.transforms.ela import FEATURE_NAMES

INPUTS = Path(__file__).with_name("inputs")
PAGE = Path(__file__).parents[2] / "docs" / "sql.md"
QUESTIONS = re.findall(r"^### (.*)\n\n```sql\n((?s:.*?))```", PAGE.read_text("utf-8"), re.M)


def test_the_page_opens_with_a_dozen_questions():
    assert len(QUESTIONS) >= 12


@pytest.mark.parametrize("query", [pytest.param(q, id=title) for title, q in QUESTIONS])
def test_each_question_of_the_page_has_an_answer_in_a_new_home(new_home, query):
    answer = new_home.sql(query)
    assert answer.height
    assert not any(column.is_null().all() for column in answer)
    assert not new_home.home.root.exists()


def test_five_optimisers_on_multimodal_problems_rank_as_their_runs_say(new_home):
    (query,) = (q for title, q in QUESTIONS if "five" in title)
    found = dict(new_home.sql(query)["algorithm", "mean_rank"].rows())
    runs = new_home.sql("FROM reference.runs JOIN reference.problems USING (problem)").filter(
        pl.col("algorithm").is_in(list(found)),
        dimension=30,
        budget=30_000,
        problem_class="multimodal",
    )
    error = pl.when(pl.col("error") > 1e-8).then("error").otherwise(0)
    means = runs.group_by("problem", "algorithm").agg(error.mean())
    ranks = means.select("algorithm", pl.col("error").rank().over("problem"))
    assert len(found) == 5
    assert found == pytest.approx(dict(ranks.group_by("algorithm").mean().rows()))


def test_shipped_runs_that_stand_in_two_collections_are_flagged(new_home):
    # Four optimisers have 15 runs on each of 90 problems in both.
    query = """
        SELECT count(*), count(duplicate_of),
            list(DISTINCT collection) FILTER (duplicate_of IS NOT NULL)
        FROM reference.results
    """
    assert new_home.sql(query).row(0) == (454_200, 4 * 15 * 90, ["baselines-misir"])


def test_every_shipped_run_joins_its_rank_and_its_features(new_home):
    query = """
        SELECT count(*) FROM reference.results AS own
        JOIN reference.features USING (ranked_problem)
        JOIN reference.ranks ON (ranks.collection, ranks.algorithm, ranks.problem)
            = (own.collection, own.algorithm, ranked_problem)
        WHERE own.collection = 'baselines-bbob'
    """
    assert new_home.sql(query).item() == 20 * 96 * 15
    assert new_home.sql("FROM reference.features").columns[2:] == list(FEATURE_NAMES)


def test_the_last_bit_is_no_win_among_the_shipped_runs(new_home):
    query = """
        SELECT rank_sum_p(list(error) FILTER (algorithm = 'RDE26'),
            list(error) FILTER (algorithm = 'L-SRTDE'), threshold := ?)
        FROM reference.results WHERE collection = 'baselines-cec2022' AND problem = 'cec2022_f2_d20'
    """
    assert new_home.sql(query, [0]).item() < 1e-10
    assert new_home.sql(query, [1e-8]).item() > 0.05


def test_a_table_that_needs_a_warehouse_says_so(new_home):
    with pytest.raises(InputError, match="There is no warehouse"):
        new_home.sql("FROM results")


def test_the_last_bit_is_no_win_in_a_file(atlas):
    atlas.ingest(INPUTS / "last_bit.csv", "cec2022")
    result = atlas.compare("cec2022", focus="Kite")
    assert result.ranking["mean rank"].to_list() == [1.5, 1.5]
    assert result.wins["wins", "ties", "losses"].rows() == [(0, 6, 0)]
    assert result.signed_ranks["equal", "p"].rows() == [(6, 1)]
    assert atlas.sql("SELECT DISTINCT mean_rank FROM budget_ranks").is_empty()
    exact = atlas.compare("cec2022", focus="Kite", exact_ties=True, save=True)
    assert exact.wins["wins"].item() == 6
    assert atlas.sql("SELECT mean_rank FROM mean_ranks('results')")["mean_rank"].to_list() == [1, 2]


def test_a_late_entrant_leaves_the_ranking_as_it_was(atlas):
    before = atlas.ingest(INPUTS / "day1.csv", "cec2022").ranking
    after = atlas.ingest(INPUTS / "day2.csv", "cec2022").ranking
    assert before.row(0) == ("A", pytest.approx(16 / 12), 12)
    assert after.rows() == [*before.rows(), ("New", None, 2)]
    ranking = atlas.sql("ranking")
    assert ranking.filter(algorithm="New")["note"].item() == "2 of 12 problems"
    assert set(ranking.filter(scheme="cec2022")["problems"]) == {12}
    assert "It has 2 of 12 problems" in str(atlas.compare("cec2022"))
    assert atlas.compare("cec2022", focus="New").ranking["problems"].to_list() == [2] * 4
    assert atlas.select("cec2022", show="portfolios").portfolios["algorithms"][0] == "A"


def test_600_runs_are_tested(atlas):
    errors = np.random.default_rng(0).random(600)
    rows = [
        (name, function, 10, run, error + shift)
        for name, shift in (("Kite", 0), ("Wren", 3))
        for function in (1, 2)
        for run, error in enumerate(errors, start=1)
    ]
    frame = pl.DataFrame(rows, ["algorithm", "function", "dimension", "run", "error"], orient="row")
    assert atlas.ingest(frame, "cec2022").ranking["mean_rank"].to_list() == [1, 2]
    assert set(atlas.sql("FROM problem_tests WHERE algorithm = 'Kite'")["outcome"]) == {"win"}


def test_chosen_algorithms_are_ranked_and_pooled_among_themselves(atlas):
    name, chosen = "baselines-cec2022-100d", ["DE", "PSO", "jSO"]
    subset = "WITH few AS (FROM results WHERE algorithm IN ?) "
    ranking = atlas.compare(name, algorithms=chosen).ranking
    means = atlas.sql(f"{subset} FROM mean_ranks('few')", [chosen])
    assert ranking["algorithm"].equals(means["algorithm"])
    assert ranking["mean rank"].cast(float).to_list() == pytest.approx(means["mean_rank"], abs=1e-4)
    portfolios = atlas.select(name, algorithms=chosen, show="portfolios").portfolios
    oracle = atlas.sql(f"{subset} SELECT avg(rank) FROM oracle_of('few')", [chosen]).item()
    ends = [means["mean_rank"][0], oracle]
    assert portfolios["mean_rank"][[0, -1]].to_list() == pytest.approx(ends, abs=1e-4)


def test_the_same_optimisers_on_two_suites_are_one_field_and_fill_one_screen(atlas):
    result = atlas.compare("baselines-cec2022-100d", others="baselines-cec2014-100d", details=False)
    assert result.ranking["problems"].to_list() == [24 + 60] * 20
    assert len(str(result).splitlines()) <= 40


def test_every_table_view_and_column_is_described_in_the_file(warehouse):
    with duckdb.connect(warehouse.path, read_only=True) as plain:
        for catalog in ("tables", "views", "columns", "functions"):
            bare = plain.sql(
                f"FROM duckdb_{catalog}() WHERE NOT internal AND coalesce(comment, '') = ''"
            )
            assert all("alembic_version" in row for row in bare.fetchall())
        runs = plain.sql("SELECT comment FROM duckdb_tables() WHERE table_name = 'runs'").fetchone()
    assert runs[0].endswith("Key: collection, algorithm, problem, run.")


def test_a_name_that_the_user_took_first_stays_theirs_until_they_give_it_up(atlas):
    with duckdb.connect(atlas.home.database) as plain:
        plain.execute("DROP VIEW results; CREATE VIEW results AS SELECT 7")
        plain.execute(
            "UPDATE units SET fingerprint = '', unit = replace(unit, '\"results\", ', '')"
        )
    assert atlas.sql("FROM results").item() == 7
    assert "lacks our results" in atlas.status().text
    atlas.sql("ALTER VIEW results RENAME TO seven", write=True)
    assert "ranked_problem" in Atlas(atlas.home.root).sql("FROM results").columns


def test_a_changed_query_makes_its_dependants_stale(atlas, monkeypatch):
    atlas.ingest(INPUTS / "day1.csv", "cec2022")
    known = sql._by_name()

    def status_with(name, old, new):
        monkeypatch.setitem(known, name, sql.Definition(name, known[name].text.replace(old, new)))
        Ranks.code_version.cache_clear()
        return atlas.status().text

    try:
        assert "Stale: nothing" in status_with("is_tie", "Whether", "Says whether")
        assert "Stale: nothing" in status_with("emd", "lambda k", "lambda  k")
        assert "`ranks` is out of date" in status_with("is_tie", "1e-12", "1e-11")
    finally:
        monkeypatch.undo()
        Ranks.code_version.cache_clear()


def test_a_chosen_algorithm_brings_its_namesake_and_a_word_on_the_budgets(atlas):
    small, large = "baselines-cec2022-100d", "baselines-cec2022-1000d"
    result = atlas.compare(small, others=large, algorithms="jSO", details=False)
    assert result.ranking["algorithm"].to_list() == [f"jSO ({large})", "jSO"]
    assert f"budgets: 1000D in {large} and 100D in {small}." in " ".join(result.text.split())


def test_collections_are_compared_although_the_user_has_taken_the_name_results(atlas):
    for name in ("day1", "day2"):
        atlas.ingest(INPUTS / f"{name}.csv", "cec2022", collection=name)
    before = atlas.compare("day1", others="day2", details=False).ranking
    atlas.sql("CREATE OR REPLACE VIEW results AS SELECT 7", write=True)
    assert atlas.compare("day1", others="day2", details=False).ranking.equals(before)
