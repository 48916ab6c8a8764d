"""The best few algorithms to keep, and what each adds. A portfolio scores its lowest rank."""

import numpy as np
import polars as pl

from ..performance.arithmetic import Floats

# A count, not a time, so that the answer does not depend on the machine.
_MOST_NODES = 2000


def portfolio_tables(algorithms: list[str], ranks: Floats) -> dict[str, pl.DataFrame]:
    """Return the rows of `portfolios` and `contributions`, for (problems, algorithms) ranks."""
    if not ranks.size:
        return {}
    rows = []
    single_best, oracle = ranks.mean(axis=0).min(), ranks.min(axis=1).mean()
    for members, proven in best_portfolios(ranks):
        score = ranks[:, members].min(axis=1).mean()
        closed = (single_best - score) / (single_best - oracle) if single_best > oracle else None
        rows.append((len(members), [algorithms[m] for m in members], score, closed, proven))
    schema = {
        "size": pl.Int32,
        "algorithms": pl.List(pl.String),
        "mean_rank": pl.Float64,
        "gap_closed": pl.Float64,
        "proven": pl.Boolean,
    }
    parts = {"marginal": marginal_contributions(ranks), "shapley": shapley_values(ranks)}
    return {
        "portfolios": pl.DataFrame(rows, schema, orient="row"),
        "contributions": pl.DataFrame({"algorithm": algorithms, **parts}),
    }


def best_portfolios(ranks: Floats) -> list[tuple[list[int], bool]]:
    """Return the best columns of each number, and whether that is proven.

    Where adding one algorithm to the previous portfolio is as good as any, that is preferred.
    """

    def total(members: list[int]) -> float:
        return float(ranks[:, members].min(axis=1).sum())

    by_merit = np.argsort(ranks.mean(axis=0), kind="stable").tolist()
    members, portfolios = [], []
    for size in range(1, len(by_merit) + 1):
        members = min(([*members, new] for new in by_merit if new not in members), key=total)
        proven = True
        if size > 1 and total(members) > total(by_merit):
            solved, proven = _solve(ranks, size)
            members = min(members, solved or members, key=total)
        portfolios.append((sorted(members, key=by_merit.index), proven))
    return portfolios


def marginal_contributions(ranks: Floats) -> Floats:
    """Return what the Oracle's mean rank rises by without each algorithm, ranks staying fixed."""
    if ranks.shape[1] == 1:
        return np.zeros(1)
    best, second = np.sort(ranks, axis=1)[:, :2].T
    return ((ranks == best[:, None]) * (second - best)[:, None]).mean(axis=0)


def shapley_values(ranks: Floats) -> Floats:
    """Return exact Shapley values of the game n - (mean lowest rank), for n algorithms.

    On one problem each step up in rank is shared equally by the algorithms that reach it
    (Littlechild and Owen 1973; Fréchette et al. 2016).
    """
    count = ranks.shape[1]
    worst_first = np.argsort(-ranks, axis=1, kind="stable")
    steps = np.diff(count - np.take_along_axis(ranks, worst_first, axis=1), axis=1, prepend=0)
    values = np.empty(ranks.shape)
    np.put_along_axis(
        values, worst_first, np.cumsum(steps / np.arange(count, 0, -1), axis=1), axis=1
    )
    return values.mean(axis=0)


def _solve(ranks: Floats, size: int) -> tuple[list[int], bool]:
    """Solve the p-median problem: which algorithms are kept, and which serves each problem."""
    from scipy import sparse
    from scipy.optimize import Bounds, LinearConstraint, milp

    problems, algorithms = ranks.shape
    is_kept = np.concatenate([np.ones(algorithms), np.zeros(ranks.size)])
    served_once = sparse.hstack(
        [
            sparse.csr_array((problems, algorithms)),
            sparse.kron(sparse.eye(problems), np.ones((1, algorithms))),
        ]
    )
    only_by_kept = sparse.hstack(
        [-sparse.kron(np.ones((problems, 1)), sparse.eye(algorithms)), sparse.eye(ranks.size)]
    )
    result = milp(
        np.concatenate([np.zeros(algorithms), ranks.ravel()]),
        integrality=is_kept,
        bounds=Bounds(0, 1),
        constraints=[
            LinearConstraint(is_kept, size, size),
            LinearConstraint(served_once, 1, 1),
            LinearConstraint(only_by_kept, ub=0),
        ],
        options={"mip_rel_gap": 0, "node_limit": _MOST_NODES},
    )
    kept = [] if result.x is None else np.flatnonzero(result.x[:algorithms] > 0.5).tolist()
    return kept, bool(result.success)
