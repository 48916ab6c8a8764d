"""All that a comparison section is made from."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Literal

import polars as pl

from ..captioned import CaptionedTable
from ..performance.analysis import Analysis, Tables
from ..performance.overview import in_ranking_order
from ..performance.results import problem_set


@dataclass(frozen=True)
class Origin:
    """Where an algorithm's results come from.

    Attributes:
        kind: Whether they were run in this home, shipped with the package, or read from files.
        method: The built-in optimiser that made them, if one did.
        seeds: The seeds from which those of the runs derive.
        options: Parameters that were set by hand.
    """

    kind: Literal["run", "shipped", "files"]
    method: str | None = None
    seeds: Sequence[int] = ()
    options: Mapping[str, object] = field(default_factory=dict)


@dataclass(frozen=True)
class Comparison:
    """A field, and the algorithm that the paper is about.

    Attributes:
        complexity: The organisers' timings by `algorithm` and `dimension`, where it was run here.
        remarks: Further findings, such as that on a centre bias.
        extras: Further tables, such as those of latent factors and clusters.
    """

    analysis: Analysis
    names: Mapping[str, str]
    focus: str
    origins: Mapping[str, Origin]
    complexity: pl.DataFrame = field(default_factory=pl.DataFrame)
    remarks: Sequence[str] = ()
    extras: Sequence[CaptionedTable] = ()

    @property
    def tables(self) -> Tables:
        return self.analysis.standings

    @cached_property
    def labels(self) -> dict[str, str]:
        """Each algorithm's label, in the order of the ranking."""
        return in_ranking_order(self.tables, self.names)

    def leaders(self, most: int) -> list[str]:
        """The focus, and then as many of the best others as make `most`."""
        return [self.focus, *(name for name in self.labels if name != self.focus)][:most]

    @cached_property
    def problems(self) -> pl.DataFrame:
        """The focus algorithm's problems, with their `problem_set` and a short `title`."""
        own = self.tables["run_statistics"].filter(algorithm=self.focus).select("problem")
        rows = self.analysis.results.problems.join(own, on="problem", maintain_order="left")
        name = pl.concat_str(problem_set(), "variant", separator="_", ignore_nulls=True)
        numbered = (pl.col("function").drop_nulls().n_unique() == pl.len()).over("problem_set")
        title = pl.when(numbered).then(pl.format("F{}", "function")).otherwise("problem")
        return rows.with_columns(problem_set=name).with_columns(title=title)
