"""What the problems and their transformations look like (Yin et al., Figures 1 to 3)."""

from collections.abc import Callable
from itertools import zip_longest
from typing import Any

import altair as alt
import polars as pl

from ....transforms.suites import find_problem, parse_key
from .. import pictures
from ..names import set_title
from ..page import Page
from ..parts import Figure, QueryResult, Section
from ..style import chart, panels

KIND, ORDER = "study", 20

_MOST_PICTURES = 30
_SIZE = 170
_TRACES = """
SELECT DISTINCT dimension, instance, level AS trace
FROM instances JOIN problems USING (problem)
WHERE study = $name AND transformation = 'x_rotation'
ORDER BY dimension, trace
"""
_RECENTRED = "FROM base_instances WHERE study = $name AND instance = 'recentred'"


def section(page: Page) -> Section:
    of_suites = page.problems.filter(pl.col("suite") != "custom", pl.col("dimension") > 1)
    loaded = [key for key in of_suites["problem"] if find_problem(key)]
    known = of_suites.filter(pl.col("problem").is_in(pl.Series(loaded, dtype=pl.String).implode()))
    functions = known.unique(["suite", "function"], keep="first", maintain_order=True)
    shown = functions.head(_MOST_PICTURES).with_columns(
        pl.col("problem").map_elements(pictures.two_dimensional_key, pl.String)
    )
    recentred = not page.read(_RECENTRED).is_empty()
    figures = [_landscapes(shown, recentred)] if shown.height else []
    if shown.height and recentred:
        figures.append(_example(shown))
    if (traces := _traces(page)).rows:
        figures += [_random_traces(traces.rows.frame["dimension"][-1]), traces]
    left_out = f"The pictures show the first {shown.height} of {functions.height} functions."
    notes = [left_out] * (shown.height < functions.height)
    if known.height < of_suites.height:
        notes.append("A suite of your own has pictures only in the report that its study writes.")
    return Section("Problems and transformations", items=figures, notes=notes)


def _landscapes(shown: pl.DataFrame, recentred: bool) -> Figure:
    rows = _computed(pictures.landscapes, shown["problem"].to_list(), recentred)
    state = "recentred on its shift" if recentred else "as published"
    grids = {
        _title(key): rows.frame.filter(problem=key)["y"].to_numpy() for key in shown["problem"]
    }
    return Figure(
        "landscapes",
        "The functions in two dimensions",
        f"Each function {state}, with its box scaled to [-100, 100]. Dark is low, and colour "
        "follows the quantile of y within the panel. A function without a two-dimensional form is "
        "cut along its first two variables. After Yin et al., Figure 1.",
        rows,
        _pictures(pictures.images(grids, shared_scale=False), columns=4),
    )


def _example(shown: pl.DataFrame) -> Figure:
    # A composition has no symmetry that could hide a rotation.
    problem = pl.concat([shown.filter(problem_class="composition"), shown])["problem"][0]
    rows = _computed(pictures.transformed_example, problem)
    parts = rows.frame.group_by("instance", maintain_order=True)
    images = pictures.images({str(name): part["y"].to_numpy() for (name,), part in parts}, True)
    optima = [{"best1": x[0], "best2": x[1]} for x in map(list, pictures.example_optima(problem))]
    marked = [image | optimum for image, optimum in zip_longest(images, optima, fillvalue={})]
    return Figure(
        "transformed_example",
        f"{_title(problem)} under each transformation",
        "The panels share one colour scale, so a change of y shows as a change of shade and a "
        "change of x as a change of shape. A title ends with the level: the bound on the offset, "
        "log2 of the factor, the trace or the offset of y. A cross marks the optimum. After Yin et "
        "al., Figure 2.",
        rows,
        _pictures(marked, 3),
    )


def _random_traces(dimension: int) -> Figure:
    bars = (
        chart(width=420, height=150)
        .mark_bar()
        .encode(
            x=alt.X("trace:Q", bin="binned", title="Trace of the rotation matrix"),
            x2="up_to:Q",
            y=alt.Y("rotations:Q", title="Rotations"),
        )
    )
    return Figure(
        "random_traces",
        f"Traces of uniformly random rotations in {dimension} dimensions",
        "Their traces are spread very unevenly. The identity's trace is the dimension. "
        "After Yin et al., Figure 3.",
        _computed(pictures.random_traces, dimension),
        bars,
    )


def _traces(page: Page) -> Figure:
    bars = (
        chart(width=420, height=150)
        .mark_bar()
        .encode(
            x=alt.X("trace:Q", bin=alt.Bin(step=0.2), title="Trace of the rotation matrix"),
            y=alt.Y("count():Q", title="Rotations", axis=alt.Axis(tickMinStep=1)),
        )
    )
    return Figure(
        "rotation_traces",
        "Traces of the study's rotations",
        "Random rotations are drawn until each trace that the study asks for is met, which evens "
        "out the distribution above.",
        page.query(_TRACES),
        panels(bars, "dimension", columns=2, label="'d = ' + datum.value"),
    )


def _title(problem: str) -> str:
    suite, function, dimension = parse_key(problem)
    return f"{set_title(suite)} F{function}" + (f", cut from d = {dimension}" * (dimension > 2))


def _computed(function: Callable[..., pl.DataFrame], *arguments: object) -> QueryResult:
    name, given = function.__name__, ", ".join(map(repr, arguments))
    code = f"from {pictures.__name__} import {name}\n\nrows = {name}({given})"
    return QueryResult(function(*arguments), code, "Python")


def _pictures(images: list[dict[str, Any]], columns: int) -> alt.FacetChart:
    box, axis = alt.Scale(domain=[-100, 100]), alt.Axis(values=[-80, 0, 80], grid=False)
    placed = alt.InlineData([image | {"x1": 0, "x2": 0} for image in images])
    base = alt.Chart(placed, width=_SIZE, height=_SIZE).encode(tooltip="panel:N")
    picture = base.mark_image(width=_SIZE, height=_SIZE).encode(
        x=alt.X("x1:Q", title="x1", scale=box, axis=axis),
        y=alt.Y("x2:Q", title="x2", scale=box, axis=axis),
        url="url:N",
    )
    cross = base.mark_point(shape="cross", filled=True, color="white", opacity=1, size=70)
    optimum = [cross.encode(x="best1:Q", y="best2:Q")] if "best1" in images[0] else []
    return panels(alt.layer(picture, *optimum), "panel", columns=columns)
