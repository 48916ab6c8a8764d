"""Which problems the features find alike (Yin et al., Figures 4 and 5)."""

import math

import altair as alt
import polars as pl

from ....transforms.instances import TRANSFORMATIONS
from ..page import Page
from ..parts import Figure, Section
from ..style import by_problem, chart, matrix, panels, problem_label

KIND, ORDER = "study", 30

_MOST_POINTS = 9_000
_PLACED = """
SELECT count(DISTINCT (problem, instance)) FROM embeddings
WHERE study = $name AND instance <> 'original'
"""
_POINTS = """
SELECT transformation, problem, instance, sample, round(x, 3) AS x, round(y, 3) AS y
FROM embeddings JOIN instances USING (study, problem, instance)
WHERE study = $name
QUALIFY instance = 'original'
    OR row_number() OVER (PARTITION BY problem, instance ORDER BY sample) <= $samples
ORDER BY list_position($kinds, transformation), sample, instance, problem
"""
_COSINES = """
WITH placed AS (
    SELECT problem, row_number() OVER (ORDER BY suite, dimension, function, problem) AS place
    FROM problems
)
SELECT similarity.problem, other_problem, feature_set, cosine
FROM similarity JOIN placed AS own USING (problem)
    JOIN placed AS other ON other.problem = other_problem
WHERE study = $name AND own.place <> other.place
    AND feature_set = if(own.place < other.place, 'ela', 'doe2vec')
ORDER BY own.place, other.place
"""
_PURITY = """
SELECT count(*), count(*) FILTER (purity >= 0.9) FROM map_clusters
WHERE study = $name AND transformation = 'original'
"""
_WITHOUT_ORIGINAL = """
FROM base_instances ANTI JOIN (FROM features WHERE instance = 'original') USING (study, problem)
WHERE study = $name AND instance = 'recentred'
"""
_TITLE = "Which problems look alike"


def section(page: Page) -> Section:
    if page.read(_WITHOUT_ORIGINAL).height:
        note = "The features of the problems as published are missing. Run the study again."
        return Section(_TITLE, notes=[note])
    cosines, findings = _cosines(page), []
    problems, pure = page.read(_PURITY).row(0)
    if problems > 1:
        findings.append(
            f"{pure} of {problems} problems form a cluster of their own on the map: at least 90% "
            "of their originals' neighbours are their own."
        )
    for feature_set, title in (("ela", "ELA"), ("doe2vec", "DoE2Vec")):
        pairs = cosines.rows.frame.filter(pl.col("feature_set") == feature_set).drop_nulls()
        if pairs.height > 1:
            one, other, _, cosine = pairs.filter(cosine=pairs["cosine"].max()).row(0)
            findings.append(f"Most alike by {title}: {one} and {other}, with cosine {cosine:.3f}.")
    notes = page.read("SELECT note FROM maps WHERE study = $name AND note NOT NULL")["note"]
    return Section(_TITLE, findings, [_map(page), cosines], notes.to_list())


def _map(page: Page) -> Figure:
    samples = math.ceil(_MOST_POINTS / max(page.read(_PLACED).item(), 1) / 2)
    kinds = ["original", "recentred", *TRANSFORMATIONS, "official"]
    rows = page.query(_POINTS, samples=samples, kinds=kinds)
    feature_set = page.study["landscapes"]["map"].get("feature_set", "ela")
    scale = alt.Scale(zero=False, nice=False, padding=8)
    points = (
        chart(width=255, height=235, view={"stroke": "#d3d7dd"})
        .mark_point(size=14, filled=True, opacity=0.75)
        .encode(
            x=alt.X("x:Q", axis=None, scale=scale),
            y=alt.Y("y:Q", axis=None, scale=scale),
            tooltip=["problem:N", "instance:N", "sample:Q"],
            **by_problem(page, "shape"),
        )
    )
    return Figure(
        "umap",
        f"UMAP of the {'ELA' if feature_set == 'ela' else feature_set} features",
        "A point is one instance on one design. The map is fitted on the originals, which are the "
        "problems as published, and all panels share it. A suite's transformed instances start "
        "from the recentred function, so compare them with that panel. Distances between clusters "
        f"mean little. Up to {samples} designs of every other instance are drawn. After Yin et "
        "al., Figure 4.",
        rows,
        panels(points, "transformation", 3),
        filtered=True,
    )


def _cosines(page: Page) -> Figure:
    problems = page.problems["problem"].to_list()
    label = problem_label(len(page.problem_sets) == 1)
    return Figure(
        "cosine_matrix",
        "Cosine similarity between the problems as published",
        "ELA lies above the diagonal, and DoE2Vec on scaled y below it. 1 means that two problems' "
        "vectors point the same way. After Yin et al., Figure 5.",
        page.query(_COSINES),
        matrix("problem", "other_problem", "cosine", problems, "Cosine", ".2f", 1, label),
        filtered=True,
    )
