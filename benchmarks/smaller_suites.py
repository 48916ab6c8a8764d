"""Try three ways to choose a smaller suite on the shipped runs, against chance.

    python benchmarks/smaller_suites.py

Each way chooses 20 problems, or a third if that is fewer, from the ranks of half of the optimisers.
It is judged by Kendall's tau among the other half, over 20 halvings. The last column is what a way
must pass to beat 95% of random subsets.
"""

from collections.abc import Callable

import numpy as np
import polars as pl
from scipy.spatial.distance import cdist

from cecatlas.analytics.performance.latent import latent_factors
from cecatlas.analytics.performance.ranks import RankMatrix
from cecatlas.analytics.selection.reduction import greedy_order, held_out_curves
from cecatlas.models import reference
from cecatlas.transforms.objective import FloatArray

FACTORS = 5


def by_cost(ranks: FloatArray, cost: Callable[[FloatArray, list[int]], FloatArray]) -> np.ndarray:
    """Add the cheapest problem each time. `cost` gets the latent distances and those chosen."""
    factors = latent_factors(ranks, FACTORS)
    places = factors.problems * factors.singular_values
    distances, order = cdist(places, places), []
    for _ in places:
        costs = cost(distances, order)
        costs[order] = np.inf
        order.append(int(costs.argmin()))
    return np.array(order)


def medoids(distances: FloatArray, chosen: list[int]) -> FloatArray:
    """Every problem should lie near a chosen one."""
    return np.minimum(distances, distances[chosen].min(axis=0, initial=np.inf)).sum(axis=1)


def density(distances: FloatArray, chosen: list[int]) -> FloatArray:
    """The chosen problems should be spread as all are: this lowers their energy distance."""
    return distances.mean(axis=1) - distances[chosen].sum(axis=0) / (len(chosen) + 1)


WAYS = {
    "mean ranks": greedy_order,
    "medoids": lambda ranks: by_cost(ranks, medoids),
    "density": lambda ranks: by_cost(ranks, density),
}


def main() -> None:
    rows = []
    shipped = reference.read(
        "FROM reference.ranks JOIN reference.problems USING (problem) "
        "ORDER BY collection, suite, dimension, problem"
    )
    for (name,), ranks in shipped.group_by("collection", maintain_order=True):
        matrix = RankMatrix.of(ranks)
        size, unknown = min(20, len(matrix.problems) // 3), [None] * len(matrix.algorithms)
        curves = {way: held_out_curves(matrix.ranks, unknown, 1, WAYS[way]) for way in WAYS}
        taus = {way: curve["tau"][size - 1] for way, curve in curves.items()}
        chance = {key: curves["medoids"][key][size - 1] for key in ("random_tau", "random_high")}
        rows.append({"collection": name, "size": size} | taus | chance)
    table = pl.DataFrame(rows)
    with pl.Config(tbl_rows=-1, float_precision=3, tbl_formatting="MARKDOWN"):
        print(table, table.drop("collection", "size").mean(), sep="\n")
        print(table.select(pl.col(*WAYS) > pl.col("random_high")).sum())


if __name__ == "__main__":
    main()
