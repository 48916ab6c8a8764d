"""The sample counts and budgets that a page states under its title."""

from ...transforms.wording import listing, span
from ..performance.loading import load_settings
from .names import set_title
from .page import Page

_INSTANCES = """
SELECT min(instances), max(instances), sum(instances)::BIGINT
FROM (SELECT count(*) AS instances FROM instances WHERE study = $name GROUP BY problem)
"""
_VALUES = "SELECT feature_values, undefined_values FROM landscape_sizes WHERE study = $name"
_RUNS = """
SELECT min(runs), max(runs), sum(runs)::BIGINT, min(least), max(most), sum(unknown)::BIGINT FROM (
    SELECT count(*) AS runs, min(budget) AS least, max(budget) AS most,
        count(*) - count(budget) AS unknown
    FROM runs JOIN problems USING (problem)
    WHERE collection = $name GROUP BY algorithm, coalesce(pooled_problem, problem)
)
"""
_SUMMARISED = "SELECT count(DISTINCT algorithm) FROM summaries WHERE collection = $name"


def facts_of(page: Page) -> dict[str, str]:
    """Describe how much data the page is based on, by heading."""
    sets = listing(map(set_title, page.problem_sets), 3) if len(page.problem_sets) == 1 else None
    problems = f"{page.problems.height:,} ({sets or f'{len(page.problem_sets)} sets'})"
    own = _landscape_facts(page) if page.kind == "study" else _run_facts(page)
    seed = {"Seed": str(page.study["seed"])} if page.study else {}
    return {"Problems": problems, **own, **seed}


def _landscape_facts(page: Page) -> dict[str, str]:
    least, most, total = page.read(_INSTANCES).row(0)
    values, undefined = page.read(_VALUES).sum().row(0)
    facts = {
        "Instances": f"{span(least, most)} a problem, {total:,} in all",
        "ELA values": f"{values:,}" + (f", {undefined:,} undefined" if undefined else ""),
    }
    if settings := page.study.get("landscapes"):
        facts["Designs"] = (
            f"{settings['samples']:,} an instance ({settings['designs']}), "
            f"{settings['points_per_dimension']:,} × d points each"
        )
        facts["Normalisation of y"] = settings["normalize"]
    return facts


def _run_facts(page: Page) -> dict[str, str]:
    fewest, most, total, least, greatest, unknown = page.read(_RUNS).row(0)
    summarised = page.read(_SUMMARISED).item()
    only = f" ({summarised} with published statistics in place of runs)" if summarised else ""
    budget = "not stated"
    if least is not None:
        budget = f"{span(least, greatest)} evaluations a run" + ", where stated" * bool(unknown)
    threshold = load_settings(page.warehouse, page.name).threshold
    return {
        "Algorithms": f"{page.entrants.height:,}{only}",
        "Runs": f"{span(fewest, most)} an algorithm and problem, {total:,} in all"
        if total
        else "none",
        "Budget": budget,
        "Counted as 0": f"errors up to {threshold:g}",
    }
