"""The drawings that the report and a paper share."""

from collections.abc import Sequence
from typing import Any

import altair as alt
import polars as pl

from .style import BLUE, GREY, INK, SKY, chart


def rank_groups(ranks: pl.DataFrame, difference: float) -> pl.DataFrame:
    """Number rows of `algorithm` and `mean_rank`, and say where each group of close ranks ends.

    A group is drawn unless the one that starts before it reaches just as far.
    """
    rows = ranks.sort("mean_rank", "algorithm").with_row_index("place", 1)
    means = rows["mean_rank"]
    furthest = pl.Series([means.filter(means <= own + difference).max() for own in means])
    opens = (furthest > means) & (furthest > furthest.shift(fill_value=0))
    return rows.with_columns(
        critical_difference=difference,
        group_end=pl.when(opens).then(furthest),
        group_number=pl.when(opens).then(opens.cum_sum()),
    )


def critical_difference(
    rows: pl.DataFrame, algorithms: int, width: float, step: int, bar: int
) -> alt.LayerChart | alt.FacetChart:
    """Demšar's diagram of `rank_groups`. Heights are in pixels: bars, then a row for each name."""
    count, top = rows.height, bar * (rows["group_number"].count() + 1)
    half = (count + 1) // 2
    last = algorithms if count == algorithms else int(max(rows["mean_rank"], default=1)) + 1
    base = (
        chart(width=width, height=top + step * (half + 1))
        .transform_calculate(
            row=f"{top} + {step} * (datum.place <= {half} ? datum.place : {count + 1} - "
            "datum.place)",
            end=f"min(datum.group_end, {last})",
            edge=f"datum.place <= {half} ? 1 : {last}",
            bar=f"{bar} * datum.group_number",
        )
        .transform_filter(f"datum.place <= {count}")
        .encode(tooltip=["algorithm:N", "mean_rank:Q", "critical_difference:Q"])
    )
    axis = alt.Axis(orient="top", grid=False, tickMinStep=1, title="Mean rank")
    x = alt.X("mean_rank:Q", scale=alt.Scale(domain=[1, last], nice=False), axis=axis)
    y = alt.Y("row:Q", scale=None)
    names = base.encode(x="edge:Q", y=y, text="algorithm:N")
    return alt.layer(
        base.mark_rule(color=GREY, strokeWidth=step / 15).encode(x=x, y=y, y2=alt.value(0)),
        base.mark_rule(color=GREY, strokeWidth=step / 15).encode(x=x, x2="edge:Q", y=y),
        base.mark_rule(color=BLUE, strokeWidth=bar / 2, strokeCap="round")
        .encode(x=x, x2="end:Q", y=alt.Y("bar:Q", scale=None))
        .transform_filter("isValid(datum.group_end)"),
        names.mark_text(align="right", dx=-4, color=INK).transform_filter(f"datum.place <= {half}"),
        names.mark_text(align="left", dx=4, color=INK).transform_filter(f"datum.place > {half}"),
    )


def box_plots(
    labels: Sequence[str], width: float, step: int, fill: Any = None
) -> alt.LayerChart | alt.FacetChart:
    """Boxes of each algorithm's `best`, `lower`, `median`, `upper` and `worst` log error."""
    y = alt.Y(
        "algorithm:N", scale=alt.Scale(domain=list(labels)), axis=alt.Axis(title=None, ticks=False)
    )
    base = chart(width=width, height=alt.Step(step)).encode(y=y)
    axis = alt.Axis(tickCount=max(3, int(width / 60)))
    x = alt.X(
        "best:Q", title="log10 error", scale=alt.Scale(zero=False, nice=False, padding=4), axis=axis
    )
    return alt.layer(
        base.mark_rule(color=GREY, strokeWidth=step / 12).encode(x=x, x2="worst:Q"),
        base.mark_bar(size=0.7 * step).encode(
            x="lower:Q", x2="upper:Q", color=fill or alt.value(SKY)
        ),
        base.mark_tick(color=INK, size=0.7 * step, thickness=step / 8, opacity=1).encode(
            x="median:Q"
        ),
    )
