"""The look that all figures share.

Names reach a chart only as data and as scale domains, never inside an expression, a field's name
or a `sort` list, which Vega-Lite turns into an expression.
"""

from collections.abc import Iterable, Sequence
from typing import Any

import altair as alt

from .names import NUMBERED_PROBLEM
from .page import Page

#: Each half can be told apart with any kind of colour blindness: Okabe and Ito's, then Tol's.
COLOURS = (
    *("#0072B2", "#E69F00", "#009E73", "#D55E00", "#56B4E9", "#CC79A7"),
    *("#332288", "#DDCC77", "#117733", "#CC6677", "#000000", "#AAAAAA"),
)
BLUE, ORANGE, _, RED, SKY = COLOURS[:5]
INK, GREY, PALE = "#1d2430", "#8a919c", "#d3d7dd"
#: Dashes and shapes change after this many colours, so that no two series rest on colour alone.
DISTINCT = 6
_PANEL_GAP = 14
DASHES = ([1, 0], [5, 2], [1.5, 1.5], [7, 2, 1.5, 2], [11, 3])
SHAPES = ("circle", "triangle-up", "square", "diamond", "triangle-down")
#: The height of one labelled row, in pixels.
STEP = 15
#: The dataset that `chart` draws.
ROWS = "rows"

_TEXT = {"labelFontSize": 11, "titleFontSize": 12, "labelColor": INK, "titleColor": INK}
_GUIDE = {**_TEXT, "titleFontWeight": "normal", "labelLimit": 0, "titleLimit": 0}
CONFIG = {
    # These fonts have the same widths, so a figure is laid out alike in the browser and in files.
    "font": "Liberation Sans, Arial, Helvetica, sans-serif",
    "background": "white",
    "padding": 8,
    "aria": False,
    "view": {"stroke": None},
    "axis": {**_GUIDE, "gridColor": "#eceef1", "domainColor": GREY, "tickColor": GREY},
    "axisQuantitative": {"labelOverlap": True, "labelSeparation": 4, "labelFlush": False},
    "legend": {**_GUIDE, "symbolLimit": 0, "symbolOpacity": 1},
    "header": {**_GUIDE, "labelFontSize": 12, "labelFontWeight": "bold", "labelPadding": 4},
    "title": {"fontSize": 12, "color": INK},
    "mark": {"color": BLUE, "tooltip": True},
    "numberFormat": ".4~g",
    "text": {"color": INK, "fontSize": 11},
}

#: The `labelExpr` that says what a transformation's level is.
LEVEL_LABEL = (
    "datum.value + ' (' + {x_translation: 'bound', x_scaling: 'log2 factor', x_rotation: 'trace', "
    "y_translation: 'offset', y_scaling: 'log2 factor'}[datum.value] + ')'"
)
#: The field `evaluations` on a logarithmic x axis.
EVALUATIONS = alt.X(
    "evaluations:Q",
    title="Evaluations",
    scale=alt.Scale(type="log", nice=False),
    axis=alt.Axis(format="~s", grid=False, values=[10**power for power in range(13)]),
)
_LEGEND_ROWS = 30
_MATRIX_WIDTH = 760
_SHORT_PROBLEM = f"replace(datum.value, /{NUMBERED_PROBLEM}/, 'F$1')"


def chart(**properties: Any) -> alt.Chart:
    """Start a chart of the figure's rows. Give each field its type, as in `rank:Q`."""
    return alt.Chart(alt.NamedData(ROWS), **properties)


def problem_label(problems_of_one_set: bool) -> str:
    """Return the `labelExpr` that writes a problem as F4 where that is unambiguous."""
    return _SHORT_PROBLEM if problems_of_one_set else "datum.value"


