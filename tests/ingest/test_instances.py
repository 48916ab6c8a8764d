"""Logs of BBOB in a collection, beside runs that do not name their instances."""

from cecatlas.analytics.performance.loading import load_results


def log(put, folder, errors, algorithm="A", comment=""):
    """A COCO log on F3 with one run for each {instance: error}."""
    listed = "".join(f", {instance}:9|0" for instance in errors)
    header = f"funcId = 3, DIM = 2, algId = '{algorithm}'"
    put(folder / "f3.info", f"{header}\n%{comment}\nf3.dat{listed}\n")
    put(folder / "f3.dat", "".join(f"% f\n9 0 {error}\n" for error in errors.values()))
    return folder


def test_a_later_log_adds_its_instances_and_runs(put, store, errors, warehouse, tmp_path):
    store(log(put, tmp_path / "a", {1: 1.5, 2: 2.5}), suite="bbob")
    store(log(put, tmp_path / "b", {2: 7.5, 91: 3.5}), suite="bbob")
    assert errors() == {
        "A bbob_f3_i1_d2": [1.5],
        "A bbob_f3_i2_d2": [2.5, 7.5],
        "A bbob_f3_i91_d2": [3.5],
    }
    pooled = load_results(warehouse, "c", all_checkpoints=True)
    assert pooled.runs.sort("run")["problem", "run", "error"].rows() == [
        ("bbob_f3_d2", run, error) for run, error in enumerate([1.5, 2.5, 7.5, 3.5], 1)
    ]
    assert pooled.origins["logged"].to_list() == [True] * 4


def test_a_later_log_that_describes_its_algorithm_otherwise_is_flagged(put, store, tmp_path):
    def stored(folder, errors, comment):
        return store(log(put, tmp_path / folder, errors, comment=comment), suite="bbob")

    stored("a", {1: 1.5}, "population 5")
    assert "mixed_logs" not in stored("a", {1: 2.5}, "population 10")
    assert "mixed_logs" not in stored("b", {1: 3.5}, "population 10")
    assert "Check mixed_logs: A on 1 problem" in stored("c", {2: 4.5, 3: 5.5}, "population 100")


def test_runs_with_and_without_instances_never_count_twice(put, store, errors, tmp_path):
    table = put(tmp_path / "t.csv", "alg,fid,dim,run,err\nA,3,2,1,1.5\nA,3,2,2,2.5\nB,3,2,1,4\n")
    folder = log(put, tmp_path / "a", {1: 1.5, 2: 2.5})
    with_instances = {"A bbob_f3_i1_d2": [1.5], "A bbob_f3_i2_d2": [2.5], "B bbob_f3_d2": [4]}
    store(table, suite="bbob")
    assert "Replaced 2 runs of A on 1 problem" in store(folder, suite="bbob")
    assert errors() == with_instances
    store(table, suite="bbob")
    assert errors() == {"A bbob_f3_d2": [1.5, 2.5], "B bbob_f3_d2": [4]}
    store(table, folder, suite="bbob")
    assert errors() == with_instances


def test_a_log_that_is_read_again_replaces_only_its_own_runs(put, store, errors, tmp_path):
    first, second = (
        log(put, tmp_path / "a", {1: 1.5, 2: 2.5}),
        log(put, tmp_path / "b", {1: 7.5, 2: 8.5}),
    )
    store(first, suite="bbob")
    assert "pooled with 2 other runs" in store(second, suite="bbob")
    pooled = {"A bbob_f3_i1_d2": [1.5, 7.5], "A bbob_f3_i2_d2": [2.5, 8.5]}
    copy = log(put, tmp_path / "copy", {1: 7.5, 2: 8.5})
    for again in ([first], [second], [copy], [second, first]):
        assert "Replaced" not in store(*again, suite="bbob")
        assert errors() == pooled
    assert "Replaced 2 runs of A" in store(log(put, first, {1: 0.5}), suite="bbob")
    assert errors() == {"A bbob_f3_i1_d2": [0.5, 7.5], "A bbob_f3_i2_d2": [8.5]}
