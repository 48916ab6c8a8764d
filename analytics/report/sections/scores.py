"""The competitions' official scores."""

import altair as alt

from ...performance.official import RUN_SCHEMES
from ..names import set_title
from ..page import Page
from ..parts import Figure, QueryResult, Section
from ..style import SKY, STEP, chart

KIND, ORDER = "collection", 5

_SCHEMES = (
    "SELECT DISTINCT scheme FROM scores WHERE collection = $name AND scheme <> 'mean_rank' "
    "ORDER BY 1"
)
_SCORES = """
SELECT place, label AS algorithm, score, problems
FROM scores JOIN entrants USING (collection, algorithm)
WHERE collection = $name AND scheme = $scheme
ORDER BY place, label
"""


def section(page: Page) -> Section:
    scores = {name: page.query(_SCORES, scheme=name) for name in page.read(_SCHEMES)["scheme"]}
    findings = [
        "{1} leads on the {scheme} score, with {2:,.{digits}f} over {3:,} problems.".format(
            *rows.frame.row(0), scheme=set_title(name), digits=1 if name in RUN_SCHEMES else 2
        )
        for name, rows in scores.items()
    ]
    return Section("Official scores", findings, [_bars(*each) for each in scores.items()])


def _bars(scheme: str, rows: QueryResult) -> Figure:
    base = chart(width=480, height=alt.Step(STEP + 2)).encode(
        x=alt.X("score:Q", title="Score", axis=alt.Axis(format="~s")),
        y=alt.Y("algorithm:N", sort=None, axis=alt.Axis(title=None, ticks=False)),
    )
    numbers = base.mark_text(align="left", dx=4).encode(
        text=alt.Text("score:Q", format=",.9~r" if scheme in RUN_SCHEMES else ".2f")
    )
    return Figure(
        f"score_{scheme}",
        f"The {set_title(scheme)} score",
        "Longer is better. The score follows the organisers' rules, among these algorithms only. "
        "Any repairs are listed under Data checks.",
        rows,
        base.mark_bar(color=SKY) + numbers,
    )
