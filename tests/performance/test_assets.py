import dagster as dg
import numpy as np
import pytest

from cecatlas import sql
from cecatlas.models.change import Change
from cecatlas.models.tables import all_tables
from launching import materialize

F1, F3 = "cec2017_f1_d10", "cec2017_f3_d10"
SMALL = {
    "one algorithm": {"A": {F1: [1, 2], F3: [3, 4]}},
    "one problem and run": {"A": {"cec2022_f1_d10": [1]}, "B": {"cec2022_f1_d10": [2]}},
    "infinite": {"A": {F1: [np.inf, 1], F3: [np.inf] * 2}, "B": {F1: [1, 2], F3: [np.inf] * 2}},
    "all equal": {name: {F1: [0, 0], F3: [0, 0]} for name in "ABC"},
    "nothing in common": {"A": {F1: [1, 2]}, "B": {F3: [1, 2]}},
    "no numbers": {"A": {F1: [np.nan]}, "B": {F1: [1]}},
    "empty": {},
}
MODULES = ("performance", "significance", "behaviour")
TABLES = [t.__tablename__ for t in all_tables() if t.__module__.rpartition(".")[2] in MODULES]


def refresh(home):
    return materialize(dg.AssetSelection.groups("performance"), home)


def test_small_and_odd_collections_give_rows_or_a_reason(home, warehouse, store, field):
    for name, errors in SMALL.items():
        results = field(errors)
        results.checkpoints = results.checkpoints.vstack(
            results.runs.with_columns(checkpoint="run", evaluations="run")[
                results.checkpoints.columns
            ]
        )
        store(warehouse, name, results)
    store(
        warehouse,
        "summaries",
        field({}, [{"algorithm": a, "problem": F1, "mean": 1.0} for a in "AB"]),
    )
    told = refresh(home)
    assert any(line.startswith("no numbers: Left out (ranks): A: It has 0 of 1") for line in told)
    query = (
        "SELECT collection, list(score ORDER BY algorithm) FROM scores WHERE scheme = 'mean_rank'"
    )
    assert dict(warehouse.read(f"{query} GROUP BY ALL").rows()) == {
        "one algorithm": [1],
        "one problem and run": [1, 2],
        "infinite": [1.75, 1.25],
        "all equal": [2, 2, 2],
        "no numbers": [1],
        "summaries": [1.5, 1.5],
    }
    query = "SELECT collection FROM analysis_notes WHERE topic = 'ranks' AND kind = 'withheld'"
    assert set(warehouse.read(query)["collection"]) == {"nothing in common", "empty"}
    for table in TABLES:
        reals = [c for c in warehouse.read(f"FROM {table}") if c.dtype.is_float()]
        assert not any(column.is_nan().any() for column in reals), table


@pytest.mark.slow
def test_only_changed_collections_are_refreshed(home, warehouse, store, field, random_errors):
    results = field(random_errors)
    for name in ("changed", "gone", "kept"):
        store(warehouse, name, results)
    with warehouse.writing() as connection:
        connection.execute("UPDATE problems SET problem_class = 'hybrid'")
    refresh(home)
    for name in ("ranking", "oracle_picks", "ranks_by_class", "alike_problems"):
        assert warehouse.read(sql.examples()[name]).height
    totals = warehouse.read("SELECT DISTINCT wins + ties + losses FROM win_tie_loss")
    assert totals.item() == 16
    means = warehouse.read("SELECT avg(mean_rank) FROM dimension_ranks WHERE dimension = 30")
    assert means.item() == pytest.approx(3)

    # A mark that a refresh would wipe out.
    with warehouse.writing() as connection:
        connection.execute("UPDATE oracle SET tied = -1")
    store(warehouse, "changed", results, settings='{"threshold": 100}')
    warehouse.write(*(Change().delete(t, collection="gone") for t in ("collections", "runs")))
    refresh(home)
    tied = warehouse.read("SELECT DISTINCT collection, tied FROM oracle ORDER BY ALL")
    assert tied.rows() == [("changed", 5), ("kept", -1)]
    for table in TABLES:
        assert warehouse.read(f"FROM {table} WHERE collection = 'gone'").is_empty()
    written = home.database.stat().st_mtime_ns
    refresh(home)
    assert home.database.stat().st_mtime_ns == written
