"""The tables of a comparison section, in their order."""

import numpy as np
import polars as pl
from scipy.stats import norm

from ...transforms.wording import counted
from ..captioned import CaptionedTable, fixed
from ..performance import overview
from ..performance.official import RUN_SCHEMES
from ..performance.paper_tables import paper_tables
from .comparison import Comparison


def section_tables(comparison: Comparison) -> list[CaptionedTable]:
    tables, labels, focus = comparison.tables, comparison.labels, comparison.focus
    subject = labels, focus, comparison.analysis.settings.alpha
    problems = comparison.analysis.results.problems
    by_function = paper_tables(tables, problems, *subject, one_tally=True)
    tests = []
    if overview.has_rivals(tables):
        tests = [_friedman(comparison), overview.signed_rank_table(tables, *subject)]
    return [
        *tests[:1],
        *_scores(comparison),
        *by_function,
        *tests[1:],
        *_complexity(comparison),
        *comparison.extras,
    ]


def post_hoc(mean_ranks: np.ndarray, control: int, problems: int) -> tuple[np.ndarray, np.ndarray]:
    """Two-sided p-values of each algorithm against a control, and the same after Holm's correction.

    The statistic is the difference of mean ranks over sqrt(k(k + 1) / 6N): Demšar, section 3.2.2.
    The control's own entries are NaN.
    """
    count = len(mean_ranks)
    spread = np.sqrt(count * (count + 1) / (6 * problems))
    p = 2 * norm.sf(np.abs(mean_ranks - mean_ranks[control]) / spread)
    p[control] = np.nan
    order, holm = np.argsort(p)[:-1], np.full(count, np.nan)
    holm[order] = np.maximum.accumulate(p[order] * np.arange(count - 1, 0, -1)).clip(max=1)
    return p, holm


def _friedman(comparison: Comparison) -> CaptionedTable:
    matrix, labels, focus = comparison.analysis.matrix, comparison.labels, comparison.focus
    p, holm = post_hoc(matrix.mean_ranks, matrix.algorithms.index(focus), len(matrix.problems))
    by_dimension = comparison.tables["friedman_tests"].drop_nulls("dimension")["dimension"].sort()
    sizes = dict(comparison.analysis.results.problems.select("problem", "dimension").rows())
    own = np.array([sizes[problem] for problem in matrix.problems])
    ranks = {
        f"D = {d}": matrix.ranks[own == d].mean(0) for d in by_dimension if len(by_dimension) > 1
    }
    ranks["mean rank"] = matrix.mean_ranks
    rows = pl.DataFrame(
        {
            "algorithm": [labels[name] for name in matrix.algorithms],
            "place": pl.Series(matrix.mean_ranks).rank("min"),
            **{title: fixed(pl.Series(means), 2) for title, means in ranks.items()},
            "p": pl.Series(p, nan_to_null=True),
            "Holm p": pl.Series(holm, nan_to_null=True),
        }
    ).sort("place", "algorithm")
    remarks = [
        *overview.friedman_lines(comparison.tables),
        f"p compares each mean rank with that of {labels[focus]}, two-sided; Holm p corrects it "
        "over the rivals.",
    ]
    caption = f"Friedman ranks over {counted(len(matrix.problems), 'problem')}, and post-hoc tests"
    return CaptionedTable("friedman_ranks", caption, rows, remarks)


def _scores(comparison: Comparison) -> list[CaptionedTable]:
    tables, found = comparison.tables, []
    official = tables["scores"].filter(pl.col("scheme") != "mean_rank").sort("scheme")
    for (scheme,), scores in official.group_by("scheme", maintain_order=True):
        parts = (
            tables["score_parts"]
            .filter(scheme=scheme)
            .pivot("part", index="algorithm", values="value")
        )
        rows = (
            scores.select("algorithm", "place", "score")
            .join(parts, on="algorithm")
            .sort("place", "algorithm")
        )
        places = 1 if scheme in RUN_SCHEMES else 2
        # A sum of errors can be too large for a fixed number of decimals.
        numbers = [fixed(c, places) for c in rows[:, 2:] if c.abs().max() < 1e12]  # pyright: ignore
        rows = rows.with_columns(pl.col("algorithm").replace(comparison.labels), *numbers)
        notes = overview.note_lines(
            tables["analysis_notes"].filter(topic=scheme), comparison.labels
        )
        remarks = ["Higher is better. The score depends on all algorithms in the table.", *notes]
        found.append(
            CaptionedTable(f"score_{scheme}", f"The official {scheme} score", rows, remarks)
        )
    return found


def _complexity(comparison: Comparison) -> list[CaptionedTable]:
    if comparison.complexity.is_empty():
        return []
    remark = (
        "In seconds, without compilation, on the machine that wrote this table. T0 is the "
        "organisers' loop, T1 the bare evaluations, and T2 a run with as many."
    )
    caption = "Algorithm complexity, as the competition defines it"
    return [CaptionedTable("complexity", caption, comparison.complexity, [remark])]
