import subprocess
import sys
from contextlib import contextmanager

import duckdb
import polars as pl
import pytest

from cecatlas.models.change import Change
from cecatlas.models.errors import WarehouseBusyError
from cecatlas.models.integrity import find_faults
from cecatlas.models.units import record_unit, stored_units
from cecatlas.models.warehouse import Warehouse

HOLDER = """
import duckdb, sys
connection = duckdb.connect(sys.argv[1], read_only=sys.argv[2] == "read")
print("open", flush=True)
for line in sys.stdin:
    print(connection.execute(line).fetchall(), flush=True)
"""


def unit(algorithm, *errors, version="v1"):
    rows = pl.DataFrame({"problem": "p", "run": range(1, len(errors) + 1), "error": errors})
    where = {"collection": "c", "algorithm": algorithm}
    change = record_unit("test", ("c", algorithm), version).delete("runs", **where)
    return change.insert("runs", rows.with_columns(**{k: pl.lit(v) for k, v in where.items()}))


def stored(warehouse):
    return warehouse.read("SELECT algorithm, error FROM runs ORDER BY ALL").rows()


@contextmanager
def held(warehouse, mode):
    """Hold the file from another process, and yield that process and a way to query through it."""
    command = [sys.executable, "-c", HOLDER, warehouse.path, mode]
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
    with subprocess.Popen(command, **pipes) as process:
        assert process.stdout.readline() == "open\n"

        def ask(query):
            print(query, file=process.stdin, flush=True)
            return process.stdout.readline().strip()

        yield process, ask


def test_replacing_a_unit_leaves_the_others(warehouse):
    odd = "O'Neil\"; DROP TABLE runs; --"
    warehouse.write(unit("a", 1.0, 2.0), unit(odd, 0.1))
    warehouse.write(unit("a", 3.0, version="v2"))
    assert stored(warehouse) == [(odd, 0.1), ("a", 3.0)]
    assert stored_units(warehouse, "test") == {("c", "a"): "v2", ("c", odd): "v1"}


def test_a_failed_write_keeps_the_old_rows_and_fingerprint(warehouse):
    warehouse.write(unit("a", 1.0))
    row = pl.DataFrame({"collection": "c", "algorithm": "a", "problem": [None], "run": 1})
    no_problem = unit("a", 2.0, version="v2").insert("runs", row)
    with pytest.raises(duckdb.ConstraintException):
        warehouse.write(no_problem)
    assert stored(warehouse) == [("a", 1.0)]
    assert stored_units(warehouse, "test") == {("c", "a"): "v1"}
    assert warehouse.read("SELECT runs_added, runs_replaced FROM changes").rows() == [(1, 0)]


def test_the_check_finds_a_repeated_key_and_a_missing_parent(warehouse):
    row = pl.DataFrame({"collection": "c", "algorithm": "a", "problem": "p", "run": [1, 1]})
    warehouse.write(Change().insert("runs", row))
    assert find_faults(warehouse, "runs", {}, 2) == [
        "runs repeats the key ('c', 'a', 'p', 1)",
        "runs refers to ('c',), which collections lacks",
        "runs refers to ('p',), which problems lacks",
    ]


def test_a_reader_keeps_its_snapshot_and_does_not_stop_a_write(warehouse):
    warehouse.write(unit("a", 1.0))
    with held(warehouse, "read") as (_, ask):
        Warehouse(warehouse.path, wait=0.2).write(unit("b", 2.0))
        assert ask("SELECT count(*) FROM runs") == "[(1,)]"
        assert stored(warehouse) == [("a", 1.0), ("b", 2.0)]


def test_another_writer_is_named_and_the_rows_wait_for_the_next_write(warehouse):
    impatient = Warehouse(warehouse.path, wait=0.2)
    with held(warehouse, "write") as (process, ask):
        ask("CREATE TABLE mine AS SELECT 7")
        with pytest.raises(WarehouseBusyError, match=rf"PID {process.pid}\).*is kept"):
            impatient.write(unit("a", 1.0))
    impatient.write(unit("b", 2.0))
    assert stored(warehouse) == [("a", 1.0), ("b", 2.0)]
    assert warehouse.read("FROM mine").item() == 7
    assert warehouse.pending() == []


def test_the_file_is_never_swapped_while_a_killed_writers_log_exists(warehouse):
    with held(warehouse, "write") as (process, ask):
        ask("INSERT INTO runs (collection, algorithm, problem, run) VALUES ('c', 'k', 'p', 1)")
        process.kill()
    with held(warehouse, "read"), pytest.raises(WarehouseBusyError):
        Warehouse(warehouse.path, wait=0.2).write(unit("a", 1.0))
    warehouse.store_pending()
    assert stored(warehouse) == [("a", 1.0), ("k", None)]
