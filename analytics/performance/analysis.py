"""From one collection's results to the rows of its tables."""

from collections.abc import Sequence
from functools import cached_property

import polars as pl
from threadpoolctl import threadpool_limits

from ...models.memory import evaluate
from . import clusters, significance
from .anytime import anytime_tables
from .cautions import run_cautions
from .curves import curve_tables
from .latent import LatentFactors, latent_factors, latent_table, named_features
from .neighbours import dendrogram, nearest_pairs
from .notes import Note, note_table
from .official import official_scores
from .oracle import oracle_tables
from .ranks import RankMatrix, rank_rows, ranking_notes
from .resampling import Samples, bootstrap_intervals
from .results import PAIR, STATISTICS, Results, final_results, run_samples
from .settings import AnalysisSettings

Tables = dict[str, pl.DataFrame]


class Analysis:
    """The analysis of one collection, computed as it is asked for.

    Each method returns warehouse tables by name, without their `collection` column. A table that
    these results cannot fill is absent or empty, and `analysis_notes` says why.

    Example:
        >>> runs = pl.read_csv("runs.csv")  # algorithm, problem, run, error
        >>> Analysis(Results(runs)).scores()["scores"]

    Args:
        results: The runs.
        settings: How to compare them.
        equal_runs: Whether official scores take as many runs of each algorithm as all have.
            Otherwise they are withheld where the numbers differ.
    """

    def __init__(
        self, results: Results, settings: AnalysisSettings | None = None, equal_runs: bool = False
    ) -> None:
        self.results = results
        self.settings = settings or AnalysisSettings()
        self.equal_runs = equal_runs

    @cached_property
    def finals(self) -> pl.DataFrame:
        """The rows of `final_results`."""
        return final_results(self.results, self.settings)

    @cached_property
    def ranked(self) -> pl.DataFrame:
        """The rows of `rank_rows`."""
        return rank_rows(self.finals)

    @cached_property
    def matrix(self) -> RankMatrix:
        """The ranks of the field on its problems."""
        return RankMatrix.of(self.ranked)

    @cached_property
    def field(self) -> Results:
        """The results without those of the entrants that are listed apart."""
        if self.matrix.algorithms in ([], self.results.algorithms):
            return self.results
        return self.results.filtered(pl.col("algorithm").is_in(self.matrix.algorithms))

    @cached_property
    def factors(self) -> LatentFactors:
        """The SVD of the ranks, of which there must be some."""
        return latent_factors(self.matrix.ranks, self.settings.svd_rank, self.settings.svd_scaling)

    @cached_property
    def ranking(self) -> Tables:
        """The tables of `ranks`, `scores` and `oracle`."""
        with threadpool_limits(1):
            return merged(self.ranks(), self.scores(), self.oracle())

    @cached_property
    def standings(self) -> Tables:
        """The tables of `ranking`, and those of `tests`."""
        return merged(self.ranking, self.tests())

    def ranks(self) -> Tables:
        """`ranks` and `run_statistics`."""
        return _with_notes(
            [*run_cautions(self.results), *ranking_notes(self.results, self.finals, self.matrix)],
            ranks=self.ranked.select(*PAIR, "mean_error", "rank", "measure"),
            run_statistics=self.finals.select(*PAIR, "measure", "runs", *STATISTICS),
        )

    def curves(self) -> Tables:
        """`fixed_budget_curves` and `ecdf_curves`."""
        tables, notes = curve_tables(self.results, self.settings.threshold, self.field.algorithms)
        return _with_notes(notes, **tables)

    def anytime(self) -> Tables:
        """`expected_running_times`, `aocc` and `budget_ranks`."""
        tables, notes = anytime_tables(self.field, self.settings)
        return _with_notes(notes, **tables)

    def scores(self) -> Tables:
        """`scores`, `score_parts` and `friedman_tests`."""
        parts, notes = official_scores(self.field, self.settings, self.equal_runs)
        official = parts.filter(part="score").select(
            "algorithm",
            "scheme",
            "problems",
            field_problems="problems",
            score="value",
            place=pl.col("value").rank("min", descending=True).over("scheme"),
        )
        tables = {"scores": pl.concat([self._mean_ranks(), official], how="diagonal_relaxed")}
        tables["score_parts"] = parts.filter(pl.col("part") != "score").drop("problems")
        if len(self.matrix.algorithms) > 1:
            tables["friedman_tests"] = significance.friedman_tests(
                self._scoped, self.settings.alpha
            )
        return _with_notes(notes, **tables)

    def tests(self, focus: str | None = None) -> Tables:
        """`problem_tests` and `signed_rank_tests`: of every algorithm, or only of the focus."""
        if len(self.results.algorithms) == 1:
            message = "One algorithm has no rival to test against."
            return _with_notes([Note("tests", "withheld", message)])
        alpha = self.settings.alpha
        return _with_notes(
            significance.problem_test_notes(self.finals, alpha),
            problem_tests=significance.problem_tests(self.finals, alpha, focus),
            signed_rank_tests=significance.signed_rank_tests(self._scoped, alpha, focus),
        )

    def oracle(self) -> Tables:
        """`oracle`, `oracle_picks` and `oracle_margins`."""
        if not self.matrix.problems:
            return {}
        tables, notes = oracle_tables(self.ranked, self._samples, self.settings)
        return _with_notes(notes, **tables)

    def latent_features(self) -> Tables:
        """`latent_features`, `nearest_pairs` and `dendrograms`."""
        if not self.matrix.problems:
            return {}
        return merged(
            {"latent_features": latent_table(self.matrix, self.factors)},
            *(
                {table: build(names, features).with_columns(kind=pl.lit(kind))}
                for kind, names, features in named_features(self.matrix, self.factors)
                for table, build in (("nearest_pairs", nearest_pairs), ("dendrograms", dendrogram))
                if len(names) > 1
            ),
        )

    def clusters(self) -> Tables:
        """`problem_clusters`, `cluster_shares`, `set_diversity` and `set_correlations`."""
        if not self.matrix.problems:
            return {}
        ranked = self.results.problems.filter(pl.col("problem").is_in(self.matrix.problems))
        members = clusters.problem_clusters(ranked, self.factors.problems, self.settings)
        shares = clusters.cluster_shares(members)
        return {
            "problem_clusters": members,
            "cluster_shares": shares,
            "set_diversity": clusters.set_diversity(shares),
            "set_correlations": clusters.set_correlations(shares),
        }

    @cached_property
    def _samples(self) -> Samples:
        return run_samples(self.finals)

    @cached_property
    def _scoped(self) -> pl.DataFrame:
        ranks = self.ranked.join(self.finals.select(*PAIR, "tolerance"), on=PAIR)
        return significance.by_scope(ranks, self.results.problems)

    def _mean_ranks(self) -> pl.DataFrame:
        query = """
            SELECT algorithm, mean_rank AS score, 'mean_rank' AS scheme,
                * EXCLUDE (field, algorithm, mean_rank)
            FROM field_mean_ranks(finals) WHERE field_problems > 0 ORDER BY algorithm
        """
        means = evaluate(query, finals=self.finals.drop("sample"))
        intervals = bootstrap_intervals(self.matrix, self._samples, self.settings)
        return means.join(intervals, on="algorithm", how="left", maintain_order="left")


def merged(*parts: Tables) -> Tables:
    """Join sets of tables, stacking those of the same name."""
    names = dict.fromkeys(name for part in parts for name in part)
    return {
        name: pl.concat([part[name] for part in parts if name in part], how="vertical_relaxed")
        for name in names
    }


def _with_notes(notes: Sequence[Note], **tables: pl.DataFrame) -> Tables:
    return {**tables, "analysis_notes": note_table(notes)}
