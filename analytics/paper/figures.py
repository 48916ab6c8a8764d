"""Box plots, convergence curves and the critical difference, sized for one and for two columns."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import altair as alt
import numpy as np
import polars as pl

from ..captioned import with_footnote
from ..performance.overview import has_rivals
from ..performance.results import PAIR
from ..performance.settings import OFFICIAL_THRESHOLD
from ..report import diagrams, specs
from ..report.names import set_title, slug
from ..report.style import CONFIG, EVALUATIONS, INK, ORANGE, SKY, chart, panels, series
from .comparison import Comparison

#: The width of one and of two columns of a proceedings' page, in points.
WIDTHS = {1: 245, 2: 505}
_MOST_BOXES, _MOST_CURVES, _MOST_RANKED = 20, 10, 40
_PANELS_ACROSS, _PANEL_ROWS = {1: 2, 2: 4}, 3
_FONT, _LETTER = 7, 3.9
_SMALL = {"labelFontSize": _FONT, "titleFontSize": _FONT + 1}
_CONFIG = CONFIG | {
    "padding": 2,
    "axis": CONFIG["axis"] | _SMALL | {"tickSize": 3},
    "legend": CONFIG["legend"] | _SMALL | {"rowPadding": 0, "columnPadding": 6, "offset": 6},
    "header": CONFIG["header"] | {"labelFontSize": _FONT + 1, "labelPadding": 2},
    "text": CONFIG["text"] | {"fontSize": _FONT},
}


@dataclass(frozen=True)
class PaperFigure:
    """A figure in one size, as a whole Vega-Lite specification."""

    name: str
    caption: str
    columns: int
    spec: str

    @property
    def stem(self) -> str:
        return f"{self.name}_{'one_column' if self.columns == 1 else 'two_columns'}"


def section_figures(comparison: Comparison) -> tuple[list[PaperFigure], list[str]]:
    """The figures in both sizes, and why any kind is left out."""
    kinds = {
        "The critical difference is left out, since there is one algorithm.": _critical_difference(
            comparison
        ),
        "Box plots are left out, since there are no single runs.": _box_plots(comparison),
        "Convergence curves are left out, since no run has checkpoints at known evaluations.": (
            _convergence(comparison)
        ),
    }
    made = {reason: list(figures) for reason, figures in kinds.items()}
    return [f for figures in made.values() for f in figures], [r for r in made if not made[r]]


def _figure(name: str, caption: str, columns: int, drawing: Any, rows: pl.DataFrame) -> PaperFigure:
    spec = drawing.to_dict(validate=False) | {"config": _CONFIG}
    caption = " ".join(with_footnote([caption], "".join(rows["algorithm"].unique())))
    return PaperFigure(name, caption, columns, specs.for_export(spec, specs.finite(rows)))


def _critical_difference(comparison: Comparison) -> Iterator[PaperFigure]:
    if not has_rivals(comparison.tables):
        return
    test = comparison.tables["friedman_tests"].filter(scope="all").row(0, named=True)
    ranks = (
        comparison.tables["scores"]
        .drop_nulls("score")
        .filter(pl.col("algorithm").is_in(comparison.leaders(_MOST_RANKED)), scheme="mean_rank")
    )
    labelled = ranks.select(pl.col("algorithm").replace(comparison.labels), mean_rank="score")
    rows = diagrams.rank_groups(labelled, test["critical_difference"])
    caption = (
        f"Mean ranks; left is better. A bar joins algorithms that differ by less than Nemenyi's "
        f"critical difference, {test['critical_difference']:.2f} at {test['alpha']:g}."
        f"{_shown(comparison, _MOST_RANKED)}"
    )
    for columns, width in WIDTHS.items():
        inner = max(70, width - 2 * _label_width(rows))
        drawing = diagrams.critical_difference(
            rows, len(comparison.analysis.matrix.algorithms), inner, step=9, bar=4
        )
        yield _figure("critical_difference", caption, columns, drawing, rows)


def _box_plots(comparison: Comparison) -> Iterator[PaperFigure]:
    shown = comparison.leaders(_MOST_BOXES)
    finals = comparison.analysis.finals.filter(pl.col("algorithm").is_in(shown)).drop_nulls("runs")
    runs = finals.select(*PAIR, result="sample").explode("result")
    shares = {"best": 0, "lower": 0.25, "median": 0.5, "upper": 0.75, "worst": 1}
    rows = (
        _logarithms(comparison, runs)
        .group_by(PAIR)
        .agg(
            **{
                name: pl.col("log_error").quantile(share, "linear")
                for name, share in shares.items()
            }
        )
    )
    for name, title, columns, part in _pages(comparison, rows):
        labels = [comparison.labels[each] for each in shown]
        across = _PANELS_ACROSS[columns]
        width = (WIDTHS[columns] - _label_width(part)) / across - 12
        fill = alt.when("datum.is_focus").then(alt.value(ORANGE)).otherwise(alt.value(SKY))
        boxes = diagrams.box_plots(labels, max(50, width), step=8, fill=fill)
        caption = (
            f"Final errors on {title}, as log10 and at least -8. A box spans the middle half of "
            f"the runs, with the median, and its line all of them.{_shown(comparison, _MOST_BOXES)}"
        )
        yield _figure(
            f"box_plots_{name}",
            caption,
            columns,
            panels(boxes, "title", across, independent="x", column_gap=12),
            part,
        )


def _convergence(comparison: Comparison) -> Iterator[PaperFigure]:
    shown = comparison.leaders(_MOST_CURVES)
    curves = comparison.analysis.curves().get("fixed_budget_curves")
    if curves is None:
        return
    medians = curves.filter(pl.col("algorithm").is_in(shown), pl.col("evaluations") > 0)
    rows = _logarithms(comparison, medians.select(*PAIR, "evaluations", result="median"))
    for name, title, columns, part in _pages(comparison, rows):
        labels = [
            label for each in shown if (label := comparison.labels[each]) in part["algorithm"]
        ]
        across = _PANELS_ACROSS[columns]
        legend = max(1, int(WIDTHS[columns] / (_label_width(part) + 34)))
        styles = series(
            "algorithm", labels, "strokeDash", orient="top", direction="horizontal", columns=legend
        )
        if labels[0] == comparison.labels[comparison.focus]:
            styles["color"]["scale"]["range"] = [INK, *styles["color"]["scale"]["range"][:-1]]
        y = alt.Y(
            "log_error:Q",
            title="log10 error",
            scale=alt.Scale(zero=False),
            axis=alt.Axis(tickCount=4),
        )
        lines = chart(width=WIDTHS[columns] / across - 36, height=90).mark_line()
        lines = lines.encode(
            x=EVALUATIONS,
            y=y,
            size=alt.when("datum.is_focus").then(alt.value(1.6)).otherwise(alt.value(0.8)),
            **styles,
        )
        caption = (
            f"Median error of the runs on {title}, at least 1e-8.{_shown(comparison, _MOST_CURVES)}"
        )
        yield _figure(
            f"convergence_{name}",
            caption,
            columns,
            panels(lines, "title", across, independent="y", column_gap=6),
            part,
        )


def _logarithms(comparison: Comparison, rows: pl.DataFrame) -> pl.DataFrame:
    """Add `log_error`. Without a known optimum, errors count from the best run of any algorithm."""
    floor = pl.when(pl.first("measure") == "value").then(pl.min("best")).otherwise(0.0)
    floors = comparison.analysis.finals.group_by("problem").agg(floor=floor)
    error = (pl.col("result") - pl.col("floor")).clip(OFFICIAL_THRESHOLD)
    return (
        rows.join(floors, on="problem")
        .with_columns(log_error=error.log10())
        .filter(error.is_finite())
    )


def _pages(
    comparison: Comparison, rows: pl.DataFrame
) -> Iterator[tuple[str, str, int, pl.DataFrame]]:
    """Each figure's name, title, size in columns and rows. A figure holds at most a page."""
    labelled = rows.with_columns(
        pl.col("algorithm").replace(comparison.labels),
        is_focus=pl.col("algorithm") == comparison.focus,
    ).sort(rows.columns[:3])
    drawn = comparison.problems.join(rows, on="problem", how="semi", maintain_order="left")
    for (name,), problems in drawn.group_by("problem_set", maintain_order=True):
        for columns, across in _PANELS_ACROSS.items():
            count = -(-problems.height // (across * _PANEL_ROWS))
            for places in np.array_split(np.arange(problems.height), count):
                page = problems[places].select("problem", "title")
                ends = dict.fromkeys([page["title"][0], page["title"][-1]])
                stem = "_".join(slug(each.lower()).replace(".", "-") for each in (str(name), *ends))
                part = page.join(labelled, on="problem", maintain_order="left_right")
                yield stem, f"{set_title(str(name))}, {' to '.join(ends)}", columns, part


def _label_width(rows: pl.DataFrame) -> float:
    return 8 + _LETTER * max(map(len, rows["algorithm"].unique()))


def _shown(comparison: Comparison, most: int) -> str:
    if len(comparison.labels) <= most:
        return ""
    return f" Shown are {comparison.labels[comparison.focus]} and the {most - 1} best others."
