"""Recording each write of runs and summaries, and keeping what it replaces.

The rows are compared before and after the write, so no writer can forget to report a loss, and a
write that gives the same numbers again leaves no trace.
"""

from collections.abc import Iterator
from contextlib import contextmanager
from datetime import UTC, datetime
from pathlib import Path

import polars as pl
from duckdb import DuckDBPyConnection as Connection

from .change import Cause, Change, quote
from .memory import add_frame
from .replaced import ReplacedRows

#: A *result* is an algorithm's runs on a problem, or their summary. These columns identify it.
RESULT = ("collection", "algorithm", "problem")
#: The tables whose rows belong to a result.
RESULT_TABLES = ("runs", "checkpoints", "run_diagnostics", "summaries", "data_checks")
#: What is kept of a result, with the columns by which each table's rows are found.
KEPT_TABLES = dict.fromkeys(RESULT_TABLES, RESULT) | {
    "centre_bias_runs": RESULT[:2],
    "source_files": RESULT[:1],
    "collections": RESULT[:1],
}
COUNTS = ("runs_added", "runs_replaced", "summaries_added", "summaries_replaced")

_KEY = ", ".join(RESULT)
_NEW_SETTINGS = "settings or rules of the ranking"

# `numbers` is what was measured. `whole` also has where it came from, such as the file.
_HASHES = f"""
SELECT {_KEY}, run, hash(own) AS whole,
    hash(run, error, value, evaluations, budget, fe_term, seed) AS numbers
FROM (FROM runs SEMI JOIN history_results USING ({_KEY})) AS own
UNION ALL SELECT {_KEY}, NULL, hash(own), hash(best, worst, median, mean, std)
FROM (FROM summaries SEMI JOIN history_results USING ({_KEY})) AS own
"""
_CURVES = f"""
SELECT {_KEY}, run, bit_xor(hash(checkpoint, evaluations, error, value)) AS curve
FROM checkpoints SEMI JOIN history_results USING ({_KEY}) GROUP BY ALL
"""
_SIZES = f"""
SELECT {_KEY}, count(run) AS runs, count(*) - count(run) AS summaries
FROM (SELECT {_KEY}, run FROM runs UNION ALL SELECT {_KEY}, NULL FROM summaries)
SEMI JOIN history_results USING ({_KEY}) GROUP BY ALL
"""
_EVERY_RESULT = f"SELECT {_KEY} FROM runs UNION SELECT {_KEY} FROM summaries"
_RANKING = """
SELECT algorithm, score AS mean_rank, place, problems FROM scores
WHERE collection = $collection AND scheme = 'mean_rank'
"""
_RECORDED_RANKING = """
SELECT algorithm, round(mean_rank, 9), place, problems FROM ({}) ORDER BY algorithm
"""


def apply_recorded(connection: Connection, database: Path, change: Change) -> None:
    """Apply a change and record it, inside the caller's transaction."""
    touched = _touched(connection, change)
    if touched is None:
        change.apply(connection)
    else:
        with recording(connection, database, change.cause or Cause("python"), touched):
            change.apply(connection)
    for collection, number in change.rankings.items():
        record_ranking(connection, collection, number)


@contextmanager
def recording(
    connection: Connection,
    database: Path,
    cause: Cause,
    touched: pl.DataFrame | None,
) -> Iterator[None]:
    """Record what the block does to the results with some values of `RESULT`, or else to any."""
    # A transaction that starts before the block goes on seeing the rows as they were.
    with connection.cursor() as past:
        past.begin()
        every = past.sql(_EVERY_RESULT).pl() if touched is None else touched
        held = _about(past, _SIZES, every).select(RESULT)
        yield
        every = connection.sql(_EVERY_RESULT).pl() if touched is None else touched
        counts = _new(connection, every.join(held, on=RESULT, how="anti"))
        if held.height:
            connection.execute("RESET threads")  # A write takes one, but comparing gains from more.
            counts = pl.concat([counts, _revised(past, connection, held)], how="vertical_relaxed")
        for (collection,), own in counts.sort(RESULT).group_by("collection", maintain_order=True):
            _record(past, connection, database, cause, str(collection), own)


def latest_change(connection: Connection, collection: str) -> int | None:
    """Return the number of a collection's last change."""
    return _value(connection, "SELECT max(change) FROM changes WHERE collection = ?", collection)


def record_ranking(connection: Connection, collection: str, change: int) -> None:
    """Keep the stored scores as the ranking after a change.

    If that change has another ranking already, the same runs were ranked in a new way. That is a
    change of its own, so that the next results are not credited with it.
    """
    kept, now = (
        connection.execute(_RECORDED_RANKING.format(query), values).fetchall()
        for query, values in (
            ("FROM ranking_history WHERE change = ?", [change]),
            (_RANKING, {"collection": collection}),
        )
    )
    if kept and (kept == now or change != latest_change(connection, collection)):
        return
    if kept:
        change = _add_entry(connection, Cause(_NEW_SETTINGS), collection)
    connection.execute(
        f"INSERT INTO ranking_history SELECT $change, $collection, * FROM ({_RANKING})",
        {"change": change, "collection": collection},
    )


