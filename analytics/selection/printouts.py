"""What `cecatlas select`, `reduce` and `recommend` print."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
import polars as pl
import polars.selectors as cs

from ...models.memory import evaluate
from ...models.warehouse import Warehouse
from ...transforms.errors import InputError
from ...transforms.wording import counted, listing
from ..captioned import CaptionedTable
from .experiment import Findings
from .recommendation import MODEL, Recommendation
from .reduction import FEWEST_ALGORITHMS
from .scenario import Scenario

_GAP = (
    "gap_closed: 1 is the Oracle and 0 the fold's single best solver. low and high are its "
    "interval over function groups. forest_dimension knows only the dimension and the budget."
)
_USE_SOLVE = "`cecatlas solve` and `cecatlas.solve` run auto. Give the sample's best point as x0."
_SCORES = """
SELECT selector, protocol, scope, problems, mean_rank, single_best_rank, hindsight_rank,
    oracle_rank, gap_closed, low, high
FROM selector_scores WHERE collection = ? ORDER BY scope, protocol, feature_set, model
"""
_NOTES = (
    "SELECT message FROM analysis_notes WHERE collection = ? AND topic = 'selection' ORDER BY note"
)
_CONTRIBUTIONS = """
SELECT algorithm, shapley, marginal, shared_picks AS wins
FROM contributions JOIN field_picks(ranks) USING (algorithm) ORDER BY shapley DESC, algorithm
"""
_SUITE = """
SELECT problem, place, name FROM reduced_suites JOIN problems USING (problem)
WHERE collection = ? ORDER BY place
"""


def selectors_table(warehouse: Warehouse, collection: str) -> CaptionedTable:
    """List the stored scores of the selectors."""
    return _table(
        "selectors",
        f"Selectors on {collection}, scored on functions that they never saw",
        warehouse.read(_SCORES, [collection]),
        _GAP,
        *warehouse.read(_NOTES, [collection])["message"],
    )


def portfolio_printouts(
    tables: Mapping[str, pl.DataFrame], scenario: Scenario, labels: Mapping[str, str]
) -> list[CaptionedTable]:
    """List the rows of `portfolios` and `contributions` that were found for a scenario."""
    is_needed = (pl.col("gap_closed").shift() < 1) | (pl.col("size") == 1)
    members = pl.col("algorithms").list.eval(pl.element().replace(labels)).list.join(", ")
    portfolios = tables["portfolios"].sort("size").filter(is_needed)
    problems, count = scenario.ranks.shape
    ranks = pl.DataFrame(
        {
            "field": np.zeros(problems * count),
            "problem": np.repeat(np.arange(problems), count),
            "algorithm": pl.Series(scenario.algorithms * problems, dtype=pl.String),
            "rank": scenario.ranks.ravel(),
        }
    )
    contributions = evaluate(_CONTRIBUTIONS, contributions=tables["contributions"], ranks=ranks)
    return [
        _table(
            "portfolios",
            "The best portfolio of each size, until one equals the Oracle",
            portfolios.select(members, "size", "mean_rank", "gap_closed", "proven"),
            "A portfolio gets its best member's rank on each problem, with hindsight. The ranks "
            f"are those of {counted(count, 'algorithm')} on {counted(problems, 'problem')}.",
        ),
        _table(
            "contributions",
            "What each adds to the Oracle",
            contributions.with_columns(pl.col("algorithm").replace(labels)),
        ),
    ]


def experiment_table(collections: Sequence[str], found: Findings) -> CaptionedTable:
    """List the scores of a user's own choice of features, selectors and folds."""
    caption = f"Selectors on {listing(collections)}"
    return _table("selectors", caption, found.scores, _GAP, *found.remarks)


def reduction_table(warehouse: Warehouse, collection: str, size: int) -> CaptionedTable:
    """List the reduced suite, and say how well such a choice serves other algorithms."""
    suite = warehouse.read(_SUITE, [collection])
    if suite.is_empty():
        raise InputError(
            f"{collection} has no ranking to preserve: that needs two algorithms with a problem "
            "in common."
        )
    if size > suite.height:
        raise InputError(
            f"{collection} has {counted(suite.height, 'ranked problem')}; --size cannot be {size}."
        )
    query = (
        "FROM reduction_curves LEFT JOIN reduction_sizes USING (collection, held_out) WHERE "
        "collection = ? AND size = ?"
    )
    point = warehouse.read(query, [collection, size]).row(0, named=True)
    is_chance = (
        point["tau"] is not None and point["tau"] <= point["random_high"] and size < suite.height
    )
    return _table(
        "reduced_suite",
        f"{size} of the {counted(suite.height, 'problem')} of {collection}"
        + ", which rank other algorithms no better than chance" * is_chance,
        suite.head(size),
        "Kendall's tau with the whole ranking, for the algorithms that guided the choice: "
        f"{point['fitted_tau']:.2f}.",
        *_held_out_lines(point),
    )


def recommendation_table(
    source: str, labels: Mapping[str, str], found: Recommendation, *remarks: str
) -> CaptionedTable:
    """List the algorithms, best first, with the reasons for the order."""
    rows = found.ranking.with_columns(pl.col("algorithm").replace(labels))
    how = "the single best solver" if found.warnings else "the selector's choice"
    return _table(
        "recommendation",
        f"Recommended: {rows['algorithm'][0]}, {how}",
        rows,
        f"Algorithms are ranked on the problems of {source} {found.checkpoints}.",
        *([_score_line(found.score)] if found.score else []),
        *found.warnings,
        *(["So the order is by mean rank over all problems."] if found.warnings else []),
        *([_USE_SOLVE] if rows["algorithm"][0] == "auto" else []),
        *remarks,
    )


def _held_out_lines(point: dict[str, Any]) -> list[str]:
    if point["tau"] is None:
        return [
            "Judging the choice on algorithms left out of it needs at least "
            f"{2 * FEWEST_ALGORITHMS} algorithms."
        ]
    return [
        f"For algorithms left out of the choice ({point['held_out']}): {point['tau']:.2f}. Random "
        f"subsets of this size get {point['random_tau']:.2f}, and 90% of them "
        f"{point['random_low']:.2f} to {point['random_high']:.2f}.",
        f"That tau stays at 0.9 or more from {point['chosen_size']} chosen problems on, and from "
        f"{point['random_size']} random ones.",
    ]


def _score_line(score: dict[str, Any]) -> str:
    line = (
        f"The selector ({MODEL}_ela) has mean rank {score['mean_rank']:.2f} on unseen "
        "functions; the "
        f"single best solver has {score['single_best_rank']:.2f} and the Oracle "
        f"{score['oracle_rank']:.2f}."
    )
    if score["gap_closed"] is None:
        return line
    return (
        f"{line} It closes {score['gap_closed']:.0%} of the gap ({score['low']:.0%} to "
        f"{score['high']:.0%})."
    )


def _table(name: str, caption: str, rows: pl.DataFrame, *remarks: str) -> CaptionedTable:
    return CaptionedTable(
        name, caption, rows.with_columns(cs.float().round(4)), remarks, scientific=False
    )
