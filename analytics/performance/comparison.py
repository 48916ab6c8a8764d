"""The tables of a comparison: the ranking, which one screen holds, and all the others."""

import polars as pl
from threadpoolctl import threadpool_limits

from ..captioned import CaptionedTable
from . import overview
from .analysis import Analysis, Tables, merged
from .anytime_overview import anytime_summary, budget_tables, running_time_tables
from .paper_tables import paper_tables
from .results import in_order


class StoredAnalysis(Analysis):
    """An analysis that takes some of its parts from the warehouse.

    Attributes:
        stored: The rows of the assets that are up to date, by the asset's name.
    """

    stored: dict[str, Tables]

    @property
    def ranked(self) -> pl.DataFrame:  # pyright: ignore[reportIncompatibleVariableOverride]
        rows = self.stored["ranks"]["ranks"]
        return in_order(rows, self.results.problems).with_columns(field=0)

    def ranks(self) -> Tables:
        return self.stored["ranks"]

    def scores(self) -> Tables:
        return self.stored.get("scores") or super().scores()

    def oracle(self) -> Tables:
        return self.stored.get("oracle") or super().oracle()

    def tests(self, focus: str | None = None) -> Tables:
        return self.stored.get("problem_tests") or super().tests(focus)


def further_tables(
    analysis: Analysis, tables: Tables, labels: overview.Labels, focus: str
) -> list[CaptionedTable]:
    """The tables on what behaves alike, on single problems, and of the anytime measures.

    Args:
        tables: The `ranking` of the analysis, and the tests of the focus.
        labels: Each algorithm's label, in the order of the ranking.
    """
    with threadpool_limits(1):
        tables = merged(tables, analysis.latent_features(), analysis.clusters(), analysis.anytime())
    found, problems = [], analysis.results.problems
    if overview.has_rivals(tables):
        found += [overview.similar_pairs_table(tables, labels), overview.diversity_table(tables)]
    if "aocc" in tables:
        found.append(anytime_summary(tables, labels, analysis.settings))
    found += paper_tables(tables, problems, labels, focus, analysis.settings.alpha)
    if "aocc" in tables:
        found += running_time_tables(tables, problems, labels)
    if "budget_ranks" in tables:
        found += budget_tables(tables, labels)
    return found
