"""Whether moved features mean moved rankings."""

import altair as alt

from ....transforms.instances import TRANSFORMATIONS
from ....transforms.wording import listing
from ..page import Page
from ..parts import Figure, QueryResult, ReportTable, Section
from ..style import GREY, by_problem, chart, panels

KIND, ORDER = "study", 60

_SHIFTS = """
SELECT transformation, problem, instance, feature_shift, rank_shift, rank_noise,
    rank_shift - rank_noise AS excess
FROM rank_shifts JOIN instances USING (study, problem, instance)
WHERE study = $name
ORDER BY list_position($kinds, transformation), problem, level
"""
_LINKS = """
SELECT * EXCLUDE (study) FROM rank_shift_links
WHERE study = $name ORDER BY list_position($kinds, transformation)
"""
_CONTROLS = """
SELECT algorithm || if(reconstruction, '†', '') AS algorithm, comparison_based, exact,
    runs, identical_runs
FROM rank_shift_controls JOIN algorithms USING (algorithm)
WHERE study = $name ORDER BY exact DESC, comparison_based DESC, algorithm
"""


def section(page: Page) -> Section | None:
    links, controls = page.query(_LINKS, kinds=TRANSFORMATIONS), page.query(_CONTROLS)
    if not links:
        return None
    settings = page.study["landscapes"]["rank_shifts"] or {}
    note = "{count} optimisers make {runs} runs of {budget:,} evaluations on each instance."
    items = [
        _scatter(page),
        ReportTable(
            "rank_shift_links",
            "Feature shift and rank shift by transformation",
            "Excess is the rank shift minus the noise, in places. The correlation is Spearman's, "
            "between feature shift and excess. The 95% intervals resample whole problems.",
            links,
            {name: ".2f" for name, dtype in links.frame.schema.items() if dtype.is_float()},
        ),
        ReportTable(
            "rank_shift_controls",
            "The control: runs under y-scaling",
            "With the same seed, an optimiser that only compares values should end exactly where "
            "it does without the scaling. A factor that is not an exact power of two rounds, which "
            "can merge two values and send the run another way.",
            controls,
        ),
    ]
    notes = [note.format(count=len(settings["algorithms"]), **settings)] if settings else []
    return Section("Do rankings move too?", _findings(links, controls), items, notes)


def _findings(links: QueryResult, controls: QueryResult) -> list[str]:
    judged = links.frame.drop_nulls("excess_low").to_dicts()
    beyond = [
        f"{r['transformation']} (+{r['excess']:.2f} places)" for r in judged if r["excess_low"] > 0
    ]
    linked = [
        f"{r['transformation']} ({r['correlation']:.2f})"
        for r in judged
        if (r["correlation_low"] or 0) > 0
    ]
    findings = [
        "Ranks move by more than the noise between seeds under "
        f"{listing(beyond) or 'no transformation'}.",
        "Feature shift and rank shift are measurably correlated under "
        f"{listing(linked) or 'no transformation'}.",
    ] * bool(judged)
    control = controls.frame.filter("comparison_based", "exact")
    if control.height:
        findings.append(
            f"Control: {control['identical_runs'].sum():,} of {control['runs'].sum():,} runs of "
            "comparison-based optimisers end identically when y is scaled by a power of two."
        )
    return findings


def _scatter(page: Page) -> Figure:
    rows, base = page.query(_SHIFTS, kinds=TRANSFORMATIONS), chart(width=235, height=175)
    points = base.mark_point(filled=True, size=24).encode(
        x=alt.X(
            "feature_shift:Q",
            title="Features moved",
            axis=alt.Axis(format="%"),
            scale=alt.Scale(domain=[0, 1]),
        ),
        y=alt.Y("excess:Q", title="Rank shift minus noise"),
        tooltip=["problem:N", "instance:N", "feature_shift:Q", "rank_shift:Q", "rank_noise:Q"],
        **by_problem(page, "shape", rows.frame["problem"].unique().to_list()),
    )
    zero = base.mark_rule(color=GREY, tooltip=False).encode(y=alt.datum(0))
    return Figure(
        "rank_shifts",
        "Rank shift against feature shift",
        "A point is an instance. Above the line, optimisers change places more than they do when "
        "only the seeds change. Instances share the recentred problem's seeds, so one that the "
        "optimisers cannot tell from it lies below the line.",
        rows,
        panels(zero + points, "transformation", 3, independent="x"),
        filtered=True,
    )
