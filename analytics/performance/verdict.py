"""Who leads a field, by how much, and what a reader must know before quoting that."""

import polars as pl

from ...transforms.wording import counted
from .analysis import Tables
from .official import RUN_SCHEMES, SCHEMES
from .overview import Labels, note_lines, ranking_order


def verdict_lines(tables: Tables, labels: Labels) -> list[str]:
    """The leader and its margin, whether that is significant, and any other leader by mean rank.

    Args:
        tables: `scores`, `ranks`, `analysis_notes` and, given a rival, `signed_rank_tests`.
        labels: Each algorithm's label.
    """
    if tables["ranks"].is_empty():
        return ["Nothing is ranked, since no problem has a result from every algorithm."]
    scheme, order = ranking_order(tables)
    if len(order) == 1:
        return [f"{labels[order[0]]} is the only ranked algorithm, so there is nothing to compare."]
    scores = dict(tables["scores"].filter(scheme=scheme).select("algorithm", "score").rows())
    first, second = order[:2]
    problems = counted(tables["ranks"]["problem"].n_unique(), "problem")
    measure = f"mean rank over {problems}" if scheme == "mean_rank" else f"the {scheme} score"
    own, other = (_number(scores[name], scheme) for name in (first, second))
    if scores[first] == scores[second]:
        lines = [f"{labels[first]} and {labels[second]} share the lead by {measure}, with {own}."]
    else:
        margin = _number(abs(scores[first] - scores[second]), scheme)
        lines = [
            f"{labels[first]} leads by {measure}, with {own}. That is {margin} ahead of "
            f"{labels[second]}, which has {other}."
        ]
    lines.append(_significance(tables["signed_rank_tests"], labels, first, second))
    by_rank = tables["scores"].filter(scheme="mean_rank", place=1)["algorithm"].sort()
    if first not in by_rank:
        lines.append(f"By mean rank, {labels[by_rank[0]]} leads instead.")
    return lines


def verdict_cautions(notes: pl.DataFrame, labels: Labels) -> list[str]:
    """The notes on the runs, the ranks and the scores."""
    return note_lines(notes.filter(pl.col("topic").is_in(["runs", "ranks", *SCHEMES])), labels)


def _number(score: float, scheme: str) -> str:
    return f"{score:,.1f}" if scheme in RUN_SCHEMES else f"{score:.2f}"


def _significance(tests: pl.DataFrame, labels: Labels, first: str, second: str) -> str:
    own = tests.filter(algorithm=first, scope="all")
    outcome, p = own.filter(rival=second).select("outcome", "p_holm").row(0)
    said = {
        "win": "The lead is significant",
        "tie": "The lead is not significant",
        "loss": f"Yet {labels[second]} has significantly lower mean errors",
    }[outcome]
    wins = (own["outcome"] == "win").sum()
    return (
        f"{said} (signed-rank test over the problems, p = {p:.2g} with Holm's correction). "
        f"By that test {labels[first]} beats {wins} of its {counted(own.height, 'rival')}."
    )
