"""Every write is checked, and a failed check stops what depends on it."""

import shutil

import polars as pl
import pytest

import cecatlas
from cecatlas.models.errors import CheckError, WarehouseError

ERRORS = pl.DataFrame({"algorithm": ["A", "B"], "function": 1, "dimension": 10, "run": 1})


def ingest(atlas, *errors):
    atlas.ingest(ERRORS.with_columns(error=pl.Series(errors)), suite="cec2022")


@pytest.mark.parametrize(
    ("damage", "fault"),
    [
        ("INSERT INTO runs FROM runs WHERE algorithm = 'A'", "runs repeats the key"),
        (
            "INSERT INTO checkpoints VALUES ('cec2022', 'C', 'cec2022_f1_d10', 1, 1, 1, 1, 1)",
            "checkpoints refers to .*, which runs lacks",
        ),
    ],
)
def test_faulty_ingested_rows_are_never_ranked(home, warehouse, damage, fault):
    atlas = cecatlas.open(home.root, workers=1)
    ingest(atlas, 1.0, 2.0)
    atlas.sql(damage, write=True)
    newcomer = ERRORS.head(1).with_columns(algorithm=pl.lit("D"), error=0.5)
    with pytest.raises(CheckError, match=f"`ingested_runs` failed: {fault}"):
        atlas.ingest(newcomer, suite="cec2022")
    with pytest.raises(CheckError, match=fault):
        atlas.select("cec2022")
    assert atlas.sql("SELECT algorithm FROM ranks ORDER BY rank")[:, 0].to_list() == ["A", "B"]


def test_repeated_doe2vec_rows_fail_their_check(home, run_study):
    study = '[landscapes]\nproblems = ["cec2022_f1_d10"]\nsamples = 1\nlevels = {y_scaling = [1]}'
    run_study(home, study, "doe2vec_features")
    cecatlas.open(home.root).sql("INSERT INTO features FROM features LIMIT 1", write=True)
    with pytest.raises(CheckError, match="`doe2vec_features` failed: features repeats the key"):
        run_study(home, study, "doe2vec_features")


@pytest.mark.slow
def test_new_ranks_take_with_them_what_was_computed_from_the_old(stored, home):
    shutil.copytree(stored.root, home.root)
    atlas = cecatlas.open(home.root, workers=1)
    atlas.sql("UPDATE runs SET error = error + 1", write=True)
    atlas.refresh(["small"], assets=["ranks"])
    for table in ("scores", "oracle", "portfolios", "reduced_suites", "latent_features"):
        assert stored.open().read(f"FROM {table}").height
        assert home.open().read(f"FROM {table}").is_empty()
    assert "small: `scores` is out of date" in atlas.status().text
    atlas.reduce("small", 1)
    assert atlas.sql("FROM scores").height == stored.open().read("FROM scores").height


@pytest.mark.slow
def test_a_stopped_study_holds_up_no_other(stored, home):
    shutil.copytree(stored.root, home.root)
    atlas = cecatlas.open(home.root, workers=1)
    # As if it had been stopped between new instances and their features.
    atlas.sql("DELETE FROM instances WHERE instance = 'x_translation_10'", write=True)
    atlas.sql("UPDATE units SET fingerprint = 'new' WHERE stage = 'instances'", write=True)
    ingest(atlas, 1.0, 2.0)
    with pytest.raises(WarehouseError, match="The pages of small are out of date"):
        atlas.report()
    assert (home.report / "collection-cec2022" / "index.html").exists()
