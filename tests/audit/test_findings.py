"""The audit finds what is planted in the reference runs, and nothing in them as they are."""

from dataclasses import replace
from functools import cache

import polars as pl
import pytest

from cecatlas.analytics.audit.table import audit
from cecatlas.analytics.performance.analysis import Analysis
from cecatlas.analytics.performance.loading import load_shipped_results
from cecatlas.analytics.performance.pooling import pool_instances
from cecatlas.models import reference
from cecatlas.orchestration.defs.rankings.audit import reference_medians

STUDY, FIELD = "baselines-cec2017-1000d", ["jSO", "DE", "CLPSO", "RDE", "IPOP-CMA-ES"]
JSO = pl.col("algorithm") == "jSO"
NO_REFERENCE = reference_medians([])


@cache
def field():
    units = reference.index().filter(pl.col("algorithm").is_in(FIELD), collection=STUDY)
    return load_shipped_results(units.filter(dimension=30), checkpoints=True)


def changed(change, parts=("runs", "checkpoints")):
    return replace(field(), **{part: change(getattr(field(), part)) for part in parts})


def found(results, reference=NO_REFERENCE):
    return audit(Analysis(results), reference)


def only(results, kind, reference=NO_REFERENCE):
    findings = found(results, reference)
    assert findings["kind", "algorithm"].rows() == [(kind, "jSO")]
    return findings.row(0, named=True)


def renumbered(numbers):
    keys = {f"cec2017_f{old}_d30": f"cec2017_f{new}_d30" for old, new in numbers.items()}
    problem = pl.when(JSO).then(pl.col("problem").replace(keys)).otherwise("problem")
    lost = JSO & pl.col("problem").is_in(list(set(keys.values()) - set(keys)))
    return changed(lambda rows: rows.filter(~lost).with_columns(problem=problem))


def with_errors(where, error, parts=("runs", "checkpoints")):
    new = pl.when(JSO & where).then(error).otherwise("error")
    return changed(lambda rows: rows.with_columns(error=new), parts)


@pytest.mark.parametrize(
    "study",
    [
        pytest.param(name, marks=() if name.endswith("2022") else pytest.mark.slow)
        for name in reference.collections()
    ],
)
def test_the_reference_runs_give_no_finding(study):
    units = reference.index().filter(collection=study)
    results = pool_instances(load_shipped_results(units, checkpoints=True))
    medians = reference_medians(results.problems["problem"].to_list())
    as_if_files = found(results, medians)["kind", "algorithm"].rows()
    # At 1,000 D on BBOB, all of auto's final local search lies between the last two checkpoints.
    assert as_if_files == [("last_row", "auto")] * (study == "baselines-bbob-1000d")
    assert not as_if_files or audit(Analysis(results), medians, recorded_here=True).is_empty()


def test_a_numbering_without_f2_is_found_by_the_field_or_by_the_reference_runs():
    shifted = renumbered({function: function - 1 for function in range(3, 31)})
    assert "to F29 resemble the others' on" in only(shifted, "numbering")["evidence"]
    alone = shifted.filtered(JSO)
    assert found(alone).is_empty()
    only(alone, "numbering", reference_medians(field().problems["problem"].to_list()))


def test_two_swapped_functions_are_found_and_put_back():
    finding = only(renumbered({5: 12, 12: 5}), "numbering")
    assert "F5 and F12 resemble the others' on F12 and F5" in finding["evidence"]
    matrix = Analysis(field()).matrix
    assert f"to {matrix.mean_ranks[matrix.algorithms.index('jSO')]:.2f} " in finding["effect"]


@pytest.mark.parametrize("with_checkpoints", [True, False])
def test_a_rounded_copy_is_found_in_both_entrants(with_checkpoints):
    def with_copy(rows):
        own = rows.filter(JSO, pl.col("problem").str.contains("_f[57]_"))
        copy = own.with_columns(pl.col("error").round_sig_figs(7), algorithm=pl.lit("Twin"))
        return pl.concat([rows, copy])

    results = changed(with_copy)
    results = results if with_checkpoints else replace(results, checkpoints=pl.DataFrame())
    assert found(results)["kind", "algorithm", "problems"].rows() == [
        ("shared_runs", "Twin", 2),
        ("shared_runs", "jSO", 2),
    ]


def test_a_run_that_stands_twice_is_found():
    def with_twin(rows):
        twin = rows.filter(JSO, problem="cec2017_f5_d30", run=3).with_columns(
            run=pl.col("run") + 28
        )
        return pl.concat([rows, twin])

    assert "as runs 3 and 31 do" in only(changed(with_twin), "repeated_runs")["evidence"]


def test_a_last_row_far_below_stalled_runs_is_found():
    on_plateaus = pl.col("problem").str.contains("_f2[257]_")
    results = with_errors(on_plateaus & (pl.col("checkpoint") == 14), 1e-3, ["checkpoints"])
    assert only(results, "last_row")["problems"] == 3


@pytest.mark.parametrize(
    ("checkpoint", "error", "kinds"),
    [(1, 1e30, ["placeholder"]), (5, 1e9 + 1, ["rising_error"]), (14, -0.5, ["below_optimum"])],
)
def test_numbers_that_cannot_be_errors_are_found(checkpoint, error, kinds):
    where = (pl.col("problem") == "cec2017_f5_d30") & (pl.col("checkpoint") == checkpoint)
    where &= pl.col("run") <= 3
    assert found(with_errors(where, error, ["checkpoints"]))["kind"].to_list() == kinds


def test_a_count_below_the_budget_of_an_unsolved_run_is_found():
    count = pl.when(JSO & (pl.col("run") == 1)).then(500).otherwise("fe_term")
    results = changed(lambda rows: rows.with_columns(fe_term=count), ["runs"])
    assert "Run 1 gives 500" in only(results, "evaluation_counts")["evidence"]
