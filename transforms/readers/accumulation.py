"""Which stored runs stay beside those of a later ingest.

Runs are distinct if they come from logs and differ, or if their files number or seed them apart.
Such runs pool, as they do within one ingest. Any other runs correct the stored ones.
"""

import itertools
from collections.abc import Collection

import polars as pl

RESULT = ["algorithm", "problem"]
RUN = [*RESULT, "run"]

_SOURCE = [*RESULT, "source"]
_SIGNATURE = [*RESULT, "source_run", "final", "curve", "occurrence"]
# Runs can be told apart only if they are numbered in the same way. Null means not at all.
_NUMBERING = (
    pl.when("is_log").then(-1).otherwise(pl.col("source_run").str.count_matches(",").cast(int))
)


def candidates(stored: pl.DataFrame, new: pl.DataFrame, read: Collection[str]) -> pl.DataFrame:
    """Return the stored runs that stay: those of other files, which no new run contradicts.

    Args:
        stored: The collection's runs, with `RUN`, `source`, `source_run`, `final` and `is_log`.
        new: The runs that were read, with the same columns.
        read: The paths of the files that were read. Each says anew which runs it holds.
    """
    numbered = new.select(*RESULT, numbering=_NUMBERING).unique()
    others = stored.filter(~pl.col("source").is_in(list(read))).with_columns(numbering=_NUMBERING)
    others = others.join(numbered, on=[*RESULT, "numbering"], how="semi")
    same_number = others.filter(~pl.col("is_log")).join(new, on=[*RESULT, "source_run"])
    corrected = same_number.filter(pl.col("final") != pl.col("final_right"))
    # A file of which the new ones have every run gives way to them.
    with_more = others.join(same_number, on=RUN, how="anti")
    others = others.join(with_more, on=_SOURCE, how="semi")
    others = others.join(corrected, on=_SOURCE, how="anti")
    return others.join(_revised_files(others, new), on="source", how="anti").drop("numbering")


def _revised_files(stored: pl.DataFrame, new: pl.DataFrame) -> pl.DataFrame:
    """Find the tables of which a new one repeats all of an algorithm's runs, numbered otherwise.

    That is a later version of the table, as when `R2` in its name means a revision and not a run.
    """
    keys, finals = ["source", *RESULT], pl.col("final").sort_by("run")
    before, after = (
        rows.filter(~pl.col("is_log")).group_by(keys).agg(finals) for rows in (stored, new)
    )
    pairs = before.join(after, on=RESULT).group_by("source", "source_right", "algorithm")
    # Runs that all solve a problem, or all stop in one place, are equal by chance.
    varies = (pl.col("final").list.n_unique() > 1).any()
    repeats = pairs.agg(is_repeated=(pl.col("final") == pl.col("final_right")).all() & varies)
    return repeats.filter("is_repeated")


def run_numbers(
    staying: pl.DataFrame, stored: pl.DataFrame, new: pl.DataFrame, curves: list[pl.DataFrame]
) -> pl.DataFrame:
    """Give each new run that is pooled its `number`, or null if it stays already.

    A run that was stored before keeps its number, and the others take the lowest that are free.

    Args:
        staying: What `candidates` returned for `stored` and `new`.
        curves: The checkpoints of the stored runs and of the new, for the results that pool.
    """
    stays = pl.struct(RUN).is_in(staying.select(pl.struct(RUN)).to_series().implode())
    before, after = (
        _signed(runs.join(staying, on=RESULT, how="semi"), checkpoints)
        for runs, checkpoints in zip((stored, new), curves, strict=True)
    )
    before = before.select(*_SIGNATURE, number="run", stays=stays)
    matched = after.join(before, on=_SIGNATURE, how="left", nulls_equal=True).sort(RUN)
    taken = {key: set(own["run"]) for key, own in staying.group_by(RESULT)}
    numbers = []
    for key, own in matched.group_by(RESULT, maintain_order=True):
        used = taken[key] | set(own["number"])
        free = (number for number in itertools.count(1) if number not in used)
        numbers += [None if kept else n or next(free) for n, kept in own["number", "stays"].rows()]
    return matched.select(*RUN, number=pl.Series(numbers, dtype=pl.Int64))


def _signed(runs: pl.DataFrame, checkpoints: pl.DataFrame) -> pl.DataFrame:
    """A log's run is known by its curve. An algorithm without a seed may repeat that."""
    point = pl.struct(pl.col("evaluations").cast(pl.Int64), pl.coalesce("error", "value"))
    curves = checkpoints.cast({"run": pl.Int64}).group_by(RUN).agg(curve=point.hash().sum())
    signed = runs.join(curves, on=RUN, how="left").sort(RUN)
    signed = signed.with_columns(curve=pl.when("is_log").then("curve"))
    return signed.with_columns(occurrence=pl.int_range(pl.len()).over(_SIGNATURE[:-1]))
