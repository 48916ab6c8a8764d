"""How much of the gap from the single best solver to the Oracle one more optimiser closes."""

import numpy as np
import polars as pl

from ..performance.ranks import rank_matrix
from ..performance.resampling import halved_ranks
from ..performance.results import run_samples
from ..performance.settings import AnalysisSettings
from .validation import gap_closed


def newcomer_ranks(finals: pl.DataFrame, newcomer: str, settings: AnalysisSettings) -> pl.DataFrame:
    """Return each problem's `rank` of the newcomer, `single_best_rank` and `oracle_rank`.

    The single best solver and the Oracle choose among the other algorithms on half of the runs.
    All three are ranked on the other half, so luck is no part of the gap. Tied choices share.
    """
    matrix = rank_matrix(finals)
    is_rival = np.array(matrix.algorithms) != newcomer
    choosing, scoring = np.stack(list(halved_ranks(matrix, run_samples(finals), settings)), axis=1)
    choosing = np.where(is_rival, choosing, np.inf)

    def score(basis: np.ndarray) -> np.ndarray:
        return scoring.mean(axis=2, where=basis == basis.min(axis=2, keepdims=True)).mean(axis=1)

    return pl.DataFrame(
        {
            "problem": matrix.problems,
            "rank": scoring[..., ~is_rival].mean(axis=(1, 2)),
            "single_best_rank": score(choosing.sum(axis=0, keepdims=True)),
            "oracle_rank": score(choosing),
        }
    )


def newcomer_score(
    finals: pl.DataFrame, newcomer: str, groups: pl.DataFrame, settings: AnalysisSettings
) -> tuple[dict[str, object], pl.DataFrame]:
    """Return its mean rank, its best rival and the gap that it closes; and `newcomer_ranks`.

    `groups` has each `problem` with its `function_group`.
    """
    matrix = rank_matrix(finals)
    means = dict(zip(matrix.algorithms, matrix.mean_ranks.tolist(), strict=True))
    own, rival = means.pop(newcomer), min(means, key=means.__getitem__)
    ranks = newcomer_ranks(finals, newcomer, settings).join(
        groups.select("problem", "function_group"), on="problem", maintain_order="left"
    )
    score = {"mean_rank": own, "best_other": rival, "other_rank": means[rival]}
    return {"problems": ranks.height, **score, **gap_closed(ranks, settings)}, ranks
