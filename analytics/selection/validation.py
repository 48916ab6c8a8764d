"""Scoring a selector on problems whose function it has never seen."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
import polars as pl

from ..performance.arithmetic import Floats
from ..performance.settings import AnalysisSettings
from .selectors import fit_selector

PROTOCOLS = ("leave_group_out", "leave_suite_out")
#: This one learns from other instances of the functions that it is scored on, so it must be named.
LEAVE_INSTANCE_OUT = "leave_instance_out"
#: A fold must leave this many function groups to learn from.
FEWEST_GROUPS = 2
_DECIMALS = 9


class Fold(NamedTuple):
    """The rows to learn from, and the rows to be scored on."""

    name: str
    train: np.ndarray
    test: np.ndarray


def make_folds(
    protocol: str, groups: Sequence[str], suites: Sequence[str], bases: Sequence[str] | None = None
) -> list[Fold]:
    """Hold out each function group or suite in turn. No group lies on both sides of a fold.

    Leaving out a suite therefore also removes its functions from the other suites, and so those
    with the same one of `bases`. A fold that leaves too little to learn from is dropped.
    """
    group = np.array(groups)
    label = group if protocol == "leave_group_out" else np.array(suites)
    base = group if bases is None or protocol == "leave_group_out" else np.array(bases)
    folds = []
    for name in np.unique(label):
        recurs = np.isin(group, group[label == name]) | np.isin(base, base[label == name])
        train = np.flatnonzero(~recurs)
        if len(np.unique(group[train])) >= FEWEST_GROUPS:
            folds.append(Fold(str(name), train, np.flatnonzero(label == name)))
    return folds


def instance_folds(numbers: np.ndarray) -> list[Fold]:
    """Hold out each instance number in turn, in all functions and dimensions at once."""
    return [
        Fold(f"i{number}", np.flatnonzero(numbers != number), np.flatnonzero(numbers == number))
        for number in np.unique(numbers)
    ]


@dataclass(frozen=True, eq=False)
class Trial:
    """One model on one table of features.

    Attributes:
        model: A name in `MODELS`, or a scikit-learn estimator.
        problems: `problem` and `function_group`, for each row of the arrays.
        features: (problems, features), NaN where undefined.
        ranks: (problems, algorithms).
        charged: The ranks that the selector gets in their place, after paying for its sample.
    """

    model: Any
    problems: pl.DataFrame
    algorithms: list[str]
    features: Floats
    ranks: Floats
    folds: list[Fold]
    settings: AnalysisSettings
    charged: Floats | None = None

    @property
    def scored_rows(self) -> np.ndarray:
        """The row of each choice."""
        return np.concatenate([fold.test for fold in self.folds])


def run_trial(trial: Trial) -> tuple[dict[str, object], pl.DataFrame]:
    """Return the trial's row of `selector_scores`, and its rows of `selector_choices`."""
    choices = pl.concat(_choose(trial, fold) for fold in trial.folds)
    return score_choices(trial, choices, trial.scored_rows), choices


def score_choices(trial: Trial, choices: pl.DataFrame, rows: np.ndarray) -> dict[str, object]:
    """Score some of a trial's choices, which were made for these rows."""
    ranks, groups = trial.ranks[rows], trial.problems["function_group"].gather(rows)
    choices = choices.with_columns(groups, oracle_rank=ranks.min(axis=1))
    return {
        "problems": len(np.unique(rows)),
        "function_groups": groups.n_unique(),
        "mean_rank": choices["rank"].mean(),
        "single_best_rank": choices["single_best_rank"].mean(),
        "hindsight_rank": float(ranks.mean(axis=0).min()),
        "oracle_rank": choices["oracle_rank"].mean(),
        **gap_closed(choices, trial.settings),
    }


def best_first(predicted: Floats, training_ranks: Floats) -> np.ndarray:
    """Order the algorithms in each row. Ties go to the better mean rank, and then by name."""
    means = np.broadcast_to(training_ranks.mean(axis=0), predicted.shape)
    return np.lexsort((means, predicted.round(_DECIMALS)))


def gap_closed(choices: pl.DataFrame, settings: AnalysisSettings) -> dict[str, float | None]:
    """Return the share of the gap that is closed, and its interval from resampling whole groups."""
    single_best = pl.col("single_best_rank")
    gains, gaps = (
        choices.group_by("function_group")
        .agg(
            gain=(single_best - pl.col("rank")).sum(),
            gap=(single_best - pl.col("oracle_rank")).sum(),
        )
        .sort("function_group")
        .select("gain", "gap")
        .to_numpy()
        .T
    )
    if gaps.sum() < 10**-_DECIMALS:
        return dict.fromkeys(("gap_closed", "low", "high"))
    draws = np.random.default_rng(settings.seed).integers(
        len(gaps), size=(settings.resamples, len(gaps))
    )
    gain, gap = gains[draws].sum(axis=1), gaps[draws].sum(axis=1)
    # A resample without a gap says that nothing was gained, or that something was lost.
    shares = gain / np.where(gap > 0, gap, gaps.sum())
    low, high = np.quantile(shares, [settings.alpha / 2, 1 - settings.alpha / 2]).tolist()
    return {"gap_closed": float(gains.sum() / gaps.sum()), "low": low, "high": high}


def _choose(trial: Trial, fold: Fold) -> pl.DataFrame:
    ranks = trial.ranks if trial.charged is None else trial.charged
    known, names = ranks[fold.train], np.array(trial.algorithms)
    predict = fit_selector(trial.model, trial.features[fold.train], known, trial.settings.seed)
    chosen = best_first(predict(trial.features[fold.test]), known)[:, 0]
    single_best = trial.ranks[fold.train].mean(axis=0).argmin()
    return trial.problems[fold.test].select(
        "problem",
        fold=pl.lit(fold.name),
        algorithm=names[chosen],
        rank=ranks[fold.test, chosen],
        single_best=pl.lit(trial.algorithms[single_best]),
        single_best_rank=trial.ranks[fold.test, single_best],
    )
