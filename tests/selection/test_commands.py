import io
import json
import shutil

import numpy as np
import polars as pl
import pytest
from asf.scenario.aslib_reader import read_aslib_scenario
from typer.testing import CliRunner

from cecatlas import Atlas
from cecatlas.analytics.selection.recommendation import recommend
from cecatlas.models.change import Change
from cecatlas.orchestration.cli import build_app
from cecatlas.orchestration.home import Home
from cecatlas.transforms.errors import InputError
from cecatlas.transforms.sample import Sample
from cecatlas.transforms.suites import problem

pytestmark = pytest.mark.slow

STUDY = """
name = "field"
[algorithms]
problems = ["cec2014_f[1-5]_d10", "cec2022_f[1469]_d10", "cec2017_f9_d2"]
algorithms = ["DE", "SADE", "HARD-DE", "PSO", "CLPSO", "TAPSO"]
runs = 2
budget = 2000
"""
X = np.random.default_rng(0).uniform(-100, 100, (1000, 10))


@pytest.fixture(scope="module")
def selected(tmp_path_factory, run_study):
    home = Home.locate(tmp_path_factory.mktemp("selection") / "atlas")
    run_study(home, STUDY, "selector_scores", "portfolios", "reduced_suites")
    return home


@pytest.fixture
def copied(selected, home):
    shutil.copytree(selected.root, home.root)
    return home


def command(home, *arguments):
    given = map(str, (*arguments, "--home", home.root))
    result = CliRunner().invoke(build_app(), list(given), catch_exceptions=False)
    assert result.exit_code == 0, result.output
    return result.stdout


def test_scores_follow_from_the_stored_choices_and_ranks(selected):
    rows = selected.open().read(
        """
        SELECT any_value(gap_closed) AS stored,
            sum(best.rank - chosen.rank) / sum(best.rank - oracle.rank) AS expected
        FROM selector_choices AS choices
            JOIN selector_scores USING (collection, selector, protocol, scope)
            JOIN ranks AS chosen USING (collection, problem, algorithm)
            JOIN oracle USING (collection, problem)
            JOIN ranks AS best ON best.problem = choices.problem AND best.algorithm = single_best
        GROUP BY selector, protocol, scope
        """
    )
    assert rows.height == 2 * (7 + 10)
    np.testing.assert_allclose(rows["stored"], rows["expected"])


def test_feature_sets_are_compared_on_the_same_problems(selected):
    scopes = "SELECT DISTINCT scope, problems, feature_set FROM selector_scores"
    assert set(selected.open().read(scopes).rows()) == {
        *(("all", 10, name) for name in ("ela", "ela_stable", "dimension")),
        *(("encoded", 9, name) for name in ("ela", "ela_stable", "doe2vec", "dimension")),
    }


def test_select_and_reduce_print_their_tables(selected):
    printed = command(selected, "select", "field")
    assert all(text in printed for text in ("alors_doe2vec", "leave_suite_out", "shapley", "† Our"))
    assert (
        len(json.loads(command(selected, "reduce", "field", "--size", 3, "--format", "json"))) == 3
    )
    assert "families DE and PSO" in command(selected, "reduce", "field", "--size", 3)
    with pytest.raises(InputError, match="has 10 ranked problems"):
        command(selected, "reduce", "field", "--size", 11)
    with pytest.raises(InputError, match="Choose from: field"):
        command(selected, "select", "feld")


def test_recommend_falls_back_on_the_single_best_at_the_nearest_checkpoint(selected, tmp_path):
    path = tmp_path / "sample.csv"
    pl.DataFrame(X[:300, :]).with_columns(y=np.sin(X[:300]).sum(axis=1)).write_csv(path)
    printed = command(selected, "recommend", path, "--bounds", -100, 100, "--budget", 505)
    assert "nearest the 205 left" in printed
    assert "the single best solver" in printed.splitlines()[0]
    assert "of the gap" in printed
    assert "In the shipped runs, auto leads" in printed
    with pytest.raises(InputError, match="leaves nothing"):
        command(selected, "recommend", path, "--budget", 300)


def test_recommend_in_a_new_home_learns_from_the_shipped_runs(home, selected, tmp_path):
    path = tmp_path / "sample.csv"
    pl.DataFrame(X).with_columns(y=np.square(X).sum(axis=1)).write_csv(path)
    printed = command(home, "recommend", path, "--budget", 2200)
    assert printed.startswith("Recommended: auto")
    assert "with 100D evaluations, the shipped budget nearest the 1,200 left" in printed
    assert "cecatlas solve" in printed
    arguments = "recommend", path, "--budget", 2200, "--collection", "baselines"
    assert command(selected, *arguments) == printed


def test_a_selector_that_works_is_followed_unless_the_sample_is_unfamiliar(copied, run_study):
    run_study(copied, STUDY, "studies")  # The copy's file takes the name over.
    study = STUDY.replace("cec2014_f[1-5]_d10", "cec201[47]_f*_d10").replace(
        ', "cec2017_f9_d2"', ""
    )
    run_study(
        copied, study.replace("2000", "50").replace(', "SADE", "HARD-DE"', ""), "problem_features"
    )
    warehouse = copied.open()
    # Planted: DE is best where y is skewed, and PSO elsewhere.
    planted = warehouse.read(
        """
        SELECT runs.* REPLACE (
            CASE WHEN algorithm = if(problem_features.value > 1, 'DE', 'PSO') THEN 1.0
                WHEN algorithm IN ('DE', 'PSO') THEN 2 ELSE 3 END
            AS error)
        FROM runs JOIN problem_features USING (problem) WHERE feature = 'ela_distr.skewness'
        """
    )
    warehouse.write(Change().delete("runs", collection="field").insert("runs", planted))

    def advice(X, y):
        return recommend(warehouse, Sample(X, y, [(-100, 100)] * X.shape[1]), "field")

    for function, best in ((9, "PSO"), (22, "DE")):
        found = advice(X, problem("cec2014", function, 10)(X))
        assert (found.warnings, found.ranking["algorithm"][0]) == ([], best)
    assert "unlike those of any problem" in advice(X, -np.exp(X[:, 0] / 10)).warnings[0]
    assert "it has dimension 3" in advice(X[:, :3], X[:, 0] ** 2).warnings[0]


