"""Which algorithm to run on a user's problem, given a sample of it."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import polars as pl

from ...models.warehouse import Warehouse
from ...transforms import ela
from ...transforms.errors import InputError
from ...transforms.optimizers import ALGORITHMS
from ...transforms.sample import Sample, comparable_features, usual_density
from ...transforms.wording import span
from ..performance.arithmetic import Floats, average_ranks
from .features import described_problem, official_ela
from .scenario import ELA, Scenario
from .selectors import fit_scaling, fit_selector
from .validation import best_first, run_trial

#: Fixed beforehand: taking whichever selector scored best would overstate its score.
MODEL = "forest"
_FAMILIAR_QUANTILE = 0.95

_CANDIDATES = """
SELECT collection, origin, list(DISTINCT algorithm ORDER BY algorithm) AS algorithms
FROM ranks JOIN collections USING (collection)
WHERE problem IN (SELECT unnest($problems::TEXT[]) UNION SELECT problem FROM problem_features)
    AND (origin = 'study' OR list_contains($built_in, algorithm))
GROUP BY collection, origin HAVING count(DISTINCT algorithm) > 1
ORDER BY count(*) DESC, collection
"""
# On each problem, the checkpoint that all the algorithms have which is nearest by ratio.
_AT_BUDGET = """
SELECT problem, evaluations, any_value(measure) AS measure, list(mean ORDER BY algorithm) AS means
FROM fixed_budget_curves JOIN ranks USING (collection, algorithm, problem)
WHERE collection = $collection AND list_contains($algorithms, algorithm) AND evaluations > 0
GROUP BY problem, evaluations HAVING count(*) = len($algorithms)
QUALIFY row_number() OVER (
    PARTITION BY problem ORDER BY abs(ln(evaluations / $budget)), evaluations
) = 1
"""


@dataclass(frozen=True)
class Recommendation:
    """The algorithms from best to worst, and the reasons for that order.

    Attributes:
        ranking: `algorithm`, its `mean_rank` over the collection and its `predicted_rank`.
        score: The selector's measures, as in `selector_scores`; empty if it cannot be scored.
        warnings: Why the order is by mean rank and not by the selector; empty if it is trusted.
        checkpoints: The evaluations at which the problems were ranked, in words.
    """

    ranking: pl.DataFrame
    score: dict[str, Any]
    warnings: list[str]
    checkpoints: str


def runnable_fields(warehouse: Warehouse) -> pl.DataFrame:
    """List the collections with two `algorithms` that can be run here, the largest first."""
    ranked = warehouse.read("SELECT DISTINCT problem FROM ranks")["problem"]
    given = {"problems": list(filter(described_problem, ranked)), "built_in": list(ALGORITHMS)}
    return warehouse.read(_CANDIDATES, given)


def recommend(
    warehouse: Warehouse, sample: Sample, collection: str, budget: int | None = None
) -> Recommendation:
    """Rank the runnable algorithms for a sample, whose evaluations count against `budget`."""
    field = runnable_fields(warehouse).filter(collection=collection)
    if field.is_empty():
        raise InputError(
            f"{collection} has no two algorithms that you can run, ranked on problems that have "
            "features. `--collection baselines` learns from the shipped runs."
        )
    scenario = Scenario.load(warehouse, collection, field["algorithms"][0].to_list())
    checkpoints = "at the end of their runs"
    if budget is not None:
        scenario, checkpoints = _at_budget(
            warehouse, collection, scenario, remaining_budget(sample, budget)
        )
    return rank_for(sample, scenario, "leave_group_out", checkpoints)


def rank_for(sample: Sample, scenario: Scenario, protocol: str, checkpoints: str) -> Recommendation:
    """Follow the selector if it shows a gain under the protocol, and the sample is familiar."""
    scenario, own = _comparable(scenario, sample)
    trial = scenario.trial(MODEL, ELA, scenario.folds(protocol))
    score = run_trial(trial)[0] if trial.folds else {}
    predicted = fit_selector(MODEL, trial.features, scenario.ranks, scenario.settings.seed)(own)
    warnings = _score_warnings(score) + _novelty_warnings(scenario, sample.dimension, own)
    means = scenario.ranks.mean(axis=0)
    order = best_first(means[None] if warnings else predicted, scenario.ranks)[0]
    ranking = pl.DataFrame(
        {"algorithm": scenario.algorithms, "mean_rank": means, "predicted_rank": predicted[0]}
    )
    return Recommendation(ranking[order], score, warnings, checkpoints)


def remaining_budget(sample: Sample, budget: int) -> int:
    if budget <= len(sample.y):
        raise InputError(
            f"The sample has spent {len(sample.y):,} evaluations, which leaves nothing of a budget "
            f"of {budget:,}. Give the whole budget, the sample included."
        )
    return budget - len(sample.y)


def _at_budget(
    warehouse: Warehouse, collection: str, scenario: Scenario, budget: int
) -> tuple[Scenario, str]:
    given = {"collection": collection, "algorithms": scenario.algorithms, "budget": float(budget)}
    nearest = scenario.problems.select("problem").join(
        warehouse.read(_AT_BUDGET, given), on="problem", how="left", maintain_order="left"
    )
    found = nearest.drop_nulls()
    if found.is_empty():
        raise InputError(
            f"{collection} has no checkpoints to rank at a budget. Leave out --budget."
        )
    ranks = np.array(
        [
            average_ranks(np.array(means), scenario.settings.tolerance(measure))
            for means, measure in found["means", "measure"].iter_rows()
        ]
    )
    spent = found["evaluations"].to_numpy()
    words = (
        f"after {span(spent.min(), spent.max())} evaluations, the checkpoints nearest the "
        f"{budget:,} left"
    )
    kept = scenario.restricted(nearest["means"].is_not_null().to_numpy())
    return replace(kept, ranks=ranks), words


def _comparable(scenario: Scenario, sample: Sample) -> tuple[Scenario, Floats]:
    """Describe both sides with the same points per dimension, on which many features depend."""
    usual = usual_density(sample.dimension)
    density = min(usual, len(sample.y) // sample.dimension)
    if density < usual:
        found = list(map(described_problem, scenario.problems["problem"]))
        if not (problems := list(filter(None, found))):
            raise InputError(
                f"The collection's problems are your own, and their features are stored for "
                f"{usual * sample.dimension:,} points. Give a sample of at least that size."
            )
        scenario = scenario.restricted(np.array([info is not None for info in found]))
        values = official_ela(problems, density)
        thinner = pl.DataFrame(values, list(ela.FEATURE_NAMES), orient="row")
        scenario = replace(scenario, problems=scenario.problems.with_columns(thinner))
    own = comparable_features([sample], density, 1)[0]
    return scenario, own[:, [ela.FEATURE_NAMES.index(name) for name in ELA]]


def _score_warnings(score: dict[str, Any]) -> list[str]:
    if not score:
        return ["The collection has too few functions to test a selector on."]
    if (score["low"] or 0) <= 0 or score["mean_rank"] >= score["hindsight_rank"]:
        return ["The selector is not measurably better than the single best solver."]
    return []


def _novelty_warnings(scenario: Scenario, dimension: int, own: Floats) -> list[str]:
    """An unfamiliar sample lies further from all problems than they do from other groups."""
    from scipy.spatial.distance import cdist

    dimensions, groups = (
        scenario.problems[name].to_numpy() for name in ("dimension", "function_group")
    )
    outside = "The sample lies outside what the selector has seen"
    if not dimensions.min() <= dimension <= dimensions.max():
        seen = span(dimensions.min(), dimensions.max())
        return [f"{outside}: it has dimension {dimension}, and the problems have {seen}."]
    scale = fit_scaling(scenario.values(ELA))
    known = scale(scenario.values(ELA))
    between = np.where(groups[:, None] == groups, np.inf, cdist(known, known, "cityblock"))
    usual = np.quantile(between.min(axis=1), _FAMILIAR_QUANTILE, method="higher")
    undefined = (
        np.isnan(own).sum() > np.isnan(scenario.values(ELA)).sum(axis=1).max() + len(ELA) // 4
    )
    if undefined or cdist(scale(own), known, "cityblock").min() > usual:
        return [f"{outside}: its features are unlike those of any problem."]
    return []
