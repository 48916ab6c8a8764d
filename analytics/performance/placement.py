"""Where one algorithm stands in its field, in plain sentences."""

from collections.abc import Iterator

import polars as pl

from ...models.memory import evaluate
from ...transforms.suites import all_suites, split_key
from ...transforms.wording import counted, listing
from ..captioned import scientific
from .analysis import Tables
from .overview import Labels, has_rivals, note_lines

_PROBLEMS_NAMED = 3
_RIVALS_NAMED = 20


def placement_lines(tables: Tables, labels: Labels, focus: str) -> list[str]:
    """Describe the focus algorithm's place, scores, tests and weak problems, cautions first.

    Args:
        tables: The tables of `Analysis.standings`.
        labels: Each algorithm's label.
        focus: The algorithm.
    """
    own = pl.col("algorithm").is_null() | (pl.col("algorithm") == focus)
    cautions = tables["analysis_notes"].filter(own, pl.col("topic").is_in(["runs", "ranks"]))
    lines = [*note_lines(cautions, labels), *_places(tables, labels, focus)]
    if has_rivals(tables):
        lines += [_tests(tables, labels, focus), *_weak_points(tables["ranks"], labels, focus)]
    return lines


def _places(tables: Tables, labels: Labels, focus: str) -> Iterator[str]:
    scores, problems = tables["scores"], tables["ranks"]["problem"].n_unique()
    means = scores.filter(scheme="mean_rank").drop_nulls("score").sort("score", "algorithm")
    leader = means.row(0, named=True)
    own = means.filter(algorithm=focus).row(0, named=True)
    yield (
        f"{labels[focus]} takes place {own['place']} of {means.height}, with a mean rank of "
        f"{own['score']:.2f} over {counted(problems, 'problem')}."
        + f" {labels[leader['algorithm']]} leads with {leader['score']:.2f}."
        * (own["place"] > 1)
    )
    official = scores.filter(pl.col("scheme") != "mean_rank", algorithm=focus)
    notes = tables["analysis_notes"]
    for scheme, score, place in official.select("scheme", "score", "place").iter_rows():
        remarks = " ".join(notes.filter(topic=scheme, kind="caution")["message"])
        yield f"Its official {scheme} score is {score:,.1f}, for place {place}. {remarks}".strip()


def _tests(tables: Tables, labels: Labels, focus: str) -> str:
    tests = tables["signed_rank_tests"].filter(algorithm=focus, scope="all")
    outcomes = dict(tests.select("rival", "outcome").iter_rows())
    words = {"win": "better than", "tie": "not significantly different from", "loss": "worse than"}
    parts = [
        f"{words[outcome]} {listing(rivals, _RIVALS_NAMED)}"
        for outcome in words
        if (rivals := [label for name, label in labels.items() if outcomes.get(name) == outcome])
    ]
    return f"By the signed-rank test over all problems, it is {'; '.join(parts)}."


def _weak_points(ranks: pl.DataFrame, labels: Labels, focus: str) -> Iterator[str]:
    best = evaluate("FROM field_oracle(ranks)", ranks=ranks.with_columns(field=0))
    best = ranks.join(best, on=["algorithm", "problem"], how="semi")
    own = ranks.filter(algorithm=focus).join(best, on="problem", suffix="_best")
    kinds = pl.Series("kind", map(_problem_class, own["problem"]), pl.String)
    by_kind = own.with_columns(kinds).drop_nulls("kind").group_by("kind").agg(pl.mean("rank"))
    if by_kind["rank"].n_unique() > 1:
        (strong, low), *_, (weak, high) = by_kind.sort("rank", "kind").iter_rows()
        yield (
            f"It is weakest on the {weak} functions (mean rank {high:.1f}), and strongest on the "
            f"{strong} ones ({low:.1f})."
        )
    beaten = own.filter(pl.col("rank") > pl.col("rank_best"))
    worst = beaten.sort("rank", "problem", descending=[True, False]).head(_PROBLEMS_NAMED)
    for row in worst.iter_rows(named=True):
        yield (
            f"On {row['problem']} it has rank {row['rank']:g}: its mean {row['measure']} is "
            f"{scientific(row['mean_error'])}, and that of {labels[row['algorithm_best']]} is "
            f"{scientific(row['mean_error_best'])}."
        )


def _problem_class(key: str) -> str | None:
    parts = split_key(key)
    suite = all_suites().get(parts.suite) if parts else None
    info = suite.info(parts.function, parts.dimension) if suite and parts else None
    return info.problem_class if info and info.problem_class != "unclassified" else None
