"""The official scores of the CEC competitions."""

from typing import NamedTuple

import numpy as np
import polars as pl

from ...transforms.suites import Suite, all_suites
from .arithmetic import Floats
from .fe_term import runs_with_fe_term
from .notes import Note, some_problems
from .races import accuracy_and_speed, run_histories, u_scores
from .ranks import disagreements, missing_problems, rank_matrix
from .results import PAIR, RUN, Results, final_results
from .settings import OFFICIAL, AnalysisSettings

# Each dimension's weight in tenths: sums of ranks then stay exact, and equal ones equal.
_WEIGHTS = {
    "cec2017": {10: 1, 30: 2, 50: 3, 100: 4},
    "cec2020": {5: 1, 10: 2, 15: 3, 20: 4},
    "cec2021": {10: 5, 20: 5},
}
_CEC2021_VARIANTS = 8
_RACES = {"cec2024": u_scores, "cec2026": accuracy_and_speed}

#: The schemes that compare single runs. They need checkpoints, and count in halves.
RUN_SCHEMES = ("cec2022", *_RACES)
SCHEMES = (*_WEIGHTS, *RUN_SCHEMES)


class OfficialScores(NamedTuple):
    """The terms of each scheme that applies, by `algorithm`, `scheme`, `part` and `value`.

    The part ``score`` is the score itself. `problems` says how many it covers.
    """

    parts: pl.DataFrame
    notes: list[Note]


def official_scores(
    results: Results, settings: AnalysisSettings, equal_runs: bool = False
) -> OfficialScores:
    """Score the field by the scheme of each suite whose scored problems it holds.

    A scheme is withheld, with the reason, unless all algorithms have the same problems, and on each
    the same number of runs and the same budget as far as those are known. With `equal_runs`, the
    runs that some have more than others are left out instead.
    """
    schema = {"algorithm": pl.String, "scheme": pl.String, "part": pl.String, "value": pl.Float64}
    rows, notes = [], []
    for scheme in SCHEMES:
        if not (keys := _scored_problems(results, scheme)):
            continue
        scored = _scored_part(results, keys, scheme)
        if equal_runs:
            scored, remarks = _with_equal_runs(scored, scheme)
            notes += remarks
        parts, remarks = _score(scored, results.algorithms, scheme, settings)
        notes += remarks
        rows += [
            (algorithm, scheme, part, float(value), len(keys))
            for part, values in parts.items()
            for algorithm, value in zip(results.algorithms, values, strict=True)
        ]
    return OfficialScores(pl.DataFrame(rows, schema | {"problems": pl.Int64}, orient="row"), notes)


def suites_scored_by(*schemes: str) -> list[Suite]:
    """The suites whose rules name any of these schemes."""
    return [suite for suite in all_suites().values() if set(schemes) & set(suite.rules.scores)]


def pairwise_wins(runs: pl.DataFrame) -> pl.DataFrame:
    """CEC 2022's score of each algorithm on each problem: its runs' `wins` over all others' runs.

    Runs are ordered by `error`, then by `fe_term`, and a tie is half a win.
    """
    rank = pl.struct("error", "fe_term").rank(descending=True).over("problem")
    count = pl.len().cast(pl.Float64)
    return (
        runs.with_columns(rank=rank)
        .group_by("algorithm", "problem")
        .agg(wins=pl.col("rank").sum() - count * (count + 1) / 2)
    )


def _scored_problems(results: Results, scheme: str) -> list[str]:
    wanted = {(suite.name, *pair) for suite in suites_scored_by(scheme) for pair in suite.scored}
    listed = results.problems.select("problem", "suite", "function", "dimension")
    return [key for key, *place in listed.rows() if tuple(place) in wanted]


def _scored_part(results: Results, keys: list[str], scheme: str) -> Results:
    scored = pl.col("problem").is_in(keys)
    return Results(
        problems=results.problems,
        runs=results.runs.filter(scored),
        summaries=results.summaries.filter(scored),
        checkpoints=results.checkpoints.filter(scored & (scheme in RUN_SCHEMES)),
    )


def _with_equal_runs(scored: Results, scheme: str) -> tuple[Results, list[Note]]:
    counts = scored.runs.group_by(PAIR).len()["len"].to_list()
    if len(set(counts)) < 2:
        return scored, []
    message = (
        f"The score needs equal numbers of runs, so it takes the first {min(counts)} of each "
        "algorithm. Ranks and tests take all."
    )
    return scored.first_runs(min(counts)), [Note(scheme, "caution", message)]


def _score(
    scored: Results, algorithms: list[str], scheme: str, settings: AnalysisSettings
) -> tuple[dict[str, Floats], list[Note]]:
    finals = final_results(scored, OFFICIAL)
    if obstacles := _reasons_to_withhold(scored, finals, algorithms, scheme):
        return {}, obstacles
    if scheme == "cec2022":
        runs, notes = runs_with_fe_term(scored, settings.fe_term_base)
        if any(note.kind == "withheld" for note in notes):
            return {}, [note for note in notes if note.kind == "withheld"]
        parts = _wins_by_dimension(pairwise_wins(runs).join(scored.problems, on="problem"))
        notes += _winner_as_written(scored, runs, algorithms, parts["score"]) if notes else []
    elif scheme in _RACES:
        histories, notes = run_histories(scored, scheme)
        if notes:
            return {}, notes
        parts = _RACES[scheme](histories)
    else:
        parts, notes = _error_and_rank_score(finals, scored.problems["dimension"], scheme), []
    return parts, notes + _rule_differences(scored, finals, scheme)