def test_asf_loads_the_scenario(selected, tmp_path):
    command(selected, "export", "aslib", "field", tmp_path)
    features, performance, _, cv, steps, maximize, *_ = read_aslib_scenario(str(tmp_path))
    query = "SELECT problem, algorithm, rank FROM ranks"
    for key, algorithm, rank in selected.open().read(query).rows():
        assert performance.loc[key, algorithm] == rank
    assert (features.shape, maximize) == ((10, 84), False)
    assert {step.partition("_")[0] for step in steps} == {"size", "ela", "doe2vec"}
    assert cv.loc["cec2014_f4_d10", "fold"] != cv.loc["cec2014_f5_d10", "fold"]
    assert np.isnan(features.loc["cec2017_f9_d2", "doe2vec.z01"])


def test_tables_and_wide_matrices_are_exported_whole(copied, run_study, tmp_path):
    landscapes = (
        '[landscapes]\nproblems = ["cec2022_f[12]_d2"]\nsamples = 3\nlevels = {y_scaling = [1]}'
    )
    run_study(copied, landscapes, "features")
    read = copied.open().read
    command(copied, "export", "table", "ranks", tmp_path / "r.parquet")
    assert pl.read_parquet(tmp_path / "r.parquet").equals(read("FROM ranks"))
    command(copied, "export", "table", "portfolios", tmp_path / "p.CSV")
    assert len(json.loads(pl.read_csv(tmp_path / "p.CSV")["algorithms"][1])) == 2
    command(copied, "export", "table", "data_checks", tmp_path / "empty.csv")
    assert (tmp_path / "empty.csv").read_text().startswith("collection,algorithm")
    command(copied, "export", "features", "study", tmp_path / "f.csv")
    wide = pl.read_csv(io.BytesIO((tmp_path / "f.csv").read_bytes()))
    long = wide.unpivot(index=["problem", "instance", "sample"])
    assert set(long.rows()) == set(
        read("SELECT problem, instance, sample, feature, value FROM features").rows()
    )
    command(copied, "export", "problem-features", "field", tmp_path / "o.parquet")
    assert pl.read_parquet(tmp_path / "o.parquet").shape == (10, 1 + 55 + 32)
    with pytest.raises(InputError, match="Did you mean ranks"):
        command(copied, "export", "table", "rank", tmp_path / "x.csv")
    with pytest.raises(InputError, match=r"\.parquet or \.csv"):
        command(copied, "export", "table", "ranks", tmp_path / "x.txt")


def test_results_of_ranks_that_have_gone_are_dropped(copied):
    command(copied, "remove", "field")
    for table in ("selector_scores", "selector_choices", "portfolios", "reduction_curves"):
        assert copied.open().read(f"FROM {table}").is_empty()


def test_reseeded_copies_of_one_optimiser_show_no_split_run_gain(home, run_study):
    lines = [
        f"def {name}(f, bounds, budget, rng):\n    f(rng.uniform(*bounds.T, (budget, "
        "len(bounds))))\n"
        for name in "abcde"
    ]
    (home.root.parent / "copies.py").write_text("\n".join(lines))
    names = [f"copies.py:{name}" for name in "abcde"]
    run_study(
        home,
        f"[algorithms]\nproblems = ['cec201[47]_f*_d10']\nalgorithms = {names}\nruns = "
        "6\nbudget = 50",
        "oracle",
    )
    margin = home.open().read("FROM oracle_margins").row(0, named=True)
    assert margin["single_best_rank"] - margin["oracle_rank"] > 1.5
    assert abs(margin["split_single_best_rank"] - margin["split_oracle_rank"]) < 0.3


def test_reduce_says_first_when_its_choice_is_no_better_than_chance(selected):
    query = "SELECT size, tau <= random_high FROM reduction_curves WHERE collection = 'field'"
    for size, is_chance in selected.open_existing().read(f"{query} AND size IN (1, 9)").rows():
        first_line = command(selected, "reduce", "field", "--size", size).splitlines()[0]
        assert ("no better than chance" in first_line) is is_chance
    assert "chance" not in command(selected, "reduce", "field", "--size", 10)


def test_python_recommends_from_arrays(selected):
    result = Atlas(selected.root).recommend(X, np.square(X).sum(axis=1), (-100, 100))
    assert sorted(result.recommendation["algorithm"].str.strip_suffix("†")) == sorted(
        ["DE", "SADE", "HARD-DE", "PSO", "CLPSO", "TAPSO"]
    )


def test_python_exports_what_selectors_learn_from(copied, tmp_path):
    atlas = Atlas(copied.root, workers=1)
    atlas.export_problem_features("field", str(tmp_path / "features.csv"))
    assert pl.read_csv(tmp_path / "features.csv")["problem"].n_unique() == 5 + 4 + 1
    assert "6 algorithms on 10 problems" in atlas.export_aslib("field", tmp_path / "aslib").text
    assert (tmp_path / "aslib/description.txt").exists()
