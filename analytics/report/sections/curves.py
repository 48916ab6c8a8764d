"""Progress during the runs: convergence and ECDF curves."""

import altair as alt

from ..explorer import FLOORS
from ..names import set_title, slug
from ..page import Page
from ..parts import Figure, Section
from ..style import EVALUATIONS, by_algorithm, chart, panels, problem_label

KIND, ORDER = "collection", 30

_CONVERGENCE = f"""
WITH {FLOORS}
SELECT problem, label AS algorithm, evaluations,
    round(log10(greatest(median - floor, 1e-8)), 3) AS log_error
FROM fixed_budget_curves JOIN entrants USING (collection, algorithm) JOIN floors USING (problem)
WHERE collection = $name AND evaluations > 0 AND list_contains($problems, problem)
ORDER BY list_position($problems, problem), label, evaluations
"""
_ECDF = """
SELECT problem_set, label AS algorithm, evaluations, proportion, problems
FROM ecdf_curves JOIN entrants USING (collection, algorithm)
WHERE collection = $name AND evaluations > 0
ORDER BY length(problem_set), problem_set, label, evaluations
"""


def section(page: Page) -> Section:
    figures = [_convergence(page, *each) for each in page.problem_sets.items()]
    return Section("Convergence", items=[_ecdf(page), *figures])


def _ecdf(page: Page) -> Figure:
    rows = page.query(_ECDF)
    lines = (
        chart(width=255, height=200)
        .mark_line(strokeWidth=1.3)
        .encode(
            x=EVALUATIONS,
            y=alt.Y("proportion:Q", title="Targets reached", axis=alt.Axis(format="%")),
            **by_algorithm(page, rows.frame["algorithm"]),
        )
    )
    return Figure(
        "ecdf",
        "Runtime ECDF: share of error targets reached",
        "The targets are 51 errors from 100 down to 1e-8, over all runs and problems of a set. "
        "Higher is better. Lines join the recorded checkpoints.",
        rows,
        panels(lines, "problem_set", 3, independent="x"),
    )


def _convergence(page: Page, problem_set: str, problems: list[str]) -> Figure:
    rows = page.query(_CONVERGENCE, problems=problems)
    lines = (
        chart(width=140, height=105)
        .mark_line(strokeWidth=1)
        .encode(
            x=EVALUATIONS,
            y=alt.Y(
                "log_error:Q", title=None, scale=alt.Scale(zero=False), axis=alt.Axis(tickCount=4)
            ),
            **by_algorithm(page, rows.frame["algorithm"]),
        )
    )
    return Figure(
        f"convergence_{slug(problem_set)}",
        f"Median error on {set_title(problem_set)}",
        "The vertical axis is log10 of the median error over the runs, floored at -8. Without a "
        "known optimum, errors are counted from the best run of any algorithm.",
        rows,
        panels(lines, "problem", 5, problem_label(True), independent="y"),
        filtered=True,
        folded=True,
    )
