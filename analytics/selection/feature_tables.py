"""Features of problems from any source, matched to the problems that are ranked."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any, Self

import polars as pl

from ...transforms.errors import InputError
from ...transforms.readers.problem_tables import as_numbers, read_problem_table
from .features import pooled_key


@dataclass(frozen=True, eq=False)
class FeatureTable:
    """One set of features.

    Attributes:
        values: `problem`, and a column for each feature.
        costs: The evaluations that each problem's features took; empty if that is not known.
        remarks: What was assumed.
    """

    values: pl.DataFrame
    costs: dict[str, int] = field(default_factory=dict)
    remarks: Sequence[str] = ()

    @classmethod
    def from_rows(cls, rows: pl.DataFrame) -> Self:
        """Take rows like those of `problem_features`."""
        rows = rows.unique(["problem", "feature"], keep="first").sort("feature", "problem")
        values = rows.pivot("feature", index="problem", values="value")
        return cls(values, dict(rows.select("problem", "points").iter_rows()))

    @classmethod
    def from_user(cls, given: Any, problems: Sequence[str]) -> Self:
        """Take a frame or a file. It may name instances where the problems pool them, or not."""
        table = as_numbers(read_problem_table(given, "features"), "features")
        rows = {key: row for row, key in enumerate(table["problem"])}
        found = {key: rows.get(key, rows.get(pooled_key(key))) for key in problems}
        found = {key: row for key, row in found.items() if row is not None}
        direct = table[[*found.values()], :].with_columns(
            problem=pl.Series([*found], dtype=pl.String)
        )
        from_instances = (
            table.with_columns(problem=pl.Series(map(pooled_key, rows)))
            .filter(pl.col("problem").is_in([key for key in problems if key not in found]))
            .group_by("problem")
            .median()
        )
        values = pl.concat([direct, from_instances])
        if values.is_empty():
            raise InputError(
                f"The features have no row for a ranked problem. Their first is for "
                f"{table['problem'][0]!r}, and the problems have keys such as {problems[0]}."
            )
        remark = "A problem that pools instances has the medians of their features."
        return cls(values, remarks=[remark] * bool(from_instances.height))
