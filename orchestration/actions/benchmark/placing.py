"""Setting a benchmark's stored runs beside the shipped ones."""

from dataclasses import replace
from typing import TYPE_CHECKING

import polars as pl

from ....analytics.captioned import with_footnote
from ....analytics.performance import overview
from ....analytics.performance.analysis import Analysis
from ....analytics.performance.anytime_overview import aocc_lines, mean_areas
from ....analytics.performance.centre_bias import centre_bias_lines, load_centre_bias
from ....analytics.performance.loading import load_labels, load_results, load_shipped_results
from ....analytics.performance.paper_tables import paper_tables
from ....analytics.performance.placement import placement_lines
from ....analytics.performance.pooling import pool_instances
from ....analytics.performance.results import Results
from ....models.warehouse import Warehouse
from ....transforms.optimizers import ALGORITHMS
from ....transforms.wording import counted, listing, span
from ...defs.runs.plan import RunPlan
from ...result import Result
from ..summary import wrapped
from .request import Benchmark

if TYPE_CHECKING:
    from ..paper import Paper

_ASKED = """
SELECT algorithm, problem, run,
    row_number() OVER (PARTITION BY algorithm, problem ORDER BY run)::INTEGER AS number
FROM runs WHERE collection = ? AND [algorithm, problem, source_hash] IN (SELECT unnest(?))
QUALIFY number <= ?
"""


def placed(
    warehouse: Warehouse, benchmark: Benchmark, notes: list[str], paper: "Paper | None" = None
) -> Result:
    """Give the place of each of the user's optimisers, with the ranking and their tests."""
    results, labels = _field(warehouse, benchmark)
    analysis = Analysis(results, equal_runs=True)
    tables, settings = analysis.standings, analysis.settings
    labels = overview.in_ranking_order(tables, labels)
    bias = load_centre_bias(warehouse, benchmark.study.name, benchmark.section.centre_bias)
    blocks = [[*_setting(benchmark), *dict.fromkeys(notes)]]
    anytime = analysis.anytime()
    areas = mean_areas(anytime["aocc"]) if "aocc" in anytime else pl.DataFrame()
    shown = [overview.ranking_table(tables, labels, settings)]
    for number, focus in enumerate(benchmark.own, start=1):
        verdict = centre_bias_lines(bias.filter(algorithm=focus))
        lines = [*placement_lines(tables, labels, focus), *aocc_lines(areas, labels, focus)]
        blocks.append(with_footnote([*lines, *verdict]))
        if len(labels) > 1:
            wins = overview.win_table(tables, labels, focus, settings.alpha)
            shown.append(replace(wins, name=f"wins_{number}") if number > 1 else wins)
    if paper:
        for name in benchmark.section.variants:
            paper.add_algorithm(warehouse, name, name, benchmark.study)
            paper.origins[name] = replace(paper.origins[name], seeds=[benchmark.study.seed])
        for name, seed in benchmark.shipped["algorithm", "study_seed"].unique().iter_rows():
            paper.add_shipped(_reference_name(name, benchmark), name, seed)
        remarks = centre_bias_lines(bias.filter(algorithm=benchmark.own[0]))
        blocks.append(paper.write(analysis, labels, benchmark.own[0], remarks))
    details = paper_tables(tables, results.problems, labels, benchmark.own[0], settings.alpha)
    text = "\n\n".join("\n".join(wrapped(line, indent=0) for line in lines) for lines in blocks)
    return Result(text, shown, details, frames={**tables, "centre_bias": bias, "aocc": areas})


def _reference_name(algorithm: str, benchmark: Benchmark) -> str:
    return f"{algorithm} (reference)" if algorithm in benchmark.own else algorithm


def _field(warehouse: Warehouse, benchmark: Benchmark) -> tuple[Results, dict[str, str]]:
    """Earlier benchmarks in the collection are left out, and so are runs with other seeds."""
    study, section = benchmark.study, benchmark.section
    definitions = [[*key[1:], plan.definition] for key, plan in RunPlan.of(study).items()]
    asked = warehouse.read(_ASKED, [study.name, definitions, section.runs])
    stored = load_results(warehouse, study.name, all_checkpoints=True, pooled=False)
    stored = stored.renumbered(asked)
    labels, parts = load_labels(warehouse, study.name), [stored]
    if rivals := set(benchmark.shipped["algorithm"]):
        names = {name: _reference_name(name, benchmark) for name in rivals}
        parts.append(load_shipped_results(benchmark.shipped, checkpoints=True).renamed(names))
        labels |= {new: new.replace(name, ALGORITHMS[name].label) for name, new in names.items()}
    field = pool_instances(Results.stacked(parts))
    return field, {name: labels[name] for name in field.algorithms}


def _setting(benchmark: Benchmark) -> list[str]:
    """Say what was run, and where the rivals' runs come from."""
    study, section = benchmark.study, benchmark.section
    problems = study.problems(section)
    budgets = [section.budget_for(problem) for problem in problems]
    dimensions = listing(map(str, sorted({problem.dimension for problem in problems})), most=8)
    lines = [
        f"{counted(section.runs, 'run')} on each of {counted(len(problems), 'problem')} of "
        f"{problems[0].suite} (D = {dimensions}), with {span(min(budgets), max(budgets))} "
        f"evaluations. They are stored in the collection {study.name!r}."
    ]
    if shipped := set(benchmark.shipped["algorithm"]):
        sources = listing(benchmark.shipped["collection"].unique().sort())
        rivals = counted(len(shipped), "rival")
        lines.append(f"The runs of {rivals} come from {sources}, with the same budget.")
    if benchmark.rivals_to_run:
        lines.append(f"Run here with the same budget: {listing(benchmark.rivals_to_run, 20)}.")
    return lines
