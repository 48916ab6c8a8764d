"""Selectors, portfolios and smaller suites, for each collection whose ranks have changed."""

from typing import ClassVar

import polars as pl

from ....analytics.performance.loading import load_rank_matrix, load_settings
from ....analytics.performance.notes import Note, note_table
from ....analytics.selection import scenario
from ....analytics.selection.features import FEATURE_ROWS
from ....analytics.selection.portfolios import portfolio_tables
from ....analytics.selection.reduction import reduction_tables
from ....analytics.selection.validation import Trial, run_trial
from ....models.integrity import Scope
from ....models.units import Key, stored_units
from ....models.warehouse import Warehouse
from ...runtime.asset import CollectionAsset, Frames

# Vectors from different weights cannot be compared, so the weights that cover most are used.
_ENCODED = f"""
SELECT list(DISTINCT problem) AS problems {FEATURE_ROWS} AND weights IS NOT NULL
GROUP BY weights ORDER BY len(problems) DESC, weights LIMIT 1
"""
_FEATURE_UNITS = f"SELECT DISTINCT problem, feature_set, owner {FEATURE_ROWS} ORDER BY ALL"
_FAMILIES = "SELECT algorithm, family FROM entrants WHERE collection = ?"


class SelectorScores(CollectionAsset):
    """The share of the Oracle's margin that each selector gains on functions it never saw."""

    name = "selector_scores"
    group = "selection"
    deps = ("ranks", "problem_features")
    tables = ("selector_scores", "selector_choices", "analysis_notes")
    only: ClassVar[Scope] = {"asset": name}

    def units(self) -> dict[Key, object]:
        described, units = stored_units(self.warehouse, "problem_features"), {}
        for key, ranks in self.stored("ranks").items():
            used = self.warehouse.read(_FEATURE_UNITS, {"name": key[0]}).rows()
            units[key] = ranks, scenario.stable_subset(), [described.get(each) for each in used]
        return units

    def rows(self, key: Key) -> Frames:
        trials, notes = _trials(self.warehouse, *key)
        tasks = {name: [trial] for name, trial in trials.items()}
        results = dict(self.step.compute("Selectors", run_trial, tasks, lambda t: len(t.folds)))
        return _selector_rows({name: results[name][0] for name in trials}, notes)


class Portfolios(CollectionAsset):
    """The best k algorithms for each k, and each algorithm's marginal and Shapley contribution."""

    name = "portfolios"
    group = "selection"
    deps = ("oracle",)
    tables = ("portfolios", "contributions")

    def units(self) -> dict[Key, str]:
        return self.stored("oracle")

    def rows(self, key: Key) -> Frames:
        matrix = load_rank_matrix(self.warehouse, *key)
        return portfolio_tables(matrix.algorithms, matrix.ranks)


class ReducedSuites(CollectionAsset):
    """The problems in the order that best preserves the ranking, and how well each size does."""

    name = "reduced_suites"
    group = "selection"
    deps = ("ranks",)
    tables = ("reduced_suites", "reduction_curves")

    def units(self) -> dict[Key, str]:
        return self.stored("ranks")

    def rows(self, key: Key) -> Frames:
        matrix = load_rank_matrix(self.warehouse, *key)
        known = dict(self.warehouse.read(_FAMILIES, key).iter_rows())
        families = [known[name] for name in matrix.algorithms]
        return reduction_tables(matrix, families, load_settings(self.warehouse, *key).seed)


def _trials(
    warehouse: Warehouse, collection: str
) -> tuple[dict[scenario.TrialKey, Trial], list[Note]]:
    encoded = warehouse.read(_ENCODED, {"name": collection})["problems"].to_list()
    loaded = scenario.Scenario.load(warehouse, collection)
    return scenario.plan_trials(loaded, encoded[0] if encoded else [])


def _selector_rows(
    results: dict[scenario.TrialKey, tuple[dict[str, object], pl.DataFrame]], notes: list[Note]
) -> Frames:
    scores, choices = [], []
    for (scope, protocol, feature_set, model), (score, chosen) in results.items():
        key = {"selector": f"{model}_{feature_set}", "protocol": protocol, "scope": scope}
        scores.append(key | {"model": model, "feature_set": feature_set} | score)
        choices.append(chosen.with_columns(**{name: pl.lit(value) for name, value in key.items()}))
    numbered = note_table(notes).with_row_index("note", 1)
    return {
        "selector_scores": pl.DataFrame(scores, infer_schema_length=None),
        "selector_choices": pl.concat(choices) if choices else pl.DataFrame(),
        "analysis_notes": numbered.with_columns(asset=pl.lit(SelectorScores.name)),
    }
