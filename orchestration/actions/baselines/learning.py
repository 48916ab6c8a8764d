"""The study `auto-rule` at each of its budgets, and the rule that is learned from its runs."""

import json
from collections.abc import Mapping
from importlib import metadata
from pathlib import Path

import polars as pl
import polars.selectors as cs

from ....analytics.captioned import CaptionedTable
from ....analytics.performance.loading import load_results
from ....analytics.performance.results import final_results
from ....analytics.selection.rule_learning import PlanRuns
from ....analytics.selection.scenario import problem_facts
from ....analytics.selection.validation import gap_closed
from ....models.warehouse import Warehouse
from ....transforms.errors import InputError
from ....transforms.files import atomic_replace
from ....transforms.optimizers import ALGORITHMS
from ...result import Result
from ...study import Study, load_study

#: The evaluations per dimension for which each budget stands in the rule.
BUDGETS = {"30D": 30, "100D": 100, "400D": 400, "1000D": 1000, "official": 10_000}


def budget_studies(study: Study) -> dict[str, Study]:
    """Copy the study for each of `BUDGETS`, under names such as `auto-rule-100d`."""
    if len(_plans(study)) < 2:
        raise InputError(f"{study.name} has no plans of auto to choose from. Copy auto-rule.toml.")
    keys = study.model_dump(exclude_unset=True)
    return {
        budget: load_study(
            keys
            | {"name": f"{study.name}-{budget.lower()}"}
            | {"algorithms": keys["algorithms"] | {"budget": budget}}
        )
        for budget in BUDGETS
    }


def learned_rule(warehouse: Warehouse, studies: Mapping[str, Study], out: Path | None) -> Result:
    """Give the rule that all suites teach, and the scores of those learned with one left out."""
    plans, scores, ranks = [], [], []
    for budget, study in studies.items():
        runs = _plan_runs(warehouse, study)
        place = {"budget": budget, "per_dimension": BUDGETS[budget]}
        for lowest, label in runs.learn().items():
            plans.append(place | {"from_dimension": lowest, "plan": runs.plans[label]})
        for score, by_problem in runs.judge():
            scores.append({"budget": budget} | score)
            ranks.append(by_problem)
    if not scores:
        raise InputError("No suite can be left out. Give the study problems of several suites.")
    study = next(iter(studies.values()))
    overall = pl.DataFrame([gap_closed(pl.concat(ranks), study.analysis)])
    overall, scores = (
        frame.with_columns(cs.float().round(4)) for frame in (overall, pl.DataFrame(scores))
    )
    if out:
        parts = {"plans": plans, "overall": overall.to_dicts(), "scores": scores.to_dicts()}
        _write(out, study, parts)
    return _result(pl.DataFrame(plans), scores, overall)


def _plans(study: Study) -> dict[str, str]:
    entries = study.algorithms.entries() if study.algorithms else []
    return {
        e.label: e.options["plan"] for e in entries if e.algorithm == "auto" and "plan" in e.options
    }


def _plan_runs(warehouse: Warehouse, study: Study) -> PlanRuns:
    results = load_results(warehouse, study.name, for_scores=False, pooled=False)
    finals = final_results(results, study.analysis)
    problems = problem_facts(warehouse).join(finals, on="problem", how="semi").sort("problem")
    return PlanRuns(finals, _plans(study), problems, study.analysis)


def _write(out: Path, study: Study, parts: Mapping[str, list[dict[str, object]]]) -> None:
    origin = {
        "seed": study.seed,
        "runs": study.algorithms and study.algorithms.runs,
        "auto": ALGORITHMS["auto"].version,
        **{name: metadata.version(name) for name in ("cecatlas", "numba", "numpy")},
    }
    blocks = [f'"origin": {json.dumps(origin)}'] + [
        f'"{name}": [\n' + ",\n".join(map(json.dumps, rows)) + "\n]" for name, rows in parts.items()
    ]
    with atomic_replace(out) as temporary:
        temporary.write_text("{\n" + ",\n".join(blocks) + "\n}\n", encoding="utf-8")


def _result(plans: pl.DataFrame, scores: pl.DataFrame, overall: pl.DataFrame) -> Result:
    leads = scores.filter(pl.col("mean_rank") < pl.col("other_rank")).height
    text = f"auto has the best mean rank in {leads} of {scores.height} trials on a suite left out."
    if (shares := overall.row(0))[0] is not None:
        text += " In all it closes {:.0%} of the gap ({:.0%} to {:.0%}).".format(*shares)
    gap = (
        "gap_closed: 1 is the Oracle and 0 the single best solver, both chosen on half of the runs "
        "and ranked on the rest. low and high are its interval over function groups."
    )
    tables = [
        CaptionedTable("rule", "The plans that all suites teach", plans),
        CaptionedTable("scores", "Each suite, with plans learned without it", scores, [gap], False),
    ]
    return Result(text, tables, frames={"overall": overall})
