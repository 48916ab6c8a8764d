"""A collection's ranks beside its problems' features, and the trials that they allow."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, Self

import numpy as np
import polars as pl

from ...models.warehouse import Warehouse
from ...transforms import ela
from ..performance.arithmetic import Floats
from ..performance.loading import load_rank_matrix, load_settings
from ..performance.notes import Note, some_problems
from ..performance.ranks import RankMatrix
from ..performance.settings import AnalysisSettings
from ..trust.known import stable_subset
from .features import own_features, stored_features
from .selectors import MODELS
from .validation import (
    FEWEST_GROUPS,
    LEAVE_INSTANCE_OUT,
    PROTOCOLS,
    Fold,
    Trial,
    instance_folds,
    make_folds,
)

#: The ELA features that say something about the function.
ELA = tuple(name for name in ela.FEATURE_NAMES if name not in ela.X_ONLY_FEATURES)

#: All that the selector knows beside which every other is scored.
BASELINE = ("dimension", "budget_per_dimension")

# The first release stored BBOB's problems without a group.
_FACTS = """
SELECT problem, suite,
    coalesce(function_group, suite || '_f' || function, problem) AS function_group,
    if(len(base_functions) = 1, base_functions[1], coalesce(function_group, problem))
        AS base_function,
    dimension, instance_number
FROM problems
"""
_BUDGETS = """
SELECT unnest([problem, pooled_problem]) AS problem, budget
FROM (SELECT problem, max(budget) AS budget FROM runs WHERE collection = ? GROUP BY problem)
    JOIN problems USING (problem)
"""

#: A trial's scope, protocol, feature set and model.
TrialKey = tuple[str, str, str, str]


def problem_facts(warehouse: Warehouse) -> pl.DataFrame:
    """Return what folds are made from. A function of several parts is its own `base_function`."""
    return warehouse.read(_FACTS)


@dataclass(frozen=True, eq=False)
class Scenario:
    """What a selector can learn from.

    Attributes:
        problems: The `problem_facts`, `collection`, `budget`, `budget_per_dimension`, and a
            column per feature.
        ranks: (problems, algorithms), in those rows' order.
        left_out: Ranked problems that have no features.
        own_sets: The features in each of the study's own feature sets.
    """

    problems: pl.DataFrame
    algorithms: list[str]
    ranks: Floats
    settings: AnalysisSettings
    left_out: Sequence[str] = ()
    own_sets: Mapping[str, list[str]] = field(default_factory=dict)

    @classmethod
    def load(cls, warehouse: Warehouse, collection: str, algorithms: Sequence[str] = ()) -> Self:
        """Read the ranks of all algorithms or of some, and the rows of `problem_features`."""
        with warehouse.reading():
            matrix = load_rank_matrix(warehouse, collection, algorithms)
            described = cls.of(warehouse, collection, matrix).joined(
                stored_features(warehouse, collection)
            )
            return replace(described, own_sets=own_features(warehouse, collection))

    @classmethod
    def of(cls, warehouse: Warehouse, collection: str, matrix: RankMatrix) -> Self:
        """Set ranks beside the facts of their problems, without any features."""
        budgets = warehouse.read(_BUDGETS, [collection]).group_by("problem").max()
        facts = problem_facts(warehouse).join(budgets, on="problem", how="left")
        rows = (
            pl.DataFrame({"problem": matrix.problems}, {"problem": pl.String})
            .join(facts, on="problem", how="left", maintain_order="left")
            .with_columns(
                collection=pl.lit(collection),
                budget_per_dimension=pl.col("budget") / pl.col("dimension"),
            )
        )
        return cls(rows, matrix.algorithms, matrix.ranks, load_settings(warehouse, collection))

    def joined(self, features: pl.DataFrame) -> Self:
        """Add a frame's columns, and leave out the problems for which it has no row."""
        keys = self.problems["problem"]
        has_row = keys.is_in(features["problem"].implode())
        kept = self.restricted(has_row.to_numpy())
        problems = kept.problems.join(features, on="problem", maintain_order="left")
        left_out = sorted({*self.left_out, *keys.filter(~has_row)})
        return replace(kept, problems=problems, left_out=left_out)

    def folds(self, protocol: str) -> list[Fold]:
        if protocol == LEAVE_INSTANCE_OUT:
            return instance_folds(self.problems["instance_number"].to_numpy())
        labels = self.problems.select("function_group", "suite", "base_function")
        return make_folds(protocol, *(column.to_list() for column in labels))

    def values(self, features: Sequence[str]) -> Floats:
        """Return (problems, features) values, NaN where undefined."""
        return self.problems.select(pl.col(features).cast(pl.Float64)).to_numpy()

    def trial(self, model: Any, features: Sequence[str], folds: list[Fold]) -> Trial:
        labels, values = self.problems.select("problem", "function_group"), self.values(features)
        return Trial(model, labels, self.algorithms, values, self.ranks, folds, self.settings)

    def restricted(self, keep: np.ndarray) -> Self:
        """Keep the problems that a mask marks."""
        return replace(self, problems=self.problems.filter(keep), ranks=self.ranks[keep])


