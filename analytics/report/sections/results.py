"""Where each algorithm wins and loses."""

import altair as alt

from ..explorer import RESULTS
from ..names import set_title, slug
from ..page import Page
from ..parts import Figure, ReportTable, Section
from ..style import INK, ORANGE, SKY, STEP, algorithm_axis, chart, problem_label

KIND, ORDER = "collection", 12

_RANKS = """
SELECT label AS algorithm, problem, rank, mean_error
FROM ranks JOIN entrants USING (collection, algorithm)
WHERE collection = $name AND list_contains($problems, problem)
ORDER BY list_position($problems, problem), label
"""


def section(page: Page) -> Section:
    maps = [_map(page, *each, place > 0) for place, each in enumerate(page.problem_sets.items())]
    table = ReportTable(
        "results",
        "Every final result",
        "Errors, or values where no optimum is known.",
        page.query(RESULTS),
        dict.fromkeys(["mean", "std", "best", "median", "worst"], ".3e"),
        folded=True,
    )
    return Section("Algorithm by problem", items=[*maps, table])


def _map(page: Page, problem_set: str, problems: list[str], folded: bool) -> Figure:
    count = max(page.entrants.height, 2)
    axis = alt.Axis(title=None, labelExpr=problem_label(True), ticks=False, orient="top")
    base = chart(width=alt.Step(26), height=alt.Step(STEP + 2)).encode(
        x=alt.X("problem:N", scale=alt.Scale(domain=problems), axis=axis),
        y=algorithm_axis(page),
        tooltip=["algorithm:N", "problem:N", "rank:Q", "mean_error:Q"],
    )
    shades = alt.Scale(
        domain=[1, (count + 1) / 2, count], range=[SKY, "#f4f4f4", ORANGE], interpolate="lab"
    )
    cells = base.mark_rect(stroke="white").encode(
        color=alt.Color("rank:Q", scale=shades, legend=None)
    )
    numbers = base.mark_text(fontSize=9, color=INK).encode(text=alt.Text("rank:Q", format="~f"))
    return Figure(
        f"rank_map_{slug(problem_set)}",
        f"Ranks on {set_title(problem_set)}",
        "A cell is the algorithm's rank by mean error. Blue is good and orange is bad. A click "
        "chooses the algorithm and the problem.",
        page.query(_RANKS, problems=problems),
        cells + numbers,
        filtered=True,
        folded=folded,
    )