def _winner_as_written(
    scored: Results, repaired: pl.DataFrame, algorithms: list[str], scores: Floats
) -> list[Note]:
    """Say so if the repairs of FEterm decide who wins."""
    written = scored.runs.select(*RUN, written="fe_term")
    runs = repaired.join(written, on=RUN).with_columns(fe_term=pl.coalesce("written", "fe_term"))
    wins = pairwise_wins(runs).group_by("algorithm").agg(pl.sum("wins"))
    winner, score = wins.sort("wins", "algorithm", descending=[True, False]).row(0)
    if scores[algorithms.index(winner)] == scores.max():
        return []
    message = (
        f"The repairs decide the winner. With FEterm as written it would win, with {score:,.1f}."
    )
    return [Note("cec2022", "repaired", message, winner)]


def _reasons_to_withhold(
    scored: Results, finals: pl.DataFrame, algorithms: list[str], scheme: str
) -> list[Note]:
    """Why the scheme would not be fair to these results."""
    errors = finals.filter(pl.col("measure") == "error")
    needs = {
        "result": errors,
        "best run": errors.drop_nulls("best") if scheme in ("cec2020", "cec2021") else errors,
        "runs": errors.drop_nulls("runs") if scheme in RUN_SCHEMES else errors,
    }
    for need, present in needs.items():
        if gaps := missing_problems(present, algorithms, scored.problems["problem"].to_list()):
            return [
                Note(scheme, "withheld", f"No {need} on {some_problems(missing)}.", algorithm)
                for algorithm, missing in gaps.items()
            ]
    notes = []
    for what, rows, column in (("Run counts", finals, "runs"), ("Budgets", scored.runs, "budget")):
        if uneven := disagreements(rows, column):
            values = " and ".join(f"{value:,}" for value in next(iter(uneven.values())))
            message = f"{what} differ on {some_problems(list(uneven))}; the first has {values}."
            notes.append(Note(scheme, "withheld", message))
    return notes


def _rule_differences(scored: Results, finals: pl.DataFrame, scheme: str) -> list[Note]:
    """Warn where all algorithms depart from the competition's rules."""
    suite, *other_years = (all_suites()[name] for name in scored.problems["suite"].unique())
    rules = suite.rules
    wanted = len(suite.scored) * (_CEC2021_VARIANTS if scheme == "cec2021" else 1)
    budgets = finals.join(scored.problems, on="problem").select("dimension", "budget").drop_nulls()
    checks = {
        "the problems of several years": bool(other_years),
        f"{len(scored.problems)} of its {wanted} problems": len(scored.problems) < wanted,
        f"other than its {rules.runs} runs": (finals["runs"] != rules.runs).any(),
        "other than its budgets": any(rules.budget(d) != b for d, b in budgets.unique().rows()),
    }
    found = [text for text, departs in checks.items() if departs]
    message = f"Not comparable with the competition's scores: uses {', '.join(found)}."
    return [Note(scheme, "caution", message)] if found else []


def _error_and_rank_score(
    finals: pl.DataFrame, dimensions: pl.Series, scheme: str
) -> dict[str, Floats]:
    """Up to 50 points for the weighted sum of errors, and 50 for that of the mean errors' ranks."""
    weights = np.array([_WEIGHTS[scheme][dimension] for dimension in dimensions])[:, None]
    matrix = rank_matrix(finals)
    if scheme == "cec2017":
        name, errors = "se", matrix.means
    else:
        best = finals["best"].to_numpy().reshape(matrix.means.shape)
        name, errors = "sne", _ratio(best, best.max(axis=1, keepdims=True)) * (best > 0)
    error_sum = np.sort(weights / 10 * errors, axis=0).sum(axis=0)
    rank_sum = (weights * matrix.ranks).sum(axis=0) / 10
    score1, score2 = (50 * _ratio(total.min(), total) for total in (error_sum, rank_sum))
    halves = {"score": score1 + score2, "score1": score1, "score2": score2}
    return halves | {name: error_sum, "sr": rank_sum}


def _ratio(smaller: Floats, larger: Floats) -> Floats:
    """The quotient, with 0/0 and inf/inf as 1: equal results earn the same."""
    with np.errstate(invalid="ignore"):
        return np.where(smaller == larger, 1.0, smaller / larger)


def _wins_by_dimension(wins: pl.DataFrame) -> dict[str, Floats]:
    totals = wins.group_by("dimension", "algorithm").agg(pl.col("wins").sum())
    parts = {
        f"d{rows['dimension'][0]}": rows["wins"].to_numpy()
        for rows in totals.sort("dimension", "algorithm").partition_by("dimension")
    }
    return {"score": np.sum(list(parts.values()), axis=0), **parts}
