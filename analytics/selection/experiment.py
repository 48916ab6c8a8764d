"""Scoring any selectors with any features and folds, beside one that knows no features."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import polars as pl

from ...transforms.errors import InputError
from ...transforms.wording import listing
from ..performance.arithmetic import Floats
from ..performance.notes import some_problems
from .feature_tables import FeatureTable
from .scenario import BASELINE, Scenario
from .validation import Fold, Trial, run_trial, score_choices


@dataclass(frozen=True)
class Findings:
    """Rows like those of `selector_scores` and `selector_choices`, and what to know of them."""

    scores: pl.DataFrame
    choices: pl.DataFrame
    remarks: list[str]


def stacked(rank: Callable[[Sequence[str]], list[Scenario]], algorithms: Sequence[str]) -> Scenario:
    """Put collections' rows below each other, ranked among algorithms that all of them have.

    Args:
        rank: Ranks some algorithms, or without any the field, in each collection.
        algorithms: Those to choose from; by default all that are shared.
    """
    parts = rank(algorithms)
    shared = [name for name in parts[0].algorithms if all(name in p.algorithms for p in parts)]
    for name in (name for name in algorithms if name not in shared):
        known = listing(sorted(set.intersection(*({*p.algorithms} for p in rank(())))), most=30)
        raise InputError(
            f"{name!r} is unknown in a collection, or lacks some of its problems. "
            f"Choose from: {known or 'none'}."
        )
    if len(shared) < 2:
        raise InputError("Selection needs two algorithms that are ranked in every collection.")
    if any(part.algorithms != shared for part in parts):
        return stacked(rank, shared)
    problems = pl.concat([part.problems for part in parts], how="vertical_relaxed")
    return Scenario(problems, shared, np.vstack([p.ranks for p in parts]), parts[0].settings)


def with_features(scenario: Scenario, tables: Mapping[str, FeatureTable]) -> Scenario:
    """Keep the problems that have every set of features, so that all scores can be compared."""
    for table in tables.values():
        scenario = scenario.joined(table.values.select("problem"))
    if scenario.problems.is_empty():
        raise InputError(f"No ranked problem has the features {listing(tables)}.")
    return scenario


def score_selectors(
    scenario: Scenario,
    tables: Mapping[str, FeatureTable],
    models: Mapping[str, Any],
    protocols: Mapping[str, list[Fold]],
    charged: Mapping[str, Floats],
) -> Findings:
    """Score each model with each table under each protocol, for each collection and for all.

    `charged` has, for any of the tables, the ranks that remain after paying for its sample.
    """
    scores, choices = [], []
    collections = scenario.problems["collection"]
    for protocol, folds in protocols.items():
        for name, trial in _trials(scenario, tables, models, folds, charged):
            labels, rows = {"selector": name, "protocol": protocol}, trial.scored_rows
            score, chosen = run_trial(trial)
            origin = collections.gather(rows)
            choices.append(pl.DataFrame(labels).join(chosen.with_columns(origin), how="cross"))
            scores.append(labels | {"collection": "all"} | score)
            for each in origin.unique().sort() if collections.n_unique() > 1 else ():
                part = score_choices(trial, chosen.filter(origin == each), rows[origin == each])
                scores.append(labels | {"collection": each} | part)
    unneeded = ["function_groups", *(["collection"] if collections.n_unique() == 1 else [])]
    table = pl.DataFrame(scores, infer_schema_length=None).drop(unneeded)
    return Findings(table, pl.concat(choices), _remarks(scenario, tables, charged))


def _trials(
    scenario: Scenario,
    tables: Mapping[str, FeatureTable],
    models: Mapping[str, Any],
    folds: list[Fold],
    charged: Mapping[str, Floats],
) -> Iterator[tuple[str, Trial]]:
    baseline = scenario.trial("forest", BASELINE, folds)
    keys = scenario.problems.select("problem")
    for name, table in tables.items():
        rows = keys.join(table.values, on="problem", maintain_order="left")
        values = rows.drop("problem").cast(pl.Float64).to_numpy()
        if _has_several_budgets(scenario):
            values = np.column_stack([values, baseline.features])
        for label, model in models.items():
            trial = replace(baseline, model=model, features=values, charged=charged.get(name))
            yield f"{label}_{name}", trial
    yield "forest_dimension", baseline


def _has_several_budgets(scenario: Scenario) -> bool:
    return scenario.problems["problem"].is_duplicated().any()


def _remarks(
    scenario: Scenario, tables: Mapping[str, FeatureTable], charged: Mapping[str, Floats]
) -> list[str]:
    remarks = [remark for table in tables.values() for remark in table.remarks]
    if scenario.left_out:
        remarks.append(f"Left out for lack of features: {some_problems(list(scenario.left_out))}.")
    if _has_several_budgets(scenario):
        remarks.append("Problems recur, so every selector also knows the dimension and the budget.")
    paid = (
        "A selector's algorithm stops early by the evaluations of its sample, and is ranked among "
        "the others' final results."
    )
    remarks.append(paid if charged else "No selector pays for its sample; --charge makes them.")
    return list(dict.fromkeys(remarks))