def plan_trials(
    scenario: Scenario, encoded: Sequence[str]
) -> tuple[dict[TrialKey, Trial], list[Note]]:
    """List every selector under each protocol that the problems allow, and say what is withheld.

    Args:
        scenario: The collection.
        encoded: The problems that have vectors from one DoE2Vec encoder.
    """
    notes = []
    if scenario.left_out:
        message = (
            "Only problems that can be evaluated here get features, so selection leaves out "
            f"{some_problems(scenario.left_out)}. `select --features` takes a table of your own."
        )
        notes.append(Note("selection", "left_out", message))
    if len(scenario.algorithms) < 2 or scenario.problems.is_empty():
        message = "Selection needs two algorithms, ranked on problems that have features."
        return {}, [*notes, Note("selection", "withheld", message)]
    trials = {}
    for scope, (part, feature_sets) in _scopes(scenario, encoded).items():
        for protocol in PROTOCOLS:
            folds = part.folds(protocol)
            if scope == "all":
                notes += _unscored(part, protocol, folds)
            trials |= {
                (scope, protocol, name, model): part.trial(model, features, folds)
                for name, features in feature_sets.items()
                for model in (["forest"] if name == "dimension" else MODELS)
                if folds
            }
    return trials, notes


def _scopes(
    scenario: Scenario, encoded: Sequence[str]
) -> dict[str, tuple[Scenario, dict[str, Sequence[str]]]]:
    """DoE2Vec is compared with the other feature sets on the problems that it covers."""
    common: dict[str, Sequence[str]] = {
        "ela": ELA,
        "ela_stable": stable_subset(),
        **scenario.own_sets,
        "dimension": BASELINE,
    }
    vectors = {
        "doe2vec": [name for name in scenario.problems.columns if name.startswith("doe2vec")]
    }
    covered = scenario.problems["problem"].is_in(list(encoded)).to_numpy()
    if covered.all():
        return {"all": (scenario, common | vectors)}
    scopes = {"all": (scenario, common)}
    if covered.any():
        scopes["encoded"] = scenario.restricted(covered), common | vectors
    return scopes


def _unscored(scenario: Scenario, protocol: str, folds: list[Fold]) -> list[Note]:
    why = f"fewer than {FEWEST_GROUPS} other function groups are left to learn from"
    if not folds:
        return [Note("selection", "withheld", f"{protocol} is withheld: {why}.")]
    unscored = np.delete(
        scenario.problems["problem"].to_numpy(), np.concatenate([f.test for f in folds])
    )
    message = f"{protocol} leaves out {some_problems(unscored.tolist())}: {why}."
    return [Note("selection", "left_out", message)] if len(unscored) else []
