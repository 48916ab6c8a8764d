import hashlib

import pytest

from cecatlas.orchestration.actions.removing import removing
from cecatlas.transforms.errors import InputError

TABLES = ("runs", "checkpoints", "summaries", "data_checks", "source_files", "collections")


def everything(warehouse):
    return {table: warehouse.read(f"FROM {table} ORDER BY ALL").rows() for table in TABLES}


def test_rows_carry_their_file_and_a_repeat_changes_none(tmp_path, put, store, warehouse):
    file = put(tmp_path / "A_1_10.txt", [1.5, 2.5])
    store(file)
    lineage = warehouse.read("SELECT DISTINCT source, source_hash FROM runs").rows()
    assert lineage == [(file.as_posix(), hashlib.sha256(file.read_bytes()).hexdigest())]
    before = everything(warehouse)
    assert "Replaced" not in store(file)
    assert everything(warehouse) == before


def test_a_corrected_file_replaces_its_runs_and_no_others(tmp_path, put, store, errors, warehouse):
    store(put(tmp_path / "A_1_10.txt", [1.5, 2.5]), put(tmp_path / "A_3_10.txt", [3.5]))
    assert "Replaced 2 runs of A on 1 problem, and stored 1 run." in store(
        put(tmp_path / "new/A_1_10.txt", [0.5])
    )
    assert errors() == {"A f1_d10": [0.5], "A f3_d10": [3.5]}
    assert warehouse.read("FROM checkpoints").height == 2 * 14


def test_a_corrected_table_withdraws_the_rows_that_it_lost(tmp_path, put, store, errors):
    store(put(tmp_path / "t.csv", "alg,fid,dim,err\nTypo,1,10,1.5\n"))
    assert "Removed 1 run of Typo" in store(
        put(tmp_path / "t.csv", "alg,fid,dim,err\nA,1,10,1.5\n")
    )
    assert errors() == {"A f1_d10": [1.5]}


def test_jobs_that_arrive_one_by_one_pool_and_a_correction_replaces_only_its_own(
    tmp_path, put, store, errors
):
    def job(name, runs):
        lines = "".join(f"A,1,10,{run},{error}\n" for run, error in runs.items())
        return store(put(tmp_path / f"{name}.csv", f"alg,fid,dim,run,err\n{lines}"))

    job("monday", {1: 1.5, 2: 2.5})
    job("tuesday", {3: 3.5, 4: 4.5})
    assert errors() == {"A f1_d10": [1.5, 2.5, 3.5, 4.5]}
    job("overlap", {4: 4.5, 5: 5.5})
    assert errors() == {"A f1_d10": [1.5, 2.5, 3.5, 4.5, 5.5]}
    assert "Replaced 1 run of A" in job("fixed", {1: 1.5, 2: 0.25})
    assert errors() == {"A f1_d10": [1.5, 0.25, 3.5, 4.5, 5.5]}


def test_one_path_can_serve_for_one_algorithm_after_another(tmp_path, put, store, errors):
    for name, error in (("A", 1.5), ("B", 2.5)):
        store(put(tmp_path / "results.csv", f"fid,dim,err\n1,10,{error}\n"), algorithm=name)
    assert errors() == {"A f1_d10": [1.5], "B f1_d10": [2.5]}


def test_runs_are_not_replaced_by_a_poorer_copy_or_their_summary(tmp_path, put, store, warehouse):
    means = put(tmp_path / "means_D10.csv", "fid,A\n1,2.0\n")
    store(means)
    store(put(tmp_path / "A_1_10.txt", [1.5, 2.5]))
    assert "copies" in store(put(tmp_path / "t.csv", "alg,fid,dim,err\nA,1,10,2.5\nA,1,10,1.5\n"))
    assert "beside its own runs" in store(means)
    assert [len(everything(warehouse)[table]) for table in TABLES[:3]] == [2, 28, 0]


def test_a_file_that_is_stored_only_in_part_says_so(tmp_path, put, store):
    store(put(tmp_path / "A_1_10.txt", [1.5, 2.5]))
    said = store(put(tmp_path / "means_D10.csv", "fid,A\n1,2.0\n3,7.0\n"))
    assert "Stored in c: 1 summary of A on cec2017_f3_d10." in said
    assert "summaries of stored runs, and poorer copies of stored results, are left out" in said


def test_a_lone_correction_keeps_its_algorithms_order_of_numbers(tmp_path, put, store, errors):
    store(put(tmp_path / "A_30_10.txt", [1.5]), put(tmp_path / "A_10_3.txt", [2.5]))
    store(put(tmp_path / "new/A_30_10.txt", [0.5]))
    assert errors() == {"A f10_d30": [0.5], "A f3_d10": [2.5]}


def test_another_letter_case_joins_an_algorithm_but_never_overwrites_it(
    tmp_path, put, store, errors
):
    store(put(tmp_path / "a/SaDE_1_10.txt", [1.5]))
    store(put(tmp_path / "b/SADE_3_10.txt", [2.5]))
    with pytest.raises(InputError, match="--rename SADE=SaDE"):
        store(put(tmp_path / "b/SADE_1_10.txt", [3.5]))
    assert errors() == {"SaDE f1_d10": [1.5], "SaDE f3_d10": [2.5]}


def test_problems_that_cannot_be_evaluated_get_a_row(tmp_path, put, store, warehouse):
    store(put(tmp_path / "t.csv", "alg,problem,dim,err\nA,sphere,5,1.5\nA,7,5,1.5\n"), suite="mine")
    rows = warehouse.read("SELECT problem, suite, function, dimension FROM problems ORDER BY 1")
    assert rows.rows() == [("mine_f7_d5", "mine", 7, 5), ("mine_sphere_d5", "mine", None, 5)]


def test_a_studys_collection_takes_no_files(tmp_path, put, store, warehouse):
    with warehouse.writing() as connection:
        connection.execute("INSERT INTO collections (collection, origin) VALUES ('c', 'study')")
    with pytest.raises(InputError, match="--collection"):
        store(put(tmp_path / "A_1_10.txt", [1.5]))


def test_removing_a_collection_leaves_the_others_as_they_were(tmp_path, put, store, warehouse):
    file = put(tmp_path / "A_1_10.txt", [1.5])
    store(file, collection="kept")
    before = everything(warehouse)
    store(file)
    with pytest.raises(InputError, match="It has A"):
        removing(warehouse, "c", ["a"])
    warehouse.write(removing(warehouse, "c", []))
    assert everything(warehouse) == before


def test_a_revision_whose_name_looks_like_a_runs_number_is_not_pooled(tmp_path, put, store, errors):
    table = "alg,fid,dim,run,err\nA,1,10,1,1.5\nA,1,10,2,2.5\nB,1,10,1,{}\nB,1,10,2,4.5\n"
    store(put(tmp_path / "results_R1.csv", table.format(9.5)))
    assert "take the place of" in store(put(tmp_path / "results_R2.csv", table.format(3.5)))
    assert errors() == {"A f1_d10": [1.5, 2.5], "B f1_d10": [3.5, 4.5]}
