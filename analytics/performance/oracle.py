"""The Oracle, which takes the best algorithm on each problem, beside the single best solver."""

import polars as pl

from ...models.memory import evaluate
from .notes import Note
from .ranks import RankMatrix
from .resampling import Samples, split_run_ranks
from .settings import AnalysisSettings

_QUERIES = {
    "oracle": "FROM field_oracle(ranks) ORDER BY problem",
    "oracle_picks": "FROM field_picks(ranks) ORDER BY algorithm",
    "oracle_margins": "FROM field_margins(ranks)",
}


def oracle_tables(
    ranks: pl.DataFrame, samples: Samples, settings: AnalysisSettings
) -> tuple[dict[str, pl.DataFrame], list[Note]]:
    """The tables of the Oracle, for rows of `rank_rows`. The margin is also taken on split runs."""
    tables = {name: evaluate(query, ranks=ranks).drop("field") for name, query in _QUERIES.items()}
    matrix = RankMatrix.of(ranks)
    message = "Splitting the runs into halves needs at least two runs on every problem."
    notes = [
        Note("split_oracle", "withheld", message, name)
        for name in matrix.algorithms
        if any(len(samples.get((name, problem), ())) < 2 for problem in matrix.problems)
    ]
    oracle, single_best = (None, None) if notes else split_run_ranks(matrix, samples, settings)
    tables["oracle_margins"] = tables["oracle_margins"].with_columns(
        split_single_best_rank=pl.lit(single_best, pl.Float64),
        split_oracle_rank=pl.lit(oracle, pl.Float64),
    )
    return tables, notes
