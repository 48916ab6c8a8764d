"""A warehouse stored by a release opens, whole."""

import gzip
import shutil
import sys

import duckdb
import polars as pl
import pytest
from polars.testing import assert_frame_equal

from cecatlas import Atlas, migrations
from cecatlas.models.tables import all_tables
from cecatlas.models.warehouse import Warehouse
from cecatlas.orchestration.defs.runs.plan import RunPlan
from cecatlas.orchestration.study import Study, load_study

COLUMNS = """
    SELECT table_name, list(column_name ORDER BY ordinal_position)
    FROM information_schema.columns JOIN information_schema.tables
        USING (table_catalog, table_schema, table_name)
    WHERE table_type = ? GROUP BY ALL
"""
MACROS = "SELECT function_name, parameters FROM duckdb_functions() WHERE NOT internal"
# These rows record the file's own format, which opening it is meant to change.
FORMAT_ROWS = {"alembic_version": "true", "units": "stage = 'sql'"}
USERS_VIEWS = {"6525681": {"my_leaders"}, "322477b": {"my_leaders", "my_errors"}}
# Every other table has rows, so that comparing them proves something.
EMPTY_TABLES = {"322477b": {"audit_findings", "feature_sets", "instance_differences"}}
# These columns called a suite's recentred problem `original`. A user's function keeps that name.
RECENTRED = {
    "instances": ["instance", "transformation"],
    "sample_values": ["instance"],
    "features": ["instance"],
    "instance_runs": ["instance"],
    "embeddings": ["instance"],
    "map_clusters": ["transformation"],
}
IN_A_SUITE = "problem IN (SELECT problem FROM problems WHERE suite <> 'custom')"


@pytest.fixture(scope="module")
def unopened(release, tmp_path_factory):
    """The file as it was stored."""
    path = tmp_path_factory.mktemp("released") / "warehouse.duckdb"
    path.write_bytes(gzip.decompress((release / "warehouse.duckdb.gz").read_bytes()))
    return path


@pytest.fixture(scope="module")
def before(unopened):
    with duckdb.connect(unopened, read_only=True) as connection:
        yield connection


@pytest.fixture(scope="module")
def after(unopened, tmp_path_factory):
    """A connection to a copy that this version has opened."""
    copy = shutil.copy(unopened, tmp_path_factory.mktemp("opened"))
    with Warehouse(copy).reading() as connection:
        yield connection


def columns(connection, kind):
    return dict(connection.execute(COLUMNS, [kind]).fetchall())


def rows(connection, name, names, recentred=()):
    renamed = f"if({{0}} = 'original' AND {IN_A_SUITE}, 'recentred', {{0}}) AS {{0}}"
    listed = ", ".join(renamed.format(each) if each in recentred else f'"{each}"' for each in names)
    kept = f"NOT ({FORMAT_ROWS.get(name, 'false')})"
    return connection.execute(f"SELECT {listed} FROM {name} WHERE {kept} ORDER BY ALL").pl()


def test_it_reaches_the_current_schema(after):
    assert after.execute("FROM alembic_version").fetchall() == [(migrations.head(),)]
    present = columns(after, "BASE TABLE")
    for table in all_tables():
        assert set(present[table.__tablename__]) == set(table.__table__.columns.keys())


def test_every_table_keeps_every_row_exactly(release, before, after, subtests):
    released = columns(before, "BASE TABLE")
    assert {"runs", "features", "my_notes"} <= set(released)
    for name, names in released.items():
        with subtests.test(name):
            expected = rows(before, name, names, RECENTRED.get(name, ()))
            assert expected.height or name in {
                "alembic_version",
                *EMPTY_TABLES.get(release.name, ()),
            }
            assert_frame_equal(rows(after, name, names), expected, check_exact=True)


def test_every_view_gives_the_same_rows(release, before, after, subtests):
    released = columns(before, "VIEW")
    assert {"entrants", *USERS_VIEWS[release.name]} <= set(released)
    for name, names in released.items():
        with subtests.test(name):
            # A sum's last digits depend on the order in which the rows are read.
            old, new = (
                rows(side, name, names).with_columns(pl.col(pl.Float64).round_sig_figs(10))
                for side in (before, after)
            )
            assert old.height or name not in USERS_VIEWS[release.name]
            assert_frame_equal(new, old, check_row_order=False, rel_tol=1e-9, abs_tol=0)


def test_every_macro_gives_the_same_value(before, after):
    released = before.execute(MACROS).fetchall()
    assert released
    samples = ["[3.5, 1, NULL, 2, 2]", "[2, 4, 8.25]"]
    for name, parameters in released:
        arguments = ", ".join(map("{} := {}".format, parameters, samples))
        for call in (arguments, ", ".join(samples[: len(parameters)])):
            query = f"SELECT {name}({call})"
            assert after.execute(query).fetchall() == before.execute(query).fetchall()


def test_every_stored_study_definition_loads(after):
    stored = after.execute("SELECT study, definition FROM studies").fetchall()
    assert stored
    for name, definition in stored:
        assert Study.model_validate_json(definition).name == name


@pytest.mark.end_to_end
def test_the_last_releases_runs_are_not_stale(last_release, tmp_path, home, monkeypatch):
    monkeypatch.setattr(sys, "path", [*sys.path])  # Loading makes the study's folder importable.
    path = tmp_path / "warehouse.duckdb"
    path.write_bytes(gzip.decompress((last_release / "warehouse.duckdb.gz").read_bytes()))
    stored = Warehouse(path).read("SELECT fingerprint FROM units WHERE stage = 'runs'")
    plans = RunPlan.of(load_study(last_release / "kept.toml", home))
    # Five optimisers on 12 + 6 + 1 + 4 + 1 problems.
    assert len(plans) == 5 * 24
    assert {plan.fingerprint for plan in plans.values()} <= set(stored["fingerprint"])


@pytest.mark.slow
def test_ranks_of_earlier_rules_are_announced_until_they_are_refreshed(
    unopened, tmp_path, cli, capsys
):
    shutil.copy(unopened, tmp_path)
    atlas = Atlas(tmp_path)
    atlas.sql("FROM ranks")
    assert "`cecatlas refresh` computes them again" in " ".join(capsys.readouterr().err.split())
    assert "up to date" in cli("refresh", "--home", tmp_path)
    atlas.sql("FROM ranks")
    assert "earlier release" not in capsys.readouterr().err
    assert "`ranks` is out of date" not in atlas.status().text


def test_its_history_opens_with_what_it_held_and_its_runs_name_their_optimisers(before, after):
    opening = "SELECT collection, runs_added FROM changes WHERE runs_added > 0 ORDER BY 1"
    held = "SELECT collection, count(*) FROM runs GROUP BY 1 ORDER BY 1"
    assert after.execute(opening).fetchall() == before.execute(held).fetchall()
    places = "SELECT collection, algorithm, place FROM {} ORDER BY ALL"
    ranked = before.execute(places.format("scores WHERE scheme = 'mean_rank'")).fetchall()
    assert after.execute(places.format("ranking_history")).fetchall() == ranked
    unnamed = """
        SELECT DISTINCT collection, algorithm FROM runs JOIN collections USING (collection)
        LEFT JOIN studies ON study = collection
        WHERE origin = 'study' AND method IS NULL
            AND (definition ->> '$.algorithms.keep_stored') IS DISTINCT FROM 'true'
    """
    assert not after.execute(unnamed).fetchall()
