"""Ranks and targets reached on a problem set, at budgets at which every run can be compared."""

import numpy as np
import polars as pl

from ...transforms.suites.optimum import LOWEST_ERROR
from .arithmetic import Floats, average_ranks, round_significant
from .curves import TARGETS, thinned
from .progress import Ints, Progress, smallest_budget
from .runtimes import targets_reached
from .settings import AnalysisSettings

#: A checkpoint stands for a budget if it is at least this share of it.
RECENT = 0.95
_MOST_BUDGETS = 128
_ROUND_NUMBERS = np.outer(10 ** np.arange(13), [1, 2, 5]).ravel()


def ranks_by_budget(
    problems: list[Progress], settings: AnalysisSettings
) -> tuple[pl.DataFrame, bool]:
    """Rank mean results on problems that have the same algorithms.

    Returns:
        A row for each budget and algorithm, and whether budgets were left out because some runs
        have no checkpoint near them.
    """
    budgets = _budgets(problems)
    started, recent = np.ones((2, len(budgets)), bool)
    ranks, reached = [], []
    for progress in problems:
        latest = progress.latest(budgets)
        started &= (latest >= 0).all(axis=0)
        recent &= _is_recent(progress, latest, budgets).all(axis=0)
        best, measure = progress.best[latest], progress.runs["measure"][0]
        if measure == "error":
            shares = progress.totals(targets_reached(best) / len(TARGETS))
            reached.append(shares.T / progress.counts)
            if settings.threshold:
                best = np.where((best >= LOWEST_ERROR) & (best <= settings.threshold), 0, best)
        means = round_significant(_means(progress, best).T, settings.digits)
        ranks.append(average_ranks(means, settings.tolerance(measure)))
    algorithms, kept = problems[0].runs["algorithm"].unique(maintain_order=True), started & recent
    rows = pl.DataFrame({"evaluations": budgets[kept]}).join(
        algorithms.to_frame(), how="cross", maintain_order="left_right"
    )
    shares = (
        pl.Series(np.mean(reached, axis=0)[kept].ravel()) if reached else pl.lit(None, pl.Float64)
    )
    rows = rows.with_columns(
        problems=len(problems),
        mean_rank=np.mean(ranks, axis=0)[kept].ravel(),
        targets_reached=shares,
    )
    return rows, bool((started & ~recent).any())


def _budgets(problems: list[Progress]) -> Ints:
    """The checkpoints of the algorithm that has the fewest, up to the smallest budget of any.

    Logs have a result at any budget. If there are only logs, the budgets are 1, 2, 5, 10, ...
    times the dimension, at which COCO records every run.
    """
    last = smallest_budget(problems)
    recorded: dict[int, list[Ints]] = {}
    for progress in problems:
        parts = np.split(progress.evaluations, progress.first[progress.starts[1:]])
        for algorithm, logged in enumerate(progress.totals(~progress.logged * 1) == 0):
            if not logged:
                recorded.setdefault(algorithm, []).append(parts[algorithm])
    if recorded:
        fewest = min((pl.Series(np.concatenate(e)).unique() for e in recorded.values()), key=len)
        budgets = fewest.sort().to_numpy()
        return thinned(budgets[(budgets > 0) & (budgets <= last)], _MOST_BUDGETS)
    dimension = problems[0].runs["dimension"][0] or 1
    return np.append(dimension * _ROUND_NUMBERS[last / dimension > _ROUND_NUMBERS], last)


def _is_recent(progress: Progress, latest: Ints, budgets: Ints) -> np.ndarray:
    """Whether each run's result at each budget is known: it was just recorded, or is its last."""
    settled = progress.best[latest] == progress.best[progress.last, None]
    return progress.logged[:, None] | settled | (progress.evaluations[latest] >= RECENT * budgets)


def _means(progress: Progress, by_run: Floats) -> Floats:
    """Each algorithm's mean. Offsets from its least result are summed, so equal runs tie."""
    least = np.minimum.reduceat(by_run, progress.starts, axis=0)
    least = np.where(np.isfinite(least), least, 0)
    offsets = by_run - np.repeat(least, progress.counts, axis=0)
    return least + progress.totals(offsets / np.repeat(progress.counts, progress.counts)[:, None])
