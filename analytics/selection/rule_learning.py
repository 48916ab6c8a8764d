"""Learning which plan `auto` should follow at one budget, and judging that on unseen suites."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import polars as pl

from ...transforms.optimizers.auto.rule import DIMENSION_RANGES, dimension_range
from ..performance.arithmetic import Floats, ranks_among
from ..performance.ranks import rank_matrix
from ..performance.settings import AnalysisSettings
from .newcomer import newcomer_score
from .validation import make_folds


@dataclass(frozen=True, eq=False)
class PlanRuns:
    """The results of the plans and of their rivals at one budget.

    Attributes:
        finals: As `final_results` gives them.
        plans: Each plan's name, by its label in `finals`. All other algorithms are rivals.
        problems: `problem`, `suite`, `function_group`, `base_function` and `dimension`.
    """

    finals: pl.DataFrame
    plans: Mapping[str, str]
    problems: pl.DataFrame
    settings: AnalysisSettings

    @cached_property
    def ranks(self) -> Floats:
        """(problems, plans): the rank that each plan would have if it alone joined the rivals."""
        matrix = rank_matrix(self.finals)
        own = [matrix.algorithms.index(label) for label in self.plans]
        ranks = {
            key: ranks_among(means[own], np.delete(means, own), self.settings.tolerance(measure))
            for key, means, measure in zip(
                matrix.problems, matrix.means, matrix.measures, strict=True
            )
        }
        return np.array([ranks[key] for key in self.problems["problem"]])

    @cached_property
    def ranges(self) -> np.ndarray:
        return np.array(list(map(dimension_range, self.problems["dimension"])))

    def learn(self, rows: np.ndarray | None = None) -> dict[int, str]:
        """Label the plan with the best mean rank on some rows, for each range of dimensions.

        A range that has none of the rows learns from all of them.
        """
        rows = np.arange(self.problems.height) if rows is None else rows
        chosen = {}
        for lowest in DIMENSION_RANGES:
            alike = rows[self.ranges[rows] == lowest]
            best = self.ranks[alike if len(alike) else rows].mean(axis=0).argmin()
            chosen[lowest] = list(self.plans)[best]
        return chosen

    def judge(self) -> Iterator[tuple[dict[str, object], pl.DataFrame]]:
        """Yield `newcomer_score` on each suite, of the plans that were learned without it."""
        labels = self.problems.select("function_group", "suite", "base_function")
        is_plan = pl.col("algorithm").is_in(list(self.plans))
        for fold in make_folds("leave_suite_out", *(column.to_list() for column in labels)):
            learned = self.learn(fold.train)
            chosen = [learned[lowest] for lowest in self.ranges[fold.test].tolist()]
            tested = self.problems[fold.test].select("problem", chosen=pl.Series(chosen))
            field = (
                self.finals.join(tested, on="problem", maintain_order="left")
                .filter(~is_plan | (pl.col("algorithm") == pl.col("chosen")))
                .with_columns(pl.col("algorithm").replace(dict.fromkeys(self.plans, "auto")))
            )
            score, ranks = newcomer_score(field, "auto", self.problems, self.settings)
            plans = ", ".join(
                self.plans[learned[each]] for each in np.unique(self.ranges[fold.test])
            )
            yield {"suite": fold.name, "plans": plans} | score, ranks
