"""Selection with a researcher's own features, selectors, folds and costs."""

import numpy as np
import pandas as pd
import polars as pl
import pytest
from sklearn.cluster import KMeans
from sklearn.dummy import DummyRegressor
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import KFold
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.svm import SVR
from sklearn.tree import DecisionTreeClassifier, DecisionTreeRegressor
from typer.testing import CliRunner

import cecatlas
from cecatlas import InputError, Probe
from cecatlas.analytics.selection.feature_tables import FeatureTable
from cecatlas.models.change import Change
from cecatlas.orchestration.cli import build_app
from cecatlas.orchestration.home import Home
from cecatlas.transforms.readers.problem_tables import as_numbers, read_problem_table

# A is best on eight problems and B on four. `kind` gives it away.
KEYS = [f"mine_f{number}_d2" for number in range(1, 13)]
KIND = [0.0] * 8 + [1.0] * 4
FEATURES = pl.DataFrame({"problem": KEYS, "kind": KIND, "gappy": [None, 1.0] * 6})
TREE = DecisionTreeRegressor()


def plant(collection, best, budget):
    """The best ends at 1 and the other at 2. Halfway, both are at 3."""
    runs = pl.DataFrame(
        {"problem": key, "algorithm": name, "error": 1.0 if name == winner else 2.0}
        for key, winner in zip(KEYS, best, strict=True)
        for name in "AB"
    ).with_columns(collection=pl.lit(collection), run=1, evaluations=budget)
    halfway = runs.with_columns(checkpoint=1, evaluations=budget // 2, error=3.0)
    row = pl.DataFrame({"collection": [collection], "origin": "ingest", "suite": "mine"})
    return (
        Change()
        .insert("collections", row)
        .insert("runs", runs.with_columns(budget=budget))
        .insert("checkpoints", pl.concat([halfway, runs.with_columns(checkpoint=2)]))
    )


@pytest.fixture(scope="module")
def atlas(tmp_path_factory, open_home):
    home = Home.locate(tmp_path_factory.mktemp("planted") / "atlas")
    problems = pl.DataFrame({"problem": KEYS, "suite": "mine", "function": range(1, 13)})
    open_home(home).write(
        Change().insert("problems", problems.with_columns(dimension=2)),
        plant("long", "A" * 8 + "B" * 4, 1000),
        plant("short", "B" * 12, 100),
    )
    return cecatlas.open(home.root, workers=1)


def scores(atlas, **options):
    found = atlas.select("long", **{"features": FEATURES, "selector": TREE, "folds": 4} | options)
    return found.selectors.rows_by_key("selector", named=True, unique=True)


def test_each_kind_of_estimator_finds_a_planted_rule_and_the_baseline_cannot(atlas):
    selectors = [
        TREE,
        DecisionTreeClassifier,
        SVR(),
        make_pipeline(StandardScaler(), LogisticRegression()),
        DummyRegressor(),
    ]
    found = scores(atlas, selector=selectors)
    assert {name: row["gap_closed"] for name, row in found.items()} == {
        "DecisionTreeRegressor_own": 1,
        "DecisionTreeClassifier_own": 1,
        "SVR_own": 1,
        "LogisticRegression_own": 1,
        "DummyRegressor_own": 0,
        "forest_dimension": 0,
    }
    assert found["SVR_own"]["single_best_rank"] == pytest.approx(16 / 12, abs=1e-4)
    assert not hasattr(TREE, "tree_")


@pytest.mark.parametrize("cost, rank", [(0, 1), (100, 1.2), ("125D", 1.5), (500, 2), (5000, 2)])
def test_a_charged_rank_runs_from_the_final_one_to_that_at_the_checkpoint(atlas, cost, rank):
    found = scores(atlas, cost=cost)
    assert found["DecisionTreeRegressor_own"]["mean_rank"] == rank
    assert found["forest_dimension"]["mean_rank"] == pytest.approx(16 / 12, abs=1e-4)


def test_with_two_budgets_the_baseline_learns_the_budget(atlas):
    result = atlas.select("long", others="short", features=FEATURES, selector=TREE, folds=4)
    rows = result.selectors.select("selector", "collection", "mean_rank").rows()
    assert rows == [
        *(("DecisionTreeRegressor_own", name, 1) for name in ("all", "long", "short")),
        ("forest_dimension", "all", pytest.approx(28 / 24, abs=1e-4)),
        ("forest_dimension", "long", pytest.approx(16 / 12, abs=1e-4)),
        ("forest_dimension", "short", 1),
    ]
    assert result.choices.group_by("problem").agg(pl.n_unique("fold"))["fold"].max() == 1


@pytest.mark.parametrize(
    "folds",
    [
        {key: number % 2 for number, key in enumerate(KEYS)},
        pd.DataFrame({"fold": ["x", "y"] * 6}, KEYS),
        [(KEYS[::2], KEYS[1::2]), (KEYS[1::2], KEYS[::2])],
    ],
    ids=["dict", "pandas", "pairs"],
)
def test_folds_are_taken_as_given(atlas, folds):
    choices = atlas.select("long", features=FEATURES, selector="knn", folds=folds).choices
    held_out = choices.filter(selector="knn_own").group_by("fold").agg("problem")["problem"]
    assert sorted(held_out.to_list()) == [KEYS[::2], KEYS[1::2]]


def test_a_splitter_is_followed_even_where_it_hides_the_rule(atlas):
    # The last of three folds has all of B's problems, so B is never learned for them.
    assert scores(atlas, folds=KFold(3))["DecisionTreeRegressor_own"]["gap_closed"] == 0


def test_problems_without_features_or_a_fold_are_named(atlas):
    folds = [(KEYS[3:], KEYS[:2])]
    text = repr(atlas.select("long", features=FEATURES[:11], selector=TREE, folds=folds))
    assert "Left out for lack of features" in text and "mine_f12_d2" in text
    assert "No fold scores" in text


@pytest.mark.parametrize(
    "options, cause",
    [
        ({"features": FEATURES.drop("problem")}, "need a column `problem`"),
        ({"features": pl.concat([FEATURES, FEATURES[:1]])}, "several rows for 'mine_f1_d2'"),
        ({"features": FEATURES.with_columns(note=pl.lit("hard"))}, "'note' .* holds 'hard'"),
        ({"features": FEATURES.with_columns(pl.col("problem") + "x")}, "no row for a ranked"),
        ({"features": "elaa"}, "no features 'elaa'"),
        ({"features": "ela"}, "No ranked problem has the features"),
        ({"features": "probe"}, "can be evaluated here"),
        ({"selector": KMeans()}, "no scikit-learn regressor or classifier"),
        ({"selector": "tree"}, "no selector 'tree'"),
        ({"selector": SVR(C=-1)}, "SVR failed with"),
        ({"folds": 13}, "folds cannot be made"),
        ({"folds": [([0, 1], [2])]}, "two lists of problems' keys"),
        ({"folds": [(KEYS, KEYS[:1])]}, "mine_f1_d2 on both of its sides"),
        ({"folds": dict.fromkeys(KEYS, 1)}, "Each fold needs"),
        ({"charge": True}, "give its cost"),
        ({"cost": "-5"}, "The cost is"),
        ({"algorithms": ["A", "C"]}, "'C' is unknown in a collection"),
        ({"show": "portfolios"}, "are for the selectors"),
    ],
)
def test_what_cannot_be_scored_is_refused_with_its_cause(atlas, options, cause):
    with pytest.raises(InputError, match=cause):
        scores(atlas, **options)


def test_a_table_reads_the_same_however_it_was_saved(tmp_path):
    frame = FEATURES.with_columns(pl.col("kind") + 0.5)
    frame.write_parquet(tmp_path / "a.parquet")
    frame.write_csv(tmp_path / "b.csv", separator=";", decimal_comma=True, include_bom=True)
    frame.to_pandas().to_csv(tmp_path / "c.csv", na_rep="NA")
    indexed = frame.to_pandas().set_index("problem").rename_axis(None)
    indexed.to_csv(tmp_path / "d.csv")
    indexed.to_excel(tmp_path / "e.xlsx")
    (tmp_path / "f.csv").write_text(f"Keys,,Values\n{frame.write_csv()}")
    for given in (*tmp_path.iterdir(), indexed, frame.to_pandas(), frame.to_arrow(), frame.lazy()):
        assert as_numbers(read_problem_table(given, "features"), "features").equals(frame)


def test_features_of_instances_are_pooled_by_their_median_and_the_other_way_round():
    rows = pl.DataFrame({"problem": [f"bbob_f1_i{i}_d2" for i in (1, 2, 3)], "x": [1, 2, 9]})
    assert FeatureTable.from_user(rows, ["bbob_f1_d2"]).values.rows() == [("bbob_f1_d2", 2)]
    assert FeatureTable.from_user(rows, ["bbob_f1_i3_d2"]).values.rows() == [("bbob_f1_i3_d2", 9)]
    pooled = pl.DataFrame({"problem": ["bbob_f1_d2"], "x": [5]})
    assert FeatureTable.from_user(pooled, ["bbob_f1_i3_d2"]).values.rows() == [("bbob_f1_i3_d2", 5)]


def test_the_command_takes_files(atlas, tmp_path):
    FEATURES.write_csv(tmp_path / "mine.csv")
    pl.DataFrame({"problem": KEYS, "fold": [1, 2] * 6}).write_csv(tmp_path / "folds.csv")
    (tmp_path / "model.py").write_text("from sklearn.svm import SVR\nMODEL = SVR(C=2)\n")
    words = f"""select long --features {tmp_path}/mine.csv --folds {tmp_path}/folds.csv --cost 100
        --selector {tmp_path}/model.py:MODEL --format csv --home {atlas.home.root}"""
    printed = CliRunner().invoke(build_app(), words.split(), catch_exceptions=False).stdout
    assert printed.splitlines()[1].startswith("SVR_mine,own_folds,12,1.2,")


def test_a_probe_describes_a_run_as_by_hand():
    X, y = np.array([[0.0], [1.0], [0.6], [0.5], [0.7]]), np.array([101.0, 11, 2, 1, 5])
    assert Probe().features(X, y) == pytest.approx(
        {
            "left_at_25": -1,
            "left_at_50": -2,
            "left_at_75": -12,
            "improvements": 3 / 5,
            "last_improvement": 4 / 5,
            "travel": 0.5,
            "final_spread": -1,
        }
    )
    assert set(Probe().features(X, y * np.nan).values()) == {None}


@pytest.mark.slow
def test_own_functions_get_features_and_a_probe_is_charged_for_what_it_evaluates(home, open_home):
    open_home(home)
    shapes = {
        "bowl": lambda X: np.square(X).sum(axis=1),
        "cone": lambda X: np.abs(X).sum(axis=1),
        "waves": lambda X: np.sin(9 * X).sum(axis=1),
    }
    functions = {name: {"function": f, "bounds": [[-1, 2]] * 2} for name, f in shapes.items()}
    runs = {"problems": [*shapes], "algorithms": ["DE", "PSO"], "runs": 2, "budget": 400}
    atlas = cecatlas.open(home.root, workers=1)
    atlas.run({"name": "own", "functions": functions, "algorithms": runs})
    assert atlas.sql("SELECT DISTINCT problems FROM selector_scores")["problems"].to_list() == [3]

    features = ["ela", "probe", lambda X, y: {"sd": y.std()}]
    found = atlas.select("own", features=features, selector="knn", charge=True)
    names = ["knn_ela", "knn_probe", "knn_lambda", "forest_dimension"]
    assert found.selectors["selector", "problems"].rows() == [(name, 3) for name in names]
    stated = atlas.select("own", features="probe", selector="knn", cost=2 * 25 * 2)
    assert stated.selectors.row(0) == found.selectors.row(1)
