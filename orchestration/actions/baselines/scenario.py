"""The shipped ranks and features as a scenario for a selector. No warehouse is needed."""

import math

import polars as pl

from ....analytics.performance.ranks import rank_matrix
from ....analytics.performance.settings import AnalysisSettings
from ....analytics.selection.features import described_problem
from ....analytics.selection.scenario import Scenario
from . import features
from .shards import RANKS

# The evaluations per dimension for which each shipped budget stands.
_BUDGETS = {"100D": 100, "1000D": 1000, "official": 10_000}


def shipped_scenario(per_dimension: float | None) -> tuple[Scenario, str]:
    """Take every suite at the budget nearest by ratio, by default the official one, and name it."""
    wanted = per_dimension or _BUDGETS["official"]
    budget = min(_BUDGETS, key=lambda name: abs(math.log(_BUDGETS[name] / wanted)))
    has_auto = (pl.col("algorithm") == "auto").any().over("collection")
    matrix = rank_matrix(
        pl.read_parquet(RANKS).filter(has_auto, budget=budget).rename({"rank": "mean"})
    )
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
    ela = pl.read_parquet(features.FILE, glob=False).filter(feature_set="ela")
    scenario = Scenario(problems, matrix.algorithms, matrix.ranks, AnalysisSettings())
    return scenario.joined(ela.pivot("feature", index="problem", values="value")), budget
