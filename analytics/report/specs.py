"""A figure as Vega-Lite: whole for the files, and with its rows kept apart for the page."""

import json
import re
from collections.abc import Sequence
from itertools import compress
from typing import Any

import polars as pl
import polars.selectors as cs

from .parts import Figure
from .style import CONFIG, ROWS

#: Figures show this many algorithms, and the chosen one.
LEADERS = 25
_MOST_ROWS = 50_000
_ALGORITHM_FIELDS = ("algorithm", "rival")

# Characters that XML, and so SVG, cannot hold, as JSON writes them. The first branch steps over
# an escaped backslash.
_CONTROL = re.compile(r"(\\\\)|\\u00[01][0-9a-f]|\\[bf]|\\ufff[ef]")
# Vega looks values up in plain objects, which all have these. It does not draw a space at the end.
_INHERITED = re.compile(
    r'((?<=[\[:,])"(?:constructor|to(?:Locale)?String|valueOf|hasOwnProperty|isPrototypeOf'
    r'|propertyIsEnumerable|__\w+__))"(?!:)'
)
_FOOTNOTE = {"orient": "bottom", "anchor": "start", "fontSize": 10, "fontWeight": "normal"}


def specification(figure: Figure) -> dict[str, Any]:
    """Return the figure's chart without its rows. The tests validate it, as that is slow."""
    spec = figure.chart.to_dict(validate=False)
    spec["config"] = CONFIG
    return spec


def with_footnote(spec: dict[str, Any], footnote: str | None) -> dict[str, Any]:
    """Return the specification with a line of small print under the chart, if there is one."""
    return spec | {"title": {"text": footnote, "offset": 10, **_FOOTNOTE}} if footnote else spec


def drawn_rows(figure: Figure, spec: dict[str, Any]) -> pl.DataFrame:
    """Return the rows that the chart draws."""
    if f'"name": "{ROWS}"' not in json.dumps(spec):
        return pl.DataFrame()
    return finite(figure.rows.frame)


def finite(rows: pl.DataFrame) -> pl.DataFrame:
    """Return the rows with null for each number that JSON lacks."""
    rows = rows.with_columns(cs.decimal().cast(pl.Float64))
    return rows.with_columns(pl.when(cs.float().is_finite()).then(cs.float()))


def for_export(spec: dict[str, Any], rows: pl.DataFrame) -> str:
    """Return the whole specification as JSON."""
    return _json({**spec, "datasets": {**spec.get("datasets", {}), ROWS: rows.to_dicts()}})


def for_page(spec: dict[str, Any], rows: pl.DataFrame) -> str:
    """Return the specification and its rows for a page. Columns take less room than rows."""
    return for_script({"spec": spec, "columns": rows.to_dict(as_series=False)})


def for_script(value: object) -> str:
    """Return JSON that can stand inside a script element."""
    return _json(value).replace("<", "\\u003c")


def of_leaders(
    spec: dict[str, Any], rows: pl.DataFrame, labels: Sequence[str]
) -> tuple[dict[str, Any], pl.DataFrame]:
    """Return a figure with only the best algorithms. In the browser, `keep` does the same."""
    if len(labels) <= LEADERS:
        return spec, rows
    leaders = set(labels[:LEADERS])

    def narrow(part: dict[str, Any]) -> dict[str, Any]:
        if part.get("field") in _ALGORITHM_FIELDS and (scale := part.get("scale", {})):
            kept = [name in leaders for name in scale["domain"]]
            scale |= {
                key: list(compress(scale[key], kept)) for key in scale.keys() & {"domain", "range"}
            }
        return part

    return json.loads(json.dumps(spec), object_hook=narrow), _rows_of(rows, labels[:LEADERS])


def embedded(rows: pl.DataFrame, labels: Sequence[str]) -> pl.DataFrame:
    """Return all rows, so that any algorithm can be chosen, unless they would slow the page."""
    return (
        _rows_of(rows, labels[:LEADERS])
        if rows.height > _MOST_ROWS and len(labels) > LEADERS
        else rows
    )


def _rows_of(rows: pl.DataFrame, labels: Sequence[str]) -> pl.DataFrame:
    return rows.filter(
        True, *(pl.col(name).is_in(labels) for name in _ALGORITHM_FIELDS if name in rows)
    )


def _json(value: object) -> str:
    text = _INHERITED.sub(r'\1 "', json.dumps(value, separators=(",", ":"), allow_nan=False))
    return _CONTROL.sub(lambda found: found[1] or "\\ufffd", text)
