"""What is computed from each collection's runs. Only collections that changed are refreshed."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import ClassVar

import polars as pl
from threadpoolctl import threadpool_limits

from ....analytics.captioned import with_footnote
from ....analytics.history import History
from ....analytics.performance.analysis import Analysis, merged
from ....analytics.performance.loading import load_labels, load_results, load_settings
from ....analytics.performance.official import SCHEMES
from ....analytics.performance.overview import note_lines
from ....models.change import Change
from ....models.history import latest_change
from ....models.units import WAITING, Key, collection_fingerprints, record_unit
from ....transforms.source_code import PACKAGE, hash_code
from ...runtime.asset import CollectionAsset, Frames, Work
from ..results import latest_story
from .pooled_problems import pooled_problem_rows

_SUITES = PACKAGE / "transforms" / "suites"
_RULES = ("rules.py", "yearly.py")

_NOTES = """
SELECT topic, kind, message, algorithm FROM analysis_notes WHERE collection = ? AND asset = ?
ORDER BY note
"""
_LAST_RANKING = "SELECT max(change) FROM ranking_history WHERE collection = ?"

Parts = list[dict[str, pl.DataFrame]]


class AnalysisAsset(CollectionAsset):
    """Some parts of a collection's `Analysis`, with their notes."""

    group = "performance"
    deps = ("ranks",)
    needs_all_checkpoints: ClassVar[bool] = False
    #: The last change of the collection that was loaded last.
    analysed_change: int | None = None

    def __init_subclass__(cls) -> None:
        super().__init_subclass__()
        cls.only = {"asset": cls.name}

    @classmethod
    def own_tables(cls) -> list[str]:
        """Name its tables, without the notes, which it shares."""
        return [table for table in cls.tables if table != "analysis_notes"]

    def read(self) -> dict[str, pl.DataFrame]:
        """Return the stored rows of this collection, as `parts` gives them."""
        query = "SELECT * EXCLUDE (collection) FROM {} WHERE collection = ? ORDER BY ALL"
        rows = {t: self.warehouse.read(query.format(t), [self.scope]) for t in self.own_tables()}
        return rows | {"analysis_notes": self.warehouse.read(_NOTES, [self.scope, self.name])}

    def parts(self, analysis: Analysis) -> Parts:
        raise NotImplementedError

    def units(self) -> Mapping[Key, object]:
        return self.stored("ranks")

    def plan(self) -> Work:
        work = super().plan()
        self._ranks = work.stale if self.name == Ranks.name else self.units()
        return work

    def analysis(self, key: Key) -> Analysis:
        """Load the collection, unless an asset before this one has, in the same run."""
        kept, state = self.step.session.analyses, (key, self._ranks[key])
        if not any(held[0] == state for held in kept):
            kept.clear()
        if (state, self.needs_all_checkpoints) not in kept:
            with self.warehouse.reading() as connection:
                change = latest_change(connection, key[0])
                results = load_results(self.warehouse, key[0], self.needs_all_checkpoints)
                analysis = Analysis(results, load_settings(self.warehouse, key[0]))
            kept[state, self.needs_all_checkpoints] = analysis, change
        analysis, self.analysed_change = kept[state, self.needs_all_checkpoints]
        return analysis

    def rows(self, key: Key) -> Frames:
        (collection,), analysis = key, self.analysis(key)
        # The last digits of a matrix product depend on the number of threads.
        with threadpool_limits(1):
            rows = merged(*self.parts(analysis))
        if "analysis_notes" in rows:
            notes = rows["analysis_notes"].with_row_index("note", 1)
            rows["analysis_notes"] = notes.with_columns(asset=pl.lit(self.name))
            self._tell(collection, notes)
        return rows

    def _tell(self, collection: str, notes: pl.DataFrame) -> None:
        """Pass on the notes without which the ranks or scores would be misread."""
        topics = ["ranks", *SCHEMES]
        urgent = notes.filter(pl.col("topic").is_in(topics), pl.col("kind") != "caution")
        if urgent.height:
            lines = note_lines(urgent, load_labels(self.warehouse, collection))
            self.step.note(*with_footnote([f"{collection}: {line}" for line in lines]))


class Ranks(AnalysisAsset):
    """Each algorithm's rank on each of the field's problems, and the statistics of its runs."""

    name = "ranks"
    deps = ("runs", "ingested_runs")
    tables = ("ranks", "run_statistics", "analysis_notes")
    reads_rows = True

    def units(self) -> Mapping[Key, object]:
        contents = collection_fingerprints(self.warehouse, self.scope)
        return {(name,): (results, _rules()) for name, results in contents.items()}

    def insert(self, key: Key, fingerprint: str, rows: Frames) -> Change:
        return Change.merged([super().insert(key, fingerprint, rows), _waiting(key)])

    def plan(self) -> Work:
        work = super().plan()
        return (
            replace(work, change=pooled_problem_rows(self.warehouse, self.scope)) if work else work
        )

    def parts(self, analysis: Analysis) -> Parts:
        return [analysis.ranks()]

    def metadata(self) -> dict[str, str]:
        return latest_story(self.warehouse, self.scope)

    def check(self) -> list[str]:
        """The ranks of n algorithms on a problem add up to n(n + 1)/2."""
        faulty = self.warehouse.read(
            "SELECT collection, problem FROM ranks WHERE collection = coalesce(?, collection) "
            "GROUP BY ALL HAVING sum(rank) != count(*) * (count(*) + 1) / 2 LIMIT 3",
            [self.scope],
        )
        return [f"the ranks of {key} do not add up" for key in faulty.iter_rows()]


