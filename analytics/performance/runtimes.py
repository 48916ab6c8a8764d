"""Expected running time and AOCC on one problem, each with the bound that checkpoints leave."""

import numpy as np

from ...transforms.aocc import heights
from .arithmetic import Floats
from .curves import TARGETS
from .progress import Progress
from .settings import OFFICIAL_THRESHOLD


def targets_reached(errors: Floats) -> np.ndarray:
    """How many of the `TARGETS` each error reaches."""
    return len(TARGETS) - np.searchsorted(TARGETS, errors)


def running_times(progress: Progress) -> dict[str, np.ndarray]:
    """Return `successes`, `ert` and `ert_low`, each of shape (algorithms, `TARGETS`).

    ERT is the evaluations of all runs, each until it reached the target or else ended, over the
    runs that reached it (Hansen et al. 2016, arXiv:1605.03560). As in cocopp, every instance has
    the same weight. A target was reached somewhere since the checkpoint before the first that shows
    it: `ert` takes the latest such evaluation, and `ert_low` the earliest.
    """
    count, runs = len(TARGETS), progress.runs
    levels = progress.run * (count + 1) + targets_reached(progress.best)
    wanted = np.arange(runs.height)[:, None] * (count + 1) + np.arange(count, 0, -1)
    found = np.searchsorted(levels, wanted)
    reached = found <= progress.last[:, None]
    found = np.minimum(found, progress.last[:, None])

    spent, solved_at, weight = (
        runs[name].cast(float).to_numpy()[:, None] for name in ("spent", "solved_at", "weight")
    )
    latest = np.fmin(np.minimum(progress.evaluations[found], spent), solved_at).clip(1)
    earliest = np.where(found > progress.first[:, None], progress.evaluations[found - 1], 0) + 1
    exact = progress.logged[:, None] | (np.isfinite(solved_at) & (TARGETS <= OFFICIAL_THRESHOLD))
    earliest = np.where(exact, latest, np.minimum(earliest, latest))

    def expected(times: Floats) -> Floats:
        total = progress.totals(weight * np.where(reached, times, spent))
        successes = progress.totals(weight * reached)
        return np.divide(total, successes, out=np.full(total.shape, np.inf), where=successes > 0)

    return {
        "successes": progress.totals(reached.astype(np.int64)),
        "ert": expected(latest),
        "ert_low": expected(earliest),
    }


def areas(progress: Progress, budget: int, upper: float) -> dict[str, Floats]:
    """Return each algorithm's mean `aocc` and `aocc_high` over evaluations 1 to `budget`.

    AOCC (van Stein et al. 2024, arXiv:2402.09800) is the mean over the evaluations of how far the
    logarithm of the best error has come from `upper` to 1e-8. In `aocc` an improvement counts from
    the checkpoint that shows it, and in `aocc_high` from just after the checkpoint before.
    """
    height = heights(progress.best, upper)
    gain, earliest = np.diff(height, prepend=0), np.append(0, progress.evaluations[:-1]) + 1
    gain[progress.first], earliest[progress.first] = height[progress.first], 1

    ended = progress.runs["solved_at"].fill_null(progress.runs["spent"]).to_numpy()
    latest = np.minimum(progress.evaluations, ended[progress.run]).clip(1)
    earliest = np.where(progress.logged[progress.run], latest, np.minimum(earliest, latest))

    def mean_area(since: np.ndarray) -> Floats:
        by_run = np.add.reduceat(gain * np.maximum(budget + 1 - since, 0), progress.first)
        return progress.totals(by_run / budget) / progress.counts

    return {"aocc": mean_area(latest), "aocc_high": mean_area(earliest)}
