"""The shipped ranks and features as a scenario for a selector. No warehouse is needed."""

import math

import polars as pl

from ....analytics.performance.ranks import RankMatrix
from ....analytics.performance.settings import AnalysisSettings
from ....analytics.selection.features import described_problem
from ....analytics.selection.scenario import Scenario
from ....models import reference

# The evaluations per dimension for which each shipped budget stands.
_BUDGETS = {"100D": 100, "1000D": 1000, "official": 10_000}
_RANKS = """
FROM reference.ranks
JOIN (SELECT DISTINCT collection, budget FROM reference.leaderboard WHERE algorithm = 'auto')
    USING (collection)
JOIN reference.problems USING (problem)
ORDER BY suite, dimension, problem
"""


def shipped_scenario(per_dimension: float | None) -> tuple[Scenario, str]:
    """Take every suite at the budget nearest by ratio, by default the official one, and name it."""
    wanted = per_dimension or _BUDGETS["official"]
    budget = min(_BUDGETS, key=lambda name: abs(math.log(_BUDGETS[name] / wanted)))
    ranks = reference.read(_RANKS).filter(budget=budget)
    matrix = RankMatrix.of(ranks)
    problems = pl.DataFrame(
        {
            "problem": info.pooled_key,
            "suite": info.suite,
            "function_group": info.function_group,
            "base_function": bases[0]
            if len(bases := info.base_functions) == 1
            else info.function_group,
            "dimension": info.dimension,
        }
        for info in filter(None, map(described_problem, matrix.problems))
    )
    scenario = Scenario(problems, matrix.algorithms, matrix.ranks, AnalysisSettings())
    return scenario.joined(reference.read("FROM reference.features")), budget
