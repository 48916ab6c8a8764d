"""The scores of CEC 2024 to 2026, which compare whole runs on speed as well as on accuracy."""

import statistics
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
import polars as pl

from .arithmetic import Floats, average_ranks
from .notes import Note, some_problems
from .results import PAIR, RUN, Results, apply_threshold
from .settings import OFFICIAL_THRESHOLD

CHECKPOINTS = 1000


class Race(NamedTuple):
    """All runs on one problem.

    Attributes:
        owners: (runs,) each run's algorithm, as its place in the order of names.
        errors: (runs, checkpoints) thresholded errors, with infinity for a missing one.
    """

    owners: np.ndarray
    errors: Floats


def u_points(errors: Floats) -> Floats:
    """CEC 2024's points for each of N runs: N for the best, 1 for the worst, ties averaged.

    The target is the mean final error. Runs that are at or below it before the last checkpoint
    come first, by the checkpoint at which they reached it. The others follow by final error.
    """
    finals, last = errors[:, -1], errors.shape[1] - 1
    reached = errors <= statistics.mean(finals.tolist())
    early = reached[:, last - 1]
    order = np.where(early, reached.argmax(axis=1), last + average_ranks(finals))
    return average_ranks(-order)


def accuracy_points(errors: Floats) -> Floats:
    """CEC 2026: the other runs that each run beats on its final error. A tie is half."""
    return average_ranks(-errors[:, -1]) - 1


def speed_points(errors: Floats) -> Floats:
    """CEC 2026: the other runs that each run beats to the higher of their two final errors."""
    finals = errors[:, -1]
    runs = zip(np.minimum.accumulate(errors, axis=1), finals, strict=True)
    # arrival[i, j] is the first checkpoint at which run i is as good as the worse of i and j ends.
    arrival = np.array([np.searchsorted(-run, -np.maximum(final, finals)) for run, final in runs])
    return (arrival < arrival.T).sum(axis=1) + ((arrival == arrival.T).sum(axis=1) - 1) / 2


def u_scores(histories: pl.DataFrame) -> dict[str, Floats]:
    """Each algorithm's U-score, and the sum of its places on the problems, in order of name."""
    scores = []
    for owners, errors in _races(histories):
        runs = np.bincount(owners)
        points = u_points(errors[:, -CHECKPOINTS:])
        scores.append(np.bincount(owners, points) - runs * (runs + 1) / 2)
    places = average_ranks(-np.array(scores))
    return {"score": np.sum(scores, axis=0), "rank_sum": places.sum(axis=0)}


def accuracy_and_speed(histories: pl.DataFrame) -> dict[str, Floats]:
    """Each algorithm's CEC 2026 score and its two halves, in order of name."""
    halves = [
        [np.bincount(owners, points(errors)) for points in (accuracy_points, speed_points)]
        for owners, errors in _races(histories)
    ]
    accuracy, speed = np.sum(halves, axis=0)
    return {"score": accuracy + speed, "accuracy": accuracy, "speed": speed}


def run_histories(results: Results, scheme: str) -> tuple[pl.DataFrame, list[Note]]:
    """Give each run the list of its `errors`, and say why the runs cannot be compared, if so.

    Runs are compared row by row, so each needs 1,000 checkpoints, with or without an initial row,
    and at the same evaluations as far as those are known.
    """
    error = apply_threshold(pl.col("error"), OFFICIAL_THRESHOLD).fill_null(np.inf)
    evaluations = pl.col("evaluations").sort_by("checkpoint").tail(CHECKPOINTS)
    recorded = results.checkpoints.group_by(RUN).agg(
        errors=error.sort_by("checkpoint"), schedule=evaluations
    )
    histories = results.runs.drop_nulls("error").select(RUN).join(recorded, on=RUN, how="left")
    complete = pl.col("errors").list.len().is_in([CHECKPOINTS, CHECKPOINTS + 1]).fill_null(False)
    unfit = histories.filter(~complete).select(PAIR).unique().sort(PAIR)
    notes = [
        Note(scheme, "withheld", f"Not {CHECKPOINTS:,} checkpoints on {some_problems(keys)}.", name)
        for name, keys in unfit.group_by("algorithm", maintain_order=True).all().rows()
    ]
    if not notes and (uneven := _unequal_schedules(histories)):
        message = f"Runs are recorded at different evaluations on {some_problems(uneven)}."
        notes.append(Note(scheme, "withheld", message))
    return histories.drop("schedule"), notes


def _unequal_schedules(histories: pl.DataFrame) -> list[str]:
    known = histories.filter(pl.col("schedule").list.last().is_not_null())
    schedules = known.select("problem", pl.col("schedule").hash()).unique()
    return sorted(set(schedules.filter(pl.len().over("problem") > 1)["problem"]))


def _races(histories: pl.DataFrame) -> Iterator[Race]:
    """The initial row counts on a problem only if every run has one."""
    owned = histories.with_columns(owner=pl.col("algorithm").rank("dense") - 1)
    for runs in owned.partition_by("problem"):
        rows = int(runs["errors"].list.len().to_numpy().min())
        errors = runs["errors"].list.tail(rows).list.to_array(rows).to_numpy()
        yield Race(runs["owner"].to_numpy(), errors)
