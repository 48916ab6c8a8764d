"""`compare`: from the stored tables where they answer the question, and else from the runs."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING

import polars as pl

from ...analytics.captioned import CaptionedTable, with_footnote
from ...analytics.performance import overview
from ...analytics.performance.analysis import Analysis, Tables, merged
from ...analytics.performance.certificates import certificate_tables
from ...analytics.performance.comparison import StoredAnalysis, further_tables
from ...analytics.performance.field import Field
from ...analytics.performance.loading import load_settings
from ...analytics.performance.placement import placement_lines
from ...analytics.performance.settings import AnalysisSettings
from ...models import reference
from ...transforms.errors import InputError
from ...transforms.wording import counted
from ..defs.rankings.assets import RANKING, Tests
from ..result import Deferred, Result
from ..runtime.session import Session
from ..runtime.step import Step
from .summary import wrapped

if TYPE_CHECKING:
    from .paper import Paper

#: The tables that `show="all"` stands for.
OVERVIEW = ("ranking", "wins", "signed_ranks", "alike", "clusters", "anytime", "certificates")
_MOST_ROWS = 30


@dataclass(frozen=True)
class Question:
    """What `Atlas.compare` is asked."""

    collections: Sequence[str]
    algorithms: Sequence[str]
    focus: str | None
    skip: Sequence[str]
    show: Sequence[str]
    details: bool
    settings: AnalysisSettings

    @property
    def is_whole(self) -> bool:
        """Whether it is about all of one collection."""
        return len(self.collections) == 1 and not self.algorithms and not self.skip


def compare(session: Session, question: Question, paper: "Paper | None") -> Result:
    """Rank the field, and test its leader or the focus against the rest."""
    warehouse, settings = session.warehouse, question.settings
    has_baselines = bool(reference.shipped_among(question.collections))
    has_details = question.details or not set(question.show) <= set(OVERVIEW[:3])
    with warehouse.reading():
        session.load_own_suites()
        is_stored = question.is_whole and settings == load_settings(
            warehouse, session.subject or ""
        )
        stored = _stored_tables(session) if is_stored else {}
        # With a focus that is listed apart, the scores are computed after all.
        for_scores = "scores" not in stored or stored["scores"]["scores"]["score"].has_nulls()
        field = Field.load(warehouse, question.collections, has_details or bool(paper), for_scores)
        certificates = certificate_tables(warehouse, question.collections) if has_details else []
    field = field.among(question.algorithms).without(question.skip)
    analysis = Analysis(field.results, settings, equal_runs=has_baselines)
    if stored:
        analysis = StoredAnalysis(field.results, settings, equal_runs=has_baselines)
        analysis.stored = stored
    focus = None if question.focus is None else field.find(question.focus)
    if focus and analysis.matrix.problems and focus not in analysis.matrix.algorithms:
        field = _on_problems_of(focus, field, analysis)
        analysis = Analysis(field.results, settings, equal_runs=has_baselines)
    _require_ranks(analysis, field)
    labels = overview.in_ranking_order(analysis.ranking, field.labels)
    subject = focus or next(iter(labels))
    tables = merged(analysis.ranking, analysis.tests(subject))
    lines = [*field.remarks]
    if has_baselines and focus:
        lines += placement_lines(tables, labels, focus)
    if paper:
        lines += paper.write_field(warehouse, field, analysis, subject)
    first = [overview.ranking_table(tables, labels, settings, subject)]
    if overview.has_rivals(tables):
        tested = tables, labels, subject, settings.alpha
        first += [overview.win_table(*tested), overview.signed_rank_table(*tested)]

    def every_table() -> list[CaptionedTable]:
        further = further_tables(analysis, tables, labels, subject) if has_details else []
        return [*first, *further, *certificates]

    every = Deferred(every_table)
    shown = _chosen(every, question.show) or [_one_screen(first[0], labels[subject])]
    names = {table.name for table in shown}
    return Result(
        "\n".join(wrapped(line, indent=0) for line in with_footnote(lines)),
        shown,
        Deferred(lambda: [table for table in every if table.name not in names]),
        frames=analysis.ranks() | {table.name: table.rows for table in first},
    )


def _stored_tables(session: Session) -> dict[str, Tables]:
    """The rows of each asset that is up to date. All of them rest on the ranks."""
    assets = [asset(Step(session)) for asset in (*RANKING, Tests)]
    if assets[0].plan():
        return {}
    return {asset.name: asset.read() for asset in assets if asset is assets[0] or not asset.plan()}


def _on_problems_of(focus: str, field: Field, analysis: Analysis) -> Field:
    """An entrant that is listed apart can be the focus only on its own problems."""
    own = analysis.finals.filter(algorithm=focus)["problem"].to_list()
    label, ranked = field.labels[focus], analysis.matrix.problems
    if not (shared := set(own) & set(ranked)):
        raise InputError(
            f"{label} has none of the field's {counted(len(ranked), 'problem')}. Compare "
            "algorithms that were run on the same problems."
        )
    remark = (
        f"{label} has {len(shared):,} of the field's {counted(len(ranked), 'problem')}, so this "
        "comparison is on its problems alone. Without --focus, the field is ranked on all."
    )
    narrowed = field.filtered(pl.col("problem").is_in(own))
    return replace(narrowed, remarks=[*field.remarks, remark])


def _require_ranks(analysis: Analysis, field: Field) -> None:
    if not analysis.matrix.problems:
        reasons = overview.note_lines(analysis.ranks()["analysis_notes"], field.labels)
        advice = "Compare algorithms that were run on the same problems."
        raise InputError("\n".join([*with_footnote(reasons), advice]))


def _chosen(tables: Sequence[CaptionedTable], show: Sequence[str]) -> list[CaptionedTable]:
    named = {table.name: table for table in tables} if show else {}
    names = [name for name in OVERVIEW if name in named] if "all" in show else show
    if unknown := [name for name in names if name not in named]:
        known = ", ".join(["all", *named])
        raise InputError(f"There is no table {unknown[0]!r}. Choose from: {known}.")
    return [named[name] for name in dict.fromkeys(names)]


def _one_screen(ranking: CaptionedTable, focus: str) -> CaptionedTable:
    """A long ranking is cut to its leaders and the focus."""
    if ranking.rows.height <= _MOST_ROWS:
        return ranking
    rows = ranking.rows.filter((pl.row_index() < _MOST_ROWS) | (pl.col("algorithm") == focus))
    remark = f"These are {rows.height} of {ranking.rows.height:,}. `--show ranking` prints all."
    return replace(ranking, name="leaders", rows=rows, remarks=[remark, *ranking.remarks])