def series(
    field: str,
    names: Sequence[Any],
    second: str | None = None,
    places: Sequence[int] | None = None,
    **legend: Any,
) -> dict[str, Any]:
    """Encode a field by colour and, to tell up to 60 names apart, by `strokeDash` or `shape`.

    Args:
        field: The field.
        names: Its values, in the legend's order.
        second: The second channel.
        places: The style of each name, from 0; by default its place in `names`.
        **legend: Properties of the one legend.
    """
    places = range(len(names)) if places is None else places
    patterns = [place // DISTINCT % len(DASHES) for place in places]
    ranges = {
        "color": [COLOURS[place % len(COLOURS)] for place in places],
        "strokeDash": [DASHES[pattern] for pattern in patterns],
        "shape": [SHAPES[pattern] for pattern in patterns],
    }
    if second == "strokeDash":
        legend |= {"symbolType": "stroke", "symbolSize": 500, "symbolStrokeWidth": 2}
    guide = {"title": None, "columns": 1 + len(names) // _LEGEND_ROWS, **legend}
    return {
        channel: {
            "field": field,
            "type": "nominal",
            "scale": {"domain": list(names), "range": ranges[channel]},
            "legend": guide,
        }
        for channel in filter(None, ("color", second))
    }


def by_problem(page: Page, second: str, problems: Sequence[str] | None = None) -> dict[str, Any]:
    """Encode the field `problem`. F4 looks the same on every page and beside any other problems."""
    known = page.problems.with_row_index("place")
    shown = known if problems is None else known.filter(known["problem"].is_in(list(problems)))
    places = (shown["function"] - 1).fill_null(shown["place"]).to_list()
    label = problem_label(shown["problem_set"].n_unique() == 1)
    return series("problem", shown["problem"].to_list(), second, places, labelExpr=label)


def by_algorithm(page: Page, present: Iterable[str]) -> dict[str, Any]:
    """Encode the field `algorithm` as lines, styled by its place in the page's ranking."""
    labels, shown = page.entrants["label"].to_list(), set(present)
    places = [place for place, label in enumerate(labels) if label in shown]
    names = [labels[place] for place in places]
    layout = {"orient": "top", "columns": 6, "direction": "horizontal"}
    return series("algorithm", names, "strokeDash", places, **layout)


def panels(
    inner: Any,
    field: str,
    columns: int,
    label: str = "datum.value",
    independent: str = "",
    column_gap: int = _PANEL_GAP,
) -> alt.FacetChart:
    """Repeat a chart for each value of a field, in the rows' order. `independent` is x or y."""
    header = alt.Header(title=None, labelExpr=label)
    facet = alt.Facet(f"{field}:N", sort=alt.EncodingSortField("row", "min"), header=header)
    faceted = inner.facet(facet, columns=columns).transform_window(row="row_number()")
    scales: dict[str, Any] = {independent: "independent"} if independent else {}
    spacing = {"row": _PANEL_GAP, "column": column_gap}
    return faceted.properties(spacing=spacing).resolve_scale(**scales)


def matrix(
    row: str,
    column: str,
    value: str,
    names: Sequence[str],
    title: str,
    format: str,
    extent: float,
    label: str = "datum.value",
    also: Sequence[str] = (),
    shown: int | None = None,
) -> alt.LayerChart | alt.FacetChart:
    """Draw a square matrix of values in ±`extent`, with their numbers where those fit.

    The cells' size suits `shown` of the names, or else all.
    """
    step = min(40, max(11, _MATRIX_WIDTH // max(shown or len(names), 1)))
    scale = alt.Scale(domain=list(names))
    axis = alt.Axis(title=None, ticks=False, domain=False, labelExpr=label, labelFontSize=10)
    base = (
        chart(width=alt.Step(step), height=alt.Step(step))
        .encode(
            x=alt.X(f"{column}:N", scale=scale, axis=axis),
            y=alt.Y(f"{row}:N", scale=scale, axis=axis),
            tooltip=[f"{row}:N", f"{column}:N", f"{value}:Q", *also],
        )
        .transform_filter(f"isValid(datum.{value})")
    )
    shades = alt.Scale(
        domain=[-extent, 0, extent], range=[ORANGE, "#f4f4f4", SKY], interpolate="lab"
    )
    cells = base.mark_rect(stroke="white").encode(
        color=alt.Color(f"{value}:Q", title=title, scale=shades)
    )
    numbers = base.mark_text(fontSize=9 if step < 32 else 11).encode(
        text=alt.Text(f"{value}:Q", format=format)
    )
    fits = step >= 5.5 * (1 + len(f"{extent:{format}}"))
    return alt.layer(cells, *[numbers] * fits)


def algorithm_axis(page: Page, **axis: Any) -> alt.Y:
    """Put the entrants' labels on the y axis, best mean rank first."""
    scale = alt.Scale(domain=page.entrants["label"].to_list())
    return alt.Y("algorithm:N", scale=scale, axis=alt.Axis(title=None, ticks=False, **axis))
