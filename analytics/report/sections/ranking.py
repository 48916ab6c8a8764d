"""Who ranks where, and what an Oracle would pick (Mısır, Figures 1 to 3)."""

import altair as alt

from ...captioned import RECONSTRUCTION_NOTE
from ...findings import performance_findings
from ..page import Page
from ..parts import Figure, Section
from ..style import INK, RED, SKY, STEP, algorithm_axis, chart

KIND, ORDER = "collection", 10

_RANKS = """
SELECT label AS algorithm, problem, rank
FROM ranks JOIN entrants USING (collection, algorithm)
WHERE collection = $name
ORDER BY ALL
"""
_MEANS = """
SELECT label AS algorithm, score AS mean_rank, low, high, scores.problems, oracle_rank
FROM scores JOIN entrants USING (collection, algorithm) JOIN oracle_margins USING (collection)
WHERE collection = $name AND scheme = 'mean_rank' AND score IS NOT NULL
ORDER BY score, label
"""
_PICKS = """
SELECT label AS algorithm, shared_picks, sole_picks, picks_by_name
FROM oracle_picks JOIN entrants USING (collection, algorithm)
WHERE collection = $name
ORDER BY shared_picks DESC, label
"""


def section(page: Page) -> Section:
    _, *findings = performance_findings(page.warehouse, page.name, with_cautions=False) or [""]
    findings = [finding for finding in findings if finding != RECONSTRUCTION_NOTE]
    return Section("Ranking", findings, [_distributions(page), _means(page), _picks(page)])


def _rows() -> alt.Chart:
    return chart(width=520, height=alt.Step(STEP))


def _distributions(page: Page) -> Figure:
    ranks = alt.Scale(domain=[0.5, page.entrants.height + 0.5], nice=False, zero=False)
    boxes = (
        _rows()
        .mark_boxplot(size=9, color=SKY, median={"color": INK}, outliers={"size": 12})
        .encode(
            x=alt.X("rank:Q", title="Rank on a problem", scale=ranks, axis=alt.Axis(tickMinStep=1)),
            y=algorithm_axis(page),
        )
    )
    return Figure(
        "rank_distributions",
        "Ranks over the problems",
        "A box spans the middle half of an algorithm's ranks, and its dark line is the median. "
        "Left is better. After Mısır, Figure 1.",
        page.query(_RANKS),
        boxes,
        filtered=True,
    )


def _means(page: Page) -> Figure:
    y, oracle = algorithm_axis(page), _rows().encode(x="max(oracle_rank):Q")
    layers = alt.layer(
        _rows().mark_bar(color=SKY).encode(x=alt.X("mean_rank:Q", title="Mean rank"), y=y),
        _rows().mark_rule(color=INK).encode(x="low:Q", x2="high:Q", y=y),
        oracle.mark_rule(color=RED, strokeWidth=2),
        oracle.mark_text(color=RED, text="Oracle", y=-8),
    )
    return Figure(
        "mean_ranks",
        "Mean ranks, with the Oracle",
        "Shorter is better. A dark line is the bootstrap interval over runs. The Oracle takes the "
        "best algorithm on each problem. After Mısır, Figure 2.",
        page.query(_MEANS),
        layers,
    )


def _picks(page: Page) -> Figure:
    base = _rows().encode(
        y=algorithm_axis(page),
        tooltip=["algorithm:N", "shared_picks:Q", "sole_picks:Q", "picks_by_name:Q"],
    )
    x = alt.X("shared_picks:Q", title="Problems", axis=alt.Axis(tickMinStep=1))
    return Figure(
        "oracle_picks",
        "How often the Oracle picks each algorithm",
        "A bar splits each tie equally. A diamond gives it to the first name, as in Mısır's "
        "Figure 3.",
        page.query(_PICKS),
        base.mark_bar(color=SKY).encode(x=x)
        + base.mark_point(shape="diamond", filled=True, color=INK, opacity=1).encode(
            x="picks_by_name:Q"
        ),
    )
