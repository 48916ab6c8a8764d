"""How an algorithm's place would change if a finding were put right."""

from dataclasses import replace
from functools import cached_property

import numpy as np
import polars as pl

from ..performance.analysis import Analysis
from ..performance.fe_term import runs_with_fe_term
from ..performance.official import official_scores, pairwise_wins
from ..performance.ranks import RankMatrix
from ..performance.results import RUN, Results
from .finding import Finding

_SCORED_BY_RUN = {"last_row", "evaluation_counts"}


class Effects:
    """Sets the ranking as it stands beside the one that a finding suggests."""

    def __init__(self, analysis: Analysis) -> None:
        self.analysis = analysis

    def of(self, finding: Finding) -> str:
        """One or two sentences."""
        algorithm, matrix = finding.algorithm, self.analysis.matrix
        if finding.kind == "evaluation_counts" and (as_written := self._as_written(algorithm)):
            return as_written
        if finding.altered is None:
            kept = [row for row, key in enumerate(matrix.problems) if key not in finding.problems]
            other = replace(matrix, ranks=matrix.ranks[kept])
        else:
            other = Analysis(finding.altered, self.analysis.settings).matrix
        changes = [_rank_change(matrix, other, algorithm)]
        if finding.altered is not None and finding.kind in _SCORED_BY_RUN:
            scores = self._scores(Analysis(finding.altered, self.analysis.settings).field)
            changes += [
                _score_change(scheme, now, scores[scheme], algorithm)
                for scheme, now in self.scores.items()
                if algorithm in now.keys() & scores.get(scheme, {}).keys()
            ]
        stated = ", and ".join(filter(None, changes)) or "the ranking stays as it is"
        return f"{finding.otherwise}, {stated}."

    @cached_property
    def scores(self) -> dict[str, dict[str, float]]:
        return self._scores(self.analysis.field)

    def _scores(self, results: Results) -> dict[str, dict[str, float]]:
        parts = official_scores(results, self.analysis.settings).parts.filter(part="score")
        return {
            str(s): dict(own["algorithm", "value"].rows()) for (s,), own in parts.group_by("scheme")
        }

    def _as_written(self, algorithm: str) -> str | None:
        """CEC 2022's score repairs two faults by itself, so its effect is that of not repairing."""
        if algorithm not in self.scores.get("cec2022", {}):
            return None
        results = self.analysis.field.filtered(pl.col("problem").str.starts_with("cec2022_"))
        runs, _ = runs_with_fe_term(results, self.analysis.settings.fe_term_base)
        if runs.filter(algorithm=algorithm)["fault"].is_null().all():
            return None
        written = results.runs.filter(algorithm=algorithm).select(*RUN, written="fe_term")
        runs = runs.join(written, on=RUN, how="left").with_columns(
            fe_term=pl.coalesce("written", "fe_term")
        )
        wins = dict(pairwise_wins(runs).group_by("algorithm").agg(pl.sum("wins")).rows())
        change = _score_change("cec2022", self.scores["cec2022"], wins, algorithm)
        return f"The score rebuilds these counts. Taken as written, {change or 'it is the same'}."


def _rank_change(now: RankMatrix, then: RankMatrix, algorithm: str) -> str | None:
    if algorithm not in now.algorithms:
        return None
    if not len(then.ranks):
        return "no problem is left to rank"
    if algorithm not in then.algorithms:
        return "it lacks some of the field's problems, and is listed apart"
    if now.algorithms == then.algorithms and np.allclose(now.mean_ranks, then.mean_ranks):
        return None

    def placed(matrix: RankMatrix) -> str:
        own = matrix.mean_ranks[matrix.algorithms.index(algorithm)]
        return f"{own:.2f} (place {(matrix.mean_ranks < own).sum() + 1})"

    return f"its mean rank goes from {placed(now)} to {placed(then)}"


def _score_change(
    scheme: str, now: dict[str, float], then: dict[str, float], algorithm: str
) -> str | None:
    def placed(scores: dict[str, float]) -> str:
        own = scores[algorithm]
        return f"{own:,.1f} (place {sum(other > own for other in scores.values()) + 1})"

    if now[algorithm] == then[algorithm]:
        return None
    return f"its {scheme} score goes from {placed(now)} to {placed(then)}"
