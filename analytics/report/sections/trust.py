"""Which features can be trusted."""

import altair as alt
import polars as pl

from ....transforms.instances import TRANSFORMATIONS
from ....transforms.wording import counted, listing
from ..page import Page
from ..parts import Figure, QueryResult, ReportTable, Section
from ..style import chart, series

KIND, ORDER = "study", 40

_ADVICE = """
SELECT * EXCLUDE (study, normalization) FROM feature_advice
WHERE study = $name AND normalization = $method AND rank IS NOT NULL
ORDER BY rank, feature
"""
_EFFECTS = """
SELECT transformation, normalization, rejected, moved FROM normalization_effects
WHERE study = $name
    AND (SELECT count(DISTINCT normalization) FROM feature_trust WHERE study = $name) > 1
ORDER BY ALL
"""
_FALSE = "SELECT * EXCLUDE (study) FROM false_rejection_rates WHERE study = $name"
_INSTANCES = """
SELECT feature, recommended, rejected, false_rate, moved FROM instance_advice
WHERE study = $name AND normalization = $method
ORDER BY moved, rejected, feature
"""


def section(page: Page) -> Section:
    method = page.study["landscapes"]["normalize"]
    advice, false = page.query(_ADVICE, method=method), page.query(_FALSE)
    instances = page.query(_INSTANCES, method=method)
    items = [
        _stability(advice),
        ReportTable(
            "feature_advice",
            f"Features by stability and power, with normalisation “{method}”",
            "Power is the share of pairs of problems that a feature tells apart. The other columns "
            "are the share of instances that move it. Both count effect sizes above 1.",
            advice,
            dict.fromkeys(("power", "moved", *TRANSFORMATIONS), ".0%"),
            folded=True,
        ),
        _normalizations(page),
        ReportTable(
            "false_rejections",
            "False rejections of the KS test",
            "Each recentred problem is tested against copies with swapped and mirrored axes, whose "
            "features have the same distribution. The instance rate counts copies with any "
            "rejection.",
            false,
            dict.fromkeys(("test_rate", "instance_rate"), ".1%"),
        ),
        ReportTable(
            "instance_differences",
            "Differences between a function's own instances",
            "The share of pairs of instances on which KS rejects the feature, beside the test's "
            "false rate, and the share with an effect size above 1. Recommended features are "
            "those of the stable subset that ships with cecatlas.",
            instances,
            dict.fromkeys(("rejected", "false_rate", "moved"), ".1%"),
            folded=True,
        ),
    ]
    findings = _findings(advice, false)
    if (rejected := instances.frame.select(pl.mean("rejected")).item()) is not None:
        findings.append(
            f"Between two of a function's own instances, KS rejects {rejected:.0%} of the features."
        )
    return Section("Which features to trust", findings, items)


def _findings(advice: QueryResult, false: QueryResult) -> list[str]:
    stable = advice.frame.filter("stable")["feature"]
    findings = [
        f"The stable subset has {counted(len(stable), 'feature')}, which tell problems apart and "
        f"move least: {listing(stable, 4)}."
    ] * bool(len(stable))
    for row in false.frame.filter(designs="independent", correction="none").drop_nulls().to_dicts():
        findings.append(
            f"Where nothing has changed, KS on independent designs still rejects "
            f"{row['test_rate']:.1%} of the features, and some feature on "
            f"{row['instance_rate']:.0%} of the instances."
        )
    return findings


def _stability(advice: QueryResult) -> Figure:
    share = {"axis": alt.Axis(format="%"), "scale": alt.Scale(padding=8, nice=False)}
    points = (
        chart(width=440, height=300)
        .transform_calculate(subset="datum.stable ? 'stable subset' : 'other'")
        .mark_point(filled=True, size=50)
        .encode(
            x=alt.X("moved:Q", title="Instances that move the feature", **share),
            y=alt.Y("power:Q", title="Pairs of problems that it tells apart", **share),
            tooltip=["feature:N", "moved:Q", "power:Q"],
            **series("subset", ["stable subset", "other"], "shape"),
        )
    )
    return Figure(
        "stability_and_power",
        "Stability against power",
        "Each point is a feature that depends on y. The upper left is best; a feature at the lower "
        "left is stable only because it says nothing.",
        advice,
        points,
    )


def _normalizations(page: Page) -> Figure:
    rows = page.query(_EFFECTS)
    methods = [m for m in ("none", "minmax", "rank") if m in rows.frame["normalization"]]
    bars = (
        chart(width=420, height=alt.Step(11))
        .mark_bar()
        .encode(
            x=alt.X("rejected:Q", title="Features that KS rejects", axis=alt.Axis(format="%")),
            y=alt.Y("transformation:N", title=None, scale=alt.Scale(domain=list(TRANSFORMATIONS))),
            yOffset=alt.YOffset("normalization:N", scale=alt.Scale(domain=methods)),
            **series("normalization", methods),
        )
    )
    return Figure(
        "normalizations",
        "What normalising y does to sensitivity",
        "The share of rejections over all problems, instances and features that depend on y. A "
        "missing bar is 0.",
        rows,
        bars,
    )
