"""The anytime measures of a comparison, as tables to print."""

import re
from collections.abc import Iterator

import numpy as np
import polars as pl

from ...transforms.wording import counted, span
from ..captioned import CaptionedTable, fixed
from .analysis import Tables
from .anytime import COARSE_ERT
from .overview import Labels, note_lines
from .results import PAIR, problem_set
from .settings import AnalysisSettings

#: The targets of the tables in COCO's papers, and the last one.
SHOWN_TARGETS = (1e1, 1e0, 1e-1, 1e-2, 1e-3, 1e-5, 1e-7, 1e-8)
_SHOWN_BUDGETS = 6


def mean_areas(aocc: pl.DataFrame) -> pl.DataFrame:
    """Each algorithm's mean `aocc` and `aocc_high` on the problems that all have, best first."""
    return (
        _on_common_problems(aocc)
        .group_by("algorithm")
        .agg(pl.col("aocc", "aocc_high").mean())
        .sort("aocc", "algorithm", descending=[True, False])
    )


def aocc_lines(means: pl.DataFrame, labels: Labels, focus: str) -> list[str]:
    """Set one algorithm's row of `mean_areas` beside that of the best other one."""
    areas = {name: f"{low:.4f} (at most {high:.4f})" for name, low, high in means.iter_rows()}
    if focus not in areas:
        return []
    rival = next((name for name in areas if name != focus), None)
    beside = f", and that of the best rival, {labels[rival]}, is {areas[rival]}" if rival else ""
    return [f"Its mean AOCC by the checkpoints is {areas[focus]}{beside}."]


def _on_common_problems(aocc: pl.DataFrame) -> pl.DataFrame:
    return aocc.filter(pl.len().over("problem") == pl.col("algorithm").n_unique())


def anytime_summary(tables: Tables, labels: Labels, settings: AnalysisSettings) -> CaptionedTable:
    """Each algorithm's mean AOCC and share of targets, on the problems that all of them have."""
    aocc = _on_common_problems(tables["aocc"])
    shares = (
        tables["expected_running_times"]
        .join(aocc, on=PAIR, how="semi")
        .group_by("algorithm", "problem")
        .agg(share=pl.col("successes").mean() / pl.col("runs").first())
        .group_by("algorithm")
        .agg(pl.mean("share"))
    )
    means = mean_areas(aocc).join(shares, on="algorithm", maintain_order="left")
    rows = means.select(
        pl.col("algorithm").replace(dict(labels)),
        fixed(means["aocc"], 4).alias("AOCC"),
        fixed(means["aocc_high"], 4).alias("AOCC at most"),
        fixed(means["share"], 4).alias("targets reached"),
    )
    budgets = aocc["budget"].unique().sort()
    remarks = [
        f"AOCC is from 0 to 1, for errors from {settings.aocc_upper:g} to 1e-08 over the first "
        f"{span(budgets[0], budgets[-1])} evaluations; higher is better. Targets reached is the "
        "share of 51 errors from 100 to 1e-08 by the end of the runs."
        if aocc.height
        else "No problem has checkpoints from every algorithm.",
        *note_lines(tables["analysis_notes"].filter(topic="anytime"), labels),
    ]
    caption = f"Anytime performance over {counted(aocc['problem'].n_unique(), 'problem')}"
    return CaptionedTable("anytime", caption, rows, remarks)


def budget_tables(tables: Tables, labels: Labels) -> Iterator[CaptionedTable]:
    """For each problem set, the mean ranks and then the runtime ECDF at a few budgets."""
    for rows in tables["budget_ranks"].partition_by("problem_set"):
        title, problems = rows.select("problem_set", "problems").row(0)
        shown = rows.filter(pl.col("evaluations").is_in(_shown(rows["evaluations"])))
        for name, column, what in (
            ("budget_ranks", "mean_rank", "Mean rank"),
            ("ecdf", "targets_reached", "Runtime ECDF: share of runs and targets reached"),
        ):
            if not shown[column].has_nulls():
                wide = shown.select(
                    pl.col("algorithm").cast(pl.Enum(list(labels))),
                    budget=pl.Series(f"{count:,}" for count in shown["evaluations"]),
                    value=fixed(shown[column], 3),
                ).pivot("budget", index="algorithm")
                label = pl.col("algorithm").cast(pl.String).replace(dict(labels))
                caption = f"{what} by evaluations, over {counted(problems, 'problem')} of {title}"
                yield CaptionedTable(
                    _name(name, title), caption, wide.sort("algorithm").with_columns(label)
                )


def running_time_tables(
    tables: Tables, problems: pl.DataFrame, labels: Labels
) -> Iterator[CaptionedTable]:
    """For each problem set, the ERT of each problem and algorithm at the usual targets."""
    times = tables["expected_running_times"].filter(pl.col("target").is_in(SHOWN_TARGETS))
    times = times.sort(pl.col("algorithm").cast(pl.Enum(list(labels))), -pl.col("target"))
    listed = problems.select("problem", problem_set()).join(
        times, on="problem", maintain_order="left_right"
    )
    remark = (
        "A target counts from the first checkpoint that shows it. ≤: the checkpoints are too "
        "coarse, and the true time may be less than half of this. ∞: no run reached the target. "
        "Solved: the runs that reached 1e-08."
    )
    for rows in listed.partition_by("problem_set"):
        cells = rows.select(
            "problem",
            pl.col("algorithm").replace(dict(labels)),
            solved=pl.format("{}/{}", pl.col("successes").min().over(PAIR), "runs"),
            target=pl.Series(f"{target:g}" for target in rows["target"]),
            cell=pl.Series(map(_time, rows["ert"], rows["ert_low"])),
        ).pivot("target", index=["problem", "algorithm", "solved"])
        title = rows["problem_set"][0]
        caption = f"Expected running time in evaluations, by target error, on {title}"
        yield CaptionedTable(_name("ert", title), caption, cells, [remark])


def _shown(evaluations: pl.Series) -> list[int]:
    """The last budget and those nearest to its tenth, its hundredth and so on, and to its half."""
    budgets = evaluations.unique().sort().to_numpy()
    wanted = budgets[-1] * np.append(0.5, 0.1 ** np.arange(_SHOWN_BUDGETS - 1))
    nearest = np.abs(np.log(budgets[:, None] / wanted)).argmin(axis=0)
    return budgets[np.unique(nearest)].tolist()


def _time(ert: float, low: float) -> str:
    if np.isinf(ert):
        return "∞"
    return f"{'≤ ' * (low < COARSE_ERT * ert)}{ert:,.0f}"


def _name(kind: str, title: str) -> str:
    return re.sub(r"\W", "_", f"{kind}_{title}")
