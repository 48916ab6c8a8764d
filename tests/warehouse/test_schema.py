import hashlib
import shutil
from pathlib import Path

import duckdb
import pytest
import sqlalchemy as sa
from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext

from cecatlas import migrations
from cecatlas.models.errors import WarehouseError
from cecatlas.models.tables import all_tables
from cecatlas.models.warehouse import Warehouse

PUBLIC_COLUMNS = {
    "problems": "problem suite function dimension optimum_value",
    "instances": "study problem instance transformation level x_offset matrix",
    "samples": "study sample dimension seed points",
    "features": "study problem instance sample feature value",
    "feature_shifts": "study problem instance feature ks_statistic p_value rejected emd",
    "sensitivity": "study problem transformation feature sensitivity",
    "similarity": "study feature_set problem other_problem cosine",
    "embeddings": "study problem instance sample x y",
    "runs": "collection algorithm problem run error value evaluations",
    "ranks": "collection algorithm problem mean_error rank",
    "scores": "collection algorithm scheme score",
    "latent_features": "collection kind name component value",
    "oracle": "collection problem algorithm rank",
    "selector_scores": "collection selector protocol mean_rank gap_closed",
}


def digest(path):
    return hashlib.sha256(path.read_bytes()).hexdigest()


def execute(path, script):
    with duckdb.connect(path) as connection:
        connection.execute(script)


def test_migrations_arrive_at_the_declared_schema(warehouse):
    url = sa.URL.create("duckdb", database=str(warehouse.path))
    with sa.create_engine(url, poolclass=sa.NullPool).connect() as connection:
        context = MigrationContext.configure(connection, opts={"compare_type": True})
        assert compare_metadata(context, all_tables()[0].metadata) == []


def test_reals_are_64_bit(warehouse):
    types = set(warehouse.read("FROM duckdb_columns() WHERE NOT internal")["data_type"])
    assert {"DOUBLE", "DOUBLE[]", "DOUBLE[][]"} <= types
    assert not [name for name in types if name.startswith(("FLOAT", "REAL", "DECIMAL"))]


@pytest.mark.parametrize("table", all_tables(), ids=lambda table: table.__tablename__)
def test_a_table_states_its_grain_key_and_columns(table):
    assert table.__doc__.startswith("One row per ")
    assert table.natural_key()
    assert all(column.comment for column in table.__table__.columns)


def test_public_tables_have_their_promised_columns(warehouse):
    for table, columns in PUBLIC_COLUMNS.items():
        assert set(columns.split()) <= set(warehouse.read(f"FROM {table}").columns)


def test_opening_a_current_warehouse_leaves_its_bytes_alone(warehouse):
    before = digest(warehouse.path)
    Warehouse(warehouse.path)
    assert digest(warehouse.path) == before


def test_a_warehouse_from_a_newer_version_is_refused_untouched(warehouse):
    execute(warehouse.path, "UPDATE alembic_version SET version_num = '9999'")
    before = digest(warehouse.path)
    with pytest.raises(WarehouseError, match=r"9999.*newer"):
        Warehouse(warehouse.path)
    assert digest(warehouse.path) == before


def test_a_file_that_is_no_database_is_refused_untouched(tmp_path):
    path = tmp_path / "warehouse.duckdb"
    path.write_text("notes")
    with pytest.raises(WarehouseError, match="cannot be opened"):
        Warehouse(path)
    assert path.read_text() == "notes"


def test_a_question_mark_in_the_path_is_refused(tmp_path):
    with pytest.raises(WarehouseError, match="without one"):
        Warehouse(tmp_path / "why?" / "warehouse.duckdb")


def test_a_home_may_have_any_other_name(tmp_path):
    warehouse = Warehouse(tmp_path / "50% of Ünal's [runs] #1" / "warehouse.duckdb")
    assert warehouse.read("SELECT count(*) FROM runs").item() == 0


@pytest.fixture
def add_revision(warehouse, tmp_path, monkeypatch):
    """Stand in for a later release: a copy of the migrations with one more revision."""
    head = migrations.head()
    copy = shutil.copytree(Path(migrations.__file__).parent, tmp_path / "migrations")
    monkeypatch.setattr(migrations, "_ROOT", copy)

    def add(*statements):
        body = "".join(f"    op.execute({statement!r})\n" for statement in statements)
        (copy / "versions" / "9000_later.py").write_text(
            f"from alembic import op\nrevision = '9000'\ndown_revision = {head!r}\n"
            f"def upgrade():\n{body}"
        )

    return add


def test_an_upgrade_keeps_rows_and_a_users_own_objects(warehouse, add_revision):
    execute(
        warehouse.path,
        "INSERT INTO studies (study, description, seed, definition) VALUES ('s', '', 1, '{}');"
        "CREATE TABLE mine AS SELECT 7 AS n;"
        "CREATE VIEW both_of_us AS SELECT study, n FROM studies, mine",
    )
    add_revision("ALTER TABLE studies ADD COLUMN later INTEGER")
    upgraded = Warehouse(warehouse.path)
    assert upgraded.read("FROM both_of_us").rows() == [("s", 7)]
    assert upgraded.read("SELECT later FROM studies").rows() == [(None,)]
    assert not list(warehouse.path.parent.glob("*.backup"))


def test_a_failed_upgrade_changes_nothing_and_keeps_a_backup(warehouse, add_revision):
    execute(
        warehouse.path,
        "INSERT INTO studies (study, description, seed, definition) VALUES ('s', '', 1, '{}')",
    )
    add_revision("DELETE FROM studies", "SELECT * FROM no_such_table")
    with pytest.raises(WarehouseError, match=r"could not be upgraded.*backup"):
        Warehouse(warehouse.path)
    for path in (warehouse.path, f"{warehouse.path}.backup"):
        with duckdb.connect(path, read_only=True) as connection:
            assert connection.sql("SELECT study FROM studies").fetchall() == [("s",)]
