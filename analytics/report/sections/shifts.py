"""How far transformations move the features (Yin et al., Figures 6 to 8)."""

import altair as alt

from ....transforms.ela import FEATURE_NAMES
from ....transforms.instances import TRANSFORMATIONS
from ...findings import landscape_findings
from ..names import slug
from ..page import Page
from ..parts import Figure, QueryResult, Section
from ..style import LEVEL_LABEL, by_problem, chart, panels, problem_label

KIND, ORDER = "study", 10

_SIDE_BY_SIDE = 14
# Rotations are averaged in the bins of traces from which they were drawn.
_LEVEL = "if(transformation = 'x_rotation', round(floor(level * 5) / 5 + 0.1, 1), level) AS level"
_CURVES = f"""
SELECT transformation, problem,
    {_LEVEL},
    avg(rejected_share ORDER BY instance) AS rejected, avg(emd ORDER BY instance) AS emd
FROM shift_curves
WHERE study = $name AND feature_set = $features AND level IS NOT NULL
GROUP BY 1, 2, 3 ORDER BY list_position($kinds, transformation), 2, 3
"""
_COSINES = f"""
SELECT transformation, problem,
    {_LEVEL},
    avg(cosine ORDER BY instance) AS cosine
FROM instance_similarity JOIN instances USING (study, problem, instance)
WHERE study = $name AND feature_set = $features AND level IS NOT NULL
GROUP BY 1, 2, 3 ORDER BY list_position($kinds, transformation), 2, 3
"""
_SENSITIVITY = """
SELECT transformation, problem, feature, sensitivity, effect_size
FROM sensitivity
WHERE study = $name
ORDER BY list_position($kinds, transformation), problem, feature
"""
_SKIPPED = (
    "SELECT DISTINCT note FROM feature_encoders WHERE study = $name AND note NOT NULL ORDER BY 1"
)
_INPUTS = {"doe2vec": "min-max scaled y", "doe2vec_raw": "raw y"}


def section(page: Page) -> Section:
    own = page.read("SELECT feature_set FROM feature_sets WHERE study = $name ORDER BY ALL")
    figures = [
        *(figure for name in ("ela", *own["feature_set"]) for figure in _shifts(page, name)),
        *(_doe2vec(page, feature_set) for feature_set in _INPUTS),
        _heatmap(page),
    ]
    findings = landscape_findings(page.warehouse, page.name)[1:]
    return Section(
        "How far features move", findings, figures, page.read(_SKIPPED)["note"].to_list()
    )


def _shifts(page: Page, feature_set: str) -> list[Figure]:
    curves = page.query(_CURVES, kinds=TRANSFORMATIONS, features=feature_set)
    title, ending = ("ELA", "") if feature_set == "ela" else (feature_set, f"_{slug(feature_set)}")
    return [
        Figure(
            f"ks_curves{ending}",
            f"Share of the {title} features that the KS test rejects",
            "Each line is a problem. 0 means that no feature's distribution over the designs "
            "differs detectably from the base's: the recentred problem's, or your own function's. "
            "Rotations are averaged in bins of traces. After Yin et al., Figure 6.",
            curves,
            _curves(page, curves, alt.Y("rejected:Q", title="Rejected", axis=alt.Axis(format="%"))),
            filtered=True,
        ),
        Figure(
            f"emd_curves{ending}",
            f"Earth mover's distance, summed over the {title} features",
            "How far the features move, not just whether. Each feature is scaled to a unit range, "
            "so it adds at most 1. After Yin et al., Figure 6.",
            curves,
            _curves(page, curves, alt.Y("emd:Q", title="Summed EMD")),
            filtered=True,
        ),
    ]


def _curves(page: Page, rows: QueryResult, y: alt.Y) -> alt.FacetChart:
    series = by_problem(page, "strokeDash", rows.frame["problem"].unique().to_list())
    base = chart(width=235, height=165).encode(x=alt.X("level:Q", title=None), y=y)
    lines = base.mark_line(strokeWidth=1.3).encode(**series)
    points = base.mark_circle(size=9, opacity=1).encode(color=series["color"])
    return panels(lines + points, "transformation", 3, LEVEL_LABEL, independent="x")


def _doe2vec(page: Page, feature_set: str) -> Figure:
    rows = page.query(_COSINES, kinds=TRANSFORMATIONS, features=feature_set)
    y = alt.Y("cosine:Q", title="Cosine", scale=alt.Scale(zero=False))
    return Figure(
        f"{feature_set}_curves",
        f"Cosine of each instance's DoE2Vec vector to its base's, on {_INPUTS[feature_set]}",
        "1 means that the vector has kept its direction. The encoder is trained on scaled y, "
        "which hides every change of y; Yin et al. fed it raw y. After their Figure 7.",
        rows,
        _curves(page, rows, y),
        filtered=True,
    )


def _heatmap(page: Page) -> Figure:
    rows, problems = page.query(_SENSITIVITY, kinds=TRANSFORMATIONS), page.problems["problem"]
    further = sorted(set(rows.frame["feature"]) - set(FEATURE_NAMES))
    label = problem_label(len(page.problem_sets) == 1)
    cells = (
        chart(width=alt.Step(11), height=alt.Step(12))
        .mark_rect()
        .encode(
            x=alt.X(
                "problem:N",
                scale=alt.Scale(domain=problems.to_list()),
                axis=alt.Axis(title=None, labelExpr=label, labelFontSize=9, ticks=False),
            ),
            y=alt.Y(
                "feature:N",
                scale=alt.Scale(domain=[*FEATURE_NAMES, *further]),
                axis=alt.Axis(title=None, labelFontSize=10, ticks=False),
            ),
            color=alt.Color(
                "sensitivity:Q",
                title="Rejected",
                scale=alt.Scale(scheme="blues", domain=[0, 1]),
                legend=alt.Legend(format="%", orient="top"),
            ),
            tooltip=["problem:N", "feature:N", "sensitivity:Q", "effect_size:Q"],
        )
    )
    return Figure(
        "sensitivity",
        "Sensitivity of each feature",
        "The share of a transformation's instances on which the KS test rejects the feature. Pale "
        "is stable, and white is undefined. After Yin et al., Figure 8.",
        rows,
        panels(cells, "transformation", 5 if len(problems) <= _SIDE_BY_SIDE else 1),
        filtered=True,
    )