class Scores(AnalysisAsset):
    """Each algorithm's mean rank and official scores, and Friedman's test."""

    name = "scores"
    tables = ("scores", "score_parts", "friedman_tests", "analysis_notes")

    def parts(self, analysis: Analysis) -> Parts:
        return [analysis.scores()]

    def replace(self, key: Key, fingerprint: str, rows: Frames) -> Change:
        if not self.step.session.load_own_suites():
            self.step.note(
                f"{key[0]}: its own suites cannot be loaded, so their official scores are missing. "
                "Run the study again."
            )
            fingerprint = "incomplete"
        change = super().replace(key, fingerprint, rows)
        if self.analysed_change:
            change.rankings[key[0]] = self.analysed_change
        return change

    def plan(self) -> Work:
        work = super().plan()
        self._told = self.warehouse.read(_LAST_RANKING, [self.scope]).item() if work else None
        return work

    def outcome(self) -> list[str]:
        """Say how the places moved, if there is a new ranking and it is not the first."""
        change = self.warehouse.read(_LAST_RANKING, [self.scope]).item()
        if not (self.scope and self._told) or change == self._told:
            return []
        places = History(self.warehouse, self.scope, change).places(change)
        return [f"{self.scope}: {' '.join(places)}"] if places else []

    def metadata(self) -> dict[str, str]:
        return latest_story(self.warehouse, self.scope)


class Tests(AnalysisAsset):
    """The tests between each two algorithms, on single problems and across them."""

    name = "problem_tests"
    tables = ("problem_tests", "signed_rank_tests", "analysis_notes")

    def parts(self, analysis: Analysis) -> Parts:
        return [analysis.tests()]


class Curves(AnalysisAsset):
    """The mean and the quartiles of the runs by budget, and the runtime ECDF."""

    name = "curves"
    tables = ("fixed_budget_curves", "ecdf_curves", "analysis_notes")
    needs_all_checkpoints = True

    def parts(self, analysis: Analysis) -> Parts:
        return [analysis.curves()]


class Anytime(AnalysisAsset):
    """Expected running times by target, AOCC, and ranks and the runtime ECDF by budget."""

    name = "anytime"
    tables = ("expected_running_times", "aocc", "budget_ranks", "analysis_notes")
    needs_all_checkpoints = True

    def parts(self, analysis: Analysis) -> Parts:
        return [analysis.anytime()]


class Oracle(AnalysisAsset):
    """The best algorithm on each problem, and the Oracle's margin over the single best solver."""

    name = "oracle"
    tables = ("oracle", "oracle_picks", "oracle_margins", "analysis_notes")

    def parts(self, analysis: Analysis) -> Parts:
        return [analysis.oracle()]


class LatentFeatures(AnalysisAsset):
    """SVD features of each problem and algorithm, and the neighbours and clusters found in them."""

    name = "latent_features"
    tables = (
        "latent_features",
        "nearest_pairs",
        "dendrograms",
        "problem_clusters",
        "cluster_shares",
        "set_diversity",
        "set_correlations",
    )

    def parts(self, analysis: Analysis) -> Parts:
        return [analysis.latent_features(), analysis.clusters()]


#: What is computed as soon as runs change. The rest waits until it is asked for.
PROMPT = [each.name for each in (Ranks, Scores, Oracle, Tests, Curves, Anytime)]
#: What is shipped with the reference runs, and shown by `compare`.
RANKING = (Ranks, Scores, Oracle)


def shipped_records(collection: str, contents: str) -> Change:
    """Describe recording the `RANKING` of a shipped collection as computed from these contents."""
    key = (collection,)
    ranks = Ranks.fingerprint((contents, _rules()))
    records = [
        record_unit(each.name, key, ranks if each is Ranks else each.fingerprint(ranks))
        for each in RANKING
    ]
    return Change.merged([*records, _waiting(key, RANKING)])


def _waiting(key: Key, done: Sequence[type[AnalysisAsset]] = (Ranks,)) -> Change:
    """Describe marking the analyses of new ranks, so that a query knows what to ask for."""
    return Change.merged(
        record_unit(each.name, key, WAITING + " ".join(each.own_tables()))
        for each in AnalysisAsset.__subclasses__()
        if each.group == Ranks.group and each not in done
    )


def _rules() -> str:
    """The suites' rules decide the scores. They are found at run time, so no import shows them."""
    return hash_code([*(_SUITES / "builtin").glob("*.py"), *map(_SUITES.joinpath, _RULES)])
