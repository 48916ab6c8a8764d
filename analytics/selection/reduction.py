"""A smaller suite that ranks algorithms as the whole one does."""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
import polars as pl

from ...transforms.wording import listing
from ..performance.arithmetic import Floats, average_ranks
from ..performance.ranks import RankMatrix

#: A ranking of fewer algorithms says too little.
FEWEST_ALGORITHMS = 3
_HALVINGS = 20
_RANDOM_ORDERS = 200


def reduction_tables(
    matrix: RankMatrix, families: Sequence[str | None], seed: int
) -> dict[str, pl.DataFrame]:
    """Return a collection's rows of `reduced_suites` and `reduction_curves`.

    Args:
        matrix: The ranks.
        families: Each algorithm's family, where known.
        seed: Draws the random subsets, and the halves of the algorithms.
    """
    if not matrix.problems or len(matrix.algorithms) < 2:
        return {}
    order, sizes = greedy_order(matrix.ranks), np.arange(1, len(matrix.problems) + 1)
    curve = {"size": sizes, "fitted_tau": tau_curve(matrix.ranks, order)}
    return {
        "reduced_suites": pl.DataFrame(
            {"place": sizes, "problem": np.array(matrix.problems)[order]}
        ),
        "reduction_curves": pl.DataFrame(curve | held_out_curves(matrix.ranks, families, seed)),
    }


def greedy_order(ranks: Floats) -> np.ndarray:
    """Order the problems so that each next one brings the mean ranks nearest to those of all."""
    # Times the number of problems, all deviations are multiples of a half, and ties stay exact.
    deviations = ranks * len(ranks) - ranks.sum(axis=0)
    left, total, order = list(range(len(ranks))), np.zeros(ranks.shape[1]), []
    while left:
        order.append(left.pop(np.square(total + deviations[left]).sum(axis=1).argmin()))
        total += deviations[order[-1]]
    return np.array(order)


def tau_curve(ranks: Floats, order: np.ndarray) -> Floats:
    """Return Kendall's tau-b between mean ranks on all problems and on each start of `order`.

    Where one side ties all the algorithms it is 0, and where both do it is 1.
    """
    first, second = np.triu_indices(ranks.shape[1], 1)
    signs = np.sign(np.cumsum((ranks[:, first] - ranks[:, second])[order], axis=0))
    untied = np.abs(signs).sum(axis=1)
    tau = signs @ signs[-1] / np.sqrt(np.maximum(untied * untied[-1], 1))
    return np.where(untied + untied[-1] == 0, 1.0, tau)


def held_out_sets(
    families: Sequence[str | None], rng: np.random.Generator
) -> tuple[list[np.ndarray], str]:
    """Mark the algorithms to leave out in turn: whole families, or else random halves."""
    count, labels = len(families), np.array([family or "" for family in families])
    whole = {
        str(name): labels == name
        for name in np.unique(labels)
        if name and FEWEST_ALGORITHMS <= (labels == name).sum() <= count - FEWEST_ALGORITHMS
    }
    if whole:
        return list(whole.values()), f"each of the families {listing(whole)}"
    halvings = _HALVINGS if count >= 2 * FEWEST_ALGORITHMS else 0
    halves = [rng.permutation(count) < count // 2 for _ in range(halvings)]
    return halves, f"{_HALVINGS} random halves"


def held_out_curves(
    ranks: Floats,
    families: Sequence[str | None],
    seed: int,
    choose: Callable[[Floats], np.ndarray] = greedy_order,
) -> dict[str, Any]:
    """Judge a way to order problems on algorithms that it did not see, beside random orders.

    Each side of a split is ranked among itself, so that neither leaks into the other.
    """
    rng = np.random.default_rng(seed)
    splits, description = held_out_sets(families, rng)
    if not splits:
        return {}
    orders = [rng.permutation(len(ranks)) for _ in range(_RANDOM_ORDERS)]
    chosen, random = [], []
    for left_out in splits:
        judges = average_ranks(ranks[:, left_out])
        chosen.append(tau_curve(judges, choose(average_ranks(ranks[:, ~left_out]))))
        random.append([tau_curve(judges, order) for order in orders])
    by_order = np.mean(random, axis=0)
    low, high = np.quantile(by_order, [0.05, 0.95], axis=0)
    return {
        "tau": np.mean(chosen, axis=0),
        "random_tau": by_order.mean(axis=0),
        "random_low": low,
        "random_high": high,
        "held_out": description,
    }