def _touched(connection: Connection, change: Change) -> pl.DataFrame | None:
    """Find the results whose runs or summaries the change deletes or inserts."""
    counted = ("runs", "summaries")
    parts = [rows.select(RESULT) for table, rows in change.insertions if table in counted]
    for table, keys in change.stacked_deletions():
        if table in counted and set(RESULT) <= set(keys.columns):
            parts.append(keys.select(RESULT))
        elif table in counted:
            connection.register("given", keys.to_arrow())
            names = ", ".join(map(quote, keys.columns))
            query = f"SELECT DISTINCT {_KEY} FROM {table} SEMI JOIN given USING ({names})"
            parts.append(connection.sql(query).pl())
    return pl.concat(part.cast(pl.String) for part in parts).unique() if parts else None


def _about(connection: Connection, query: str, results: pl.DataFrame) -> pl.DataFrame:
    """Run a query that knows some results as `history_results`."""
    add_frame(connection, "history_results", results.select(RESULT))
    rows = connection.sql(query).pl()
    connection.execute("DROP TABLE temp.history_results")
    return rows


def _new(connection: Connection, results: pl.DataFrame) -> pl.DataFrame:
    sizes, none = _about(connection, _SIZES, results), pl.lit(0, pl.Int64)
    return sizes.select(
        *RESULT,
        runs_added="runs",
        runs_replaced=none,
        summaries_added="summaries",
        summaries_replaced=none,
    )


def _revised(past: Connection, connection: Connection, held: pl.DataFrame) -> pl.DataFrame:
    """Count what has come and gone, for each of the results that differs in any way."""
    before, after = (_about(side, _HASHES, held) for side in (past, connection))
    # Checkpoints are many, and matter only where nothing else tells two runs apart.
    alike = before.join(after, on=[*RESULT, "numbers"], how="semi").select(RESULT).unique()
    before, after = (
        rows.join(_about(side, _CURVES, alike), on=[*RESULT, "run"], how="left")
        for rows, side in ((before, past), (after, connection))
    )
    sign, gain, is_run = pl.col("sign"), pl.col("gain"), pl.col("is_run")
    both = pl.concat([before.with_columns(sign=-1), after.with_columns(sign=1)])
    by_numbers = both.group_by(*RESULT, "numbers", "curve", is_run=pl.col("run").is_not_null())
    gains = by_numbers.agg(gain=sign.sum().cast(pl.Int64), versions=pl.col("whole").n_unique())
    return (
        gains.filter((gain != 0) | (pl.col("versions") > 1))
        .group_by(RESULT)
        .agg(
            runs_added=gain.filter(is_run, gain > 0).sum(),
            runs_replaced=-gain.filter(is_run, gain < 0).sum(),
            summaries_added=gain.filter(~is_run, gain > 0).sum(),
            summaries_replaced=-gain.filter(~is_run, gain < 0).sum(),
        )
    )


def _record(
    past: Connection,
    connection: Connection,
    database: Path,
    cause: Cause,
    collection: str,
    counts: pl.DataFrame,
) -> None:
    """Add a write to its command's change. `counts` has a row for each result that differs."""
    query = "SELECT max(change) FROM changes WHERE command_id = ? AND collection = ?"
    change = _value(connection, query, cause.command_id, collection)
    totals = counts.select(COUNTS).sum().row(0, named=True)
    if change is None and not any(totals.values()):
        return
    change = change or _add_entry(connection, cause, collection)
    earlier = connection.execute("FROM changed_results WHERE change = ?", [change]).pl()
    if cause.replaces or totals["runs_replaced"] or totals["summaries_replaced"]:
        first_touched = counts.join(earlier, on=["algorithm", "problem"], how="anti")
        _keep(past, ReplacedRows.of(database, change, cause.command_id), first_touched)
    written = counts.drop("collection").with_columns(change=change)
    again = earlier.join(written, on=["algorithm", "problem"], how="semi")
    summed = pl.concat([again, written], how="diagonal_relaxed")
    summed = summed.group_by("change", "algorithm", "problem").sum()
    rows = Change().delete_matching("changed_results", again.drop(COUNTS))
    # A ranking of its first writes is not the ranking that it yields.
    rows.insert("changed_results", summed).delete("ranking_history", change=change)
    rows.apply(connection)
    additions = ", ".join(f"{name} = {name} + ${name}" for name in COUNTS)
    connection.execute(
        f"UPDATE changes SET changed_at = $now, {additions} WHERE change = $change",
        totals | {"now": _now(), "change": change},
    )


def _keep(past: Connection, kept: ReplacedRows, results: pl.DataFrame) -> None:
    if (held := _about(past, _SIZES, results)).height:
        add_frame(past, "history_kept", held.select(RESULT))
        tables = KEPT_TABLES.items()
        kept.add(
            {
                t: past.sql(f"FROM {t} SEMI JOIN history_kept USING ({', '.join(k)})")
                for t, k in tables
            }
        )


def _add_entry(connection: Connection, cause: Cause, collection: str) -> int:
    change = (_value(connection, "SELECT max(change) FROM changes") or 0) + 1
    connection.execute(
        "INSERT INTO changes VALUES (?, ?, ?, ?, 0, 0, 0, 0, ?)",
        [change, _now(), collection, cause.text, cause.command_id],
    )
    return change


def _now() -> datetime:
    return datetime.now(UTC).replace(tzinfo=None)


def _value(connection: Connection, query: str, *values: object) -> int | None:
    return connection.execute(query, values).fetchall()[0][0]
