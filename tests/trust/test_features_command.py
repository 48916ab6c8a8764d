import io
import json

import numpy as np
import polars as pl
import pytest
from polars.testing import assert_frame_equal
from scipy import stats
from typer.testing import CliRunner

from cecatlas import Atlas
from cecatlas.analytics.trust.description import describe_sample
from cecatlas.analytics.trust.known import known_sensitivities, stable_subset
from cecatlas.analytics.trust.nearest import feature_distances
from cecatlas.orchestration.cli.commands.features import app
from cecatlas.transforms import ela
from cecatlas.transforms.errors import InputError
from cecatlas.transforms.sample import Sample, comparable_features
from cecatlas.transforms.suites import problem

RANDOM = np.random.default_rng(5).uniform(-100, 100, (240, 2))
GRID = np.stack(np.meshgrid(*[np.linspace(-100, 100, 16)] * 2), axis=-1).reshape(-1, 2)
LEVY = problem("cec2022", 5, 2)


@pytest.fixture
def features(tmp_path, studied):
    """Write points and values to a file, and run the command on it in this process."""

    def run(X, y, *arguments, home=studied.root):
        path = tmp_path / "sample.csv"
        pl.DataFrame(X).with_columns(y=y).write_csv(path)
        given = [*arguments, path, "--home", home]
        result = CliRunner().invoke(app, list(map(str, given)), catch_exceptions=False)
        assert result.exit_code == 0, result.output
        return result

    return run


def as_frame(result):
    return pl.read_csv(io.StringIO(result.stdout))


@pytest.mark.parametrize("X", [RANDOM, GRID], ids=["random", "grid"])
@pytest.mark.parametrize("show", ["features", "nearest"])
def test_the_units_of_a_column_change_nothing(features, X, show):
    options = ("--format", "csv", "--show", show)
    celsius = features(X, LEVY(X), *options, "--bounds", -100, 100)
    fahrenheit = features(
        X * [1, 1.8] + [0, 32], LEVY(X), *options, "--bounds", "-100:100", "--bounds=-148", 212
    )
    assert_frame_equal(as_frame(celsius), as_frame(fahrenheit), check_exact=True)


def test_the_order_of_the_rows_does_not_change_the_nearest_problems(features):
    ordered = RANDOM[np.argsort(LEVY(RANDOM))]
    first, second = (features(X, LEVY(X), "--show", "nearest").stdout for X in (RANDOM, ordered))
    assert first == second


@pytest.mark.parametrize("function", [1, 4, 5, 9])
def test_a_sample_of_a_stored_problem_finds_it(features, function):
    y = 3 * problem("cec2022", function, 2)(RANDOM) - 1e4
    found = as_frame(features(RANDOM, y, "--show", "nearest", "--format", "csv"))
    assert found["problem"][0] == f"cec2022_f{function}_d2"


def test_a_sample_of_a_users_stored_function_finds_it(features):
    X = (RANDOM + 100) / [200, 1] + [0, 100]
    y = abs(X[:, 0] - X[:, 1] / 400) ** 0.5
    found = features(X, y, "--show", "nearest", "--format", "csv", "--bounds", 0, 1, 100, 300)
    assert as_frame(found)["problem"][0] == "ridge_d2"


def test_another_dimension_is_compared_with_a_warning(features):
    X = np.random.default_rng(1).random((90, 3))
    printed = features(X, X.sum(axis=1) ** 2, "--subsamples", 0).stdout
    assert "of dimension 2" in printed
    assert "30 points per dimension" in printed
    assert "No problem has dimension 3" in printed


def test_without_a_warehouse_there_are_features_and_a_note(features, home):
    y = LEVY(RANDOM)
    result = features(RANDOM, y, "--normalize", "none", "--format", "json", home=home.root)
    rows = {row["feature"]: row for row in json.loads(result.stdout)}
    assert {name: row["value"] for name, row in rows.items()} == ela.ela_features(RANDOM, y)
    assert rows["ela_distr.skewness"]["spread"] > 0
    assert rows["ela_meta.lin_simple.coef.max"]["y_scaling"] > 0.9
    assert "no stored problems" in result.stderr
    assert "study `trust`" in result.stderr
    assert not home.root.exists()


def test_named_problems_need_no_warehouse(features, home):
    options = ("--among", "cec2022_f[15]_d2", "--show", "nearest", "--format", "csv")
    found = as_frame(features(RANDOM, LEVY(RANDOM), *options, home=home.root))
    assert found["problem"].to_list() == ["cec2022_f5_d2", "cec2022_f1_d2"]


def test_a_long_file_is_cut_with_a_note(features):
    result = features(RANDOM, LEVY(RANDOM), "--points", 100, "--show", "features")
    assert "100 of the 240 rows" in result.stderr
    assert result.stdout.startswith("Features of 100 points")


def test_further_sets_need_pflacco(features):
    with pytest.raises(InputError, match="needs --engine pflacco"):
        features(RANDOM, LEVY(RANDOM), "--engine", "cecatlas", "--pflacco-sets", "limo")


@pytest.mark.slow
def test_pflacco_adds_its_other_sets(features):
    options = ("--format", "csv", "--show", "features", "--subsamples", 0)
    own = as_frame(features(RANDOM, LEVY(RANDOM), *options))
    more = as_frame(features(RANDOM, LEVY(RANDOM), *options, "--pflacco-sets", "limo,cm_grad"))
    assert more["value"].count() == 55 + 12 + 2
    np.testing.assert_allclose(more["value"][:55], own["value"], rtol=1e-6)


