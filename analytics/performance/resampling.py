"""Rank matrices from resampled runs: bootstrap intervals and the split-run Oracle."""

from collections.abc import Callable, Iterator
from functools import cache

import numpy as np
import polars as pl

from .arithmetic import Floats, average_ranks, round_significant
from .ranks import RankMatrix
from .settings import AnalysisSettings

Samples = dict[tuple[str, str], Floats]

_SPLITS = 200


def bootstrap_intervals(
    matrix: RankMatrix, samples: Samples, settings: AnalysisSettings
) -> pl.DataFrame:
    """The `low` and `high` ends of each `algorithm`'s mean rank: percentiles at level 1 - alpha.

    The runs of each algorithm on each problem are drawn with replacement; the problems stay.
    A mean known only from a summary is held fixed. If no pair has a second run there are no rows,
    because a point would pass for certainty.

    Resampling makes and breaks ties, which can move nearly all resampled mean ranks to one side
    of the estimate. The interval then also covers the one that is centred on the estimate.
    """
    if not matrix.problems or all(len(sample) < 2 for sample in samples.values()):
        return pl.DataFrame(schema={"algorithm": pl.String, "low": pl.Float64, "high": pl.Float64})
    rng = np.random.default_rng(settings.seed)

    def draw(runs: int) -> Floats:
        counts = rng.multinomial(runs, np.full(runs, 1 / runs), (1, settings.resamples))
        return counts.astype(float)

    total = np.zeros((settings.resamples, len(matrix.algorithms)))
    for ranks in _resampled_ranks(matrix, samples, draw, rng, settings):
        total += ranks[0]
    tail = settings.alpha / 2
    low, median, high = np.quantile(total / len(matrix.problems), [tail, 0.5, 1 - tail], axis=0)
    estimate = matrix.mean_ranks
    low = np.where(estimate < low, estimate - (median - low), low)
    high = np.where(estimate > high, estimate + (high - median), high)
    ends = {"low": low.clip(min=1), "high": high.clip(max=len(matrix.algorithms))}
    return pl.DataFrame({"algorithm": matrix.algorithms, **ends})


def split_run_ranks(
    matrix: RankMatrix, samples: Samples, settings: AnalysisSettings
) -> tuple[float, float]:
    """Mean ranks of the Oracle and the single best solver, chosen and scored on different runs.

    Both are chosen on a random half of the runs (the larger, if odd) and ranked on the rest,
    averaged over many halvings. Tied choices share the score. Halves are random, not first and
    last, because some entrants sort their runs. Every pair needs at least two runs.
    """
    totals = np.zeros((2, _SPLITS, len(matrix.algorithms)))
    oracle = 0.0
    for ranks in halved_ranks(matrix, samples, settings):
        oracle += _score_choice(ranks)
        totals += ranks
    return oracle / len(matrix.problems), _score_choice(totals) / len(matrix.problems)


def halved_ranks(
    matrix: RankMatrix, samples: Samples, settings: AnalysisSettings
) -> Iterator[Floats]:
    """Yield each problem's ranks on random halves of its runs: (2, halvings, algorithms)."""
    rng = np.random.default_rng(settings.seed)

    def draw(runs: int) -> Floats:
        chosen = rng.permuted(np.tile(np.arange(runs) < runs / 2, (_SPLITS, 1)), axis=1)
        return np.stack([chosen, ~chosen]).astype(float)

    return _resampled_ranks(matrix, samples, draw, rng, settings)


def _score_choice(ranks: Floats) -> float:
    choosing, scoring = ranks
    best = choosing == choosing.min(axis=1, keepdims=True)
    return float(scoring.mean(axis=1, where=best).mean())


def _resampled_ranks(
    matrix: RankMatrix,
    samples: Samples,
    draw: Callable[[int], Floats],
    rng: np.random.Generator,
    settings: AnalysisSettings,
) -> Iterator[Floats]:
    """Yield each problem's ranks, of shape (parts, resamples, algorithms).

    `draw(runs)` tells how often each run counts, in shape (parts, resamples, runs). One draw serves
    all samples of a size, so resampling is a matrix product; each sample takes the resamples in an
    order of its own, which keeps algorithms and problems independent of each other.
    """
    weights = cache(draw)
    parts, resamples, _ = weights(2).shape
    for problem, fixed, measure in zip(matrix.problems, matrix.means, matrix.measures, strict=True):
        means = np.tile(fixed, (parts, resamples, 1))
        for column, algorithm in enumerate(matrix.algorithms):
            sample = samples.get((algorithm, problem))
            if sample is not None and sample[0] != sample[-1]:
                drawn = _weighted_means(sample, weights(len(sample)))
                means[..., column] = drawn[:, rng.permutation(resamples)]
        yield average_ranks(round_significant(means, settings.digits), settings.tolerance(measure))


def _weighted_means(sample: Floats, weights: Floats) -> Floats:
    finite = np.isfinite(sample)
    # Offsets from the commonest result are exact zeros, so drawing only that one ties exactly.
    values, counts = np.unique(np.where(finite, sample, 0.0), return_counts=True)
    centre = values[counts.argmax()]
    size = weights[:, :1].sum(axis=-1)
    means = centre + weights @ (np.where(finite, sample - centre, 0.0) / len(sample)) * (
        len(sample) / size
    )
    for run in np.flatnonzero(~finite):
        means[weights[..., run] > 0] = sample[run]
    return means