def test_the_real_command_refuses_a_missing_cell_plainly(cli, tmp_path):
    pl.DataFrame({"a": [None, *RANDOM[1:, 0]], "y": RANDOM[:, 1]}).write_csv(tmp_path / "s.csv")
    message = cli.refusal("features", tmp_path / "s.csv", "--bounds", "-100", "100")
    assert "s.csv, line 2: column a has a missing cell" in message


def test_the_spread_estimates_that_between_fresh_samples():
    rng = np.random.default_rng(2)
    X = rng.random((400, 2))
    described = describe_sample(Sample(X, X.sum(axis=1), [(0, 1)] * 2), halves=60)
    fresh = stats.skew(rng.random((2000, 400, 2)).sum(axis=2), axis=1).std()
    spread = described.filter(feature="ela_distr.skewness")["spread"].item()
    assert spread == pytest.approx(fresh, rel=0.25)


def test_a_distance_is_the_mean_capped_gap_in_standard_deviations():
    candidates, sample = np.full((2, 2, 55), np.nan), np.full((1, 55), np.nan)
    candidates[:, :, :2] = np.reshape([0, 0, 2, 2], (2, 2, 1))  # Their deviation is 1.
    candidates[:, :, 2] = 0.1  # A feature that is the same for all says nothing.
    sample[0, :3] = 0.5, 100, 7
    distance, own_distance = feature_distances(sample, candidates)
    assert distance.tolist() == [(0.5 + 3) / 2, (1.5 + 3) / 2]
    assert own_distance.tolist() == [0, 0]


def test_comparable_features_do_not_depend_on_the_other_subjects():
    others = [problem("cec2022", 1, 2), Sample(RANDOM, LEVY(RANDOM), LEVY.bounds)]
    np.testing.assert_array_equal(
        comparable_features([*others, LEVY], 50, 2)[-1], comparable_features([LEVY], 50, 2)[0]
    )


@pytest.mark.parametrize("normalization", ["none", "minmax", "rank"])
def test_the_shipped_advice_covers_the_features_that_depend_on_y(normalization):
    advised = set(known_sensitivities(normalization)["feature"])
    assert advised == set(ela.FEATURE_NAMES) - set(ela.X_ONLY_FEATURES)
    assert set() < set(stable_subset(normalization)) < advised


def test_python_describes_a_file_a_frame_and_arrays_alike(studied, tmp_path):
    y, atlas = LEVY(RANDOM), Atlas(studied.root)
    frame = pl.DataFrame(RANDOM).with_columns(cost=-y, remark=pl.lit("text"))
    frame.write_parquet(tmp_path / "sample.parquet")
    reading = {"y": "cost", "ignore": "remark", "maximize": True, "subsamples": 2}
    first, *others = (
        atlas.describe(RANDOM, y, (-100, 100), subsamples=2),
        atlas.describe(np.c_[RANDOM, y], bounds=np.array([[-100, 100]] * 2), subsamples=2),
        atlas.describe(frame, bounds=[(-100, 100)] * 2, **reading),
        atlas.describe(frame.to_pandas(), bounds=(-100, 100), **reading),
        atlas.describe(tmp_path / "sample.parquet", bounds="-100:100", **reading),
    )
    assert first.nearest["problem"][0] == "cec2022_f5_d2"
    # pflacco's skewness is of type 3.
    skewness = first.features.filter(feature="ela_distr.skewness")["value"].item()
    assert skewness == pytest.approx(stats.skew(y) * (239 / 240) ** 1.5)
    for other in others:
        assert_frame_equal(other.features, first.features)
        assert_frame_equal(other.nearest, first.nearest)


def test_python_names_the_problems_to_compare_with_and_needs_no_home(home):
    result = Atlas(home.root).describe(RANDOM, LEVY(RANDOM), among="cec2022_f5_d2", show="nearest")
    assert (list(result), set(result.nearest["problem"])) == (["nearest"], {"cec2022_f5_d2"})
    assert "the range of each variable" in result.text
    assert not home.root.exists()


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"y": np.arange(7)}, "240 points, and y has 7 values"),
        ({"y": RANDOM}, "one number in y for each point"),
        ({"y": np.full(240, np.nan)}, "holds no numbers"),
        ({"sample": RANDOM[:, 0]}, "rows of numbers"),
        ({"sample": "sample.csv", "y": RANDOM[:, 0]}, "title or number of a column"),
        ({"bounds": (0, 1)}, "outside its bounds"),
        ({"normalize": "log"}, "normalize cannot be log"),
        ({"amongst": "cec2022_*"}, "no setting 'amongst'"),
    ],
)
def test_bad_arguments_from_python_are_refused_plainly(home, arguments, message):
    with pytest.raises(InputError, match=message):
        Atlas(home.root).describe(**{"sample": RANDOM} | arguments)


def test_python_exports_a_studys_features(studied, tmp_path):
    Atlas(studied.root).export_features("small", str(tmp_path / "features.parquet"))
    rows = pl.read_parquet(tmp_path / "features.parquet").filter(instance="original")
    # Five problems on 12 designs; three keys and 55 features.
    assert rows.shape == (5 * 12, 3 + 55)
