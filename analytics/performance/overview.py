"""The tables that sum up a comparison: the ranking, the tests, and what behaves alike."""

from collections import defaultdict
from collections.abc import Mapping

import polars as pl

from ...models.memory import evaluate
from ...transforms.wording import counted
from ..captioned import CaptionedTable, fixed
from .analysis import Tables
from .official import RUN_SCHEMES, suites_scored_by
from .settings import AnalysisSettings

Labels = Mapping[str, str]

_PAIRS_SHOWN = 5
_TOPICS = {"split_oracle": "split-run Oracle"}


def note_lines(notes: pl.DataFrame, labels: Labels) -> list[str]:
    """Rows of `analysis_notes` as sentences, with the algorithms that share a note named once."""
    named = defaultdict(list)
    for topic, kind, message, name in notes["topic", "kind", "message", "algorithm"].iter_rows():
        heading = f"{kind.replace('_', ' ').capitalize()} ({_TOPICS.get(topic, topic)})"
        named[heading, message] += [labels[name]] if name else []
    return [
        ": ".join(filter(None, [heading, ", ".join(names), message]))
        for (heading, message), names in named.items()
    ]


def ranking_order(tables: Tables) -> tuple[str, list[str]]:
    """The scheme that sets the ranking's order, and the ranked algorithms in that order.

    It is the official score of a whole competition, if that is all there is, else the mean rank.
    """
    scores, problems = tables["scores"], tables["ranks"]["problem"]
    partial = tables["analysis_notes"].filter(kind="caution")["topic"]
    official = set(scores["scheme"]) - {"mean_rank", *partial}
    whole = (
        name
        for name in official
        for suite in suites_scored_by(name)
        if problems.str.starts_with(f"{suite.name}_").all()
    )
    scheme = next(whole, "mean_rank")
    ranked = scores.filter(scheme=scheme).drop_nulls("place").sort("place", "algorithm")
    return scheme, ranked["algorithm"].to_list()


def in_ranking_order(tables: Tables, labels: Labels) -> dict[str, str]:
    """The labels in the order of the ranking. The entrants that are listed apart come last."""
    return {name: labels[name] for name in (*ranking_order(tables)[1], *sorted(labels))}


def has_rivals(tables: Tables) -> bool:
    """Whether two algorithms or more are ranked."""
    return tables["ranks"]["algorithm"].n_unique() > 1


def ranking_table(
    tables: Tables, labels: Labels, settings: AnalysisSettings, focus: str | None = None
) -> CaptionedTable:
    """Mean ranks with their intervals, official scores, and the notes on both.

    Args:
        labels: Each algorithm's label, in the order of the rows.
        focus: An algorithm whose wins, ties and losses against each of the others are shown too.
    """
    scores, margin = tables["scores"], tables["oracle_margins"].row(0, named=True)
    scheme, order = ranking_order(tables)[0], pl.DataFrame({"algorithm": list(labels)})
    by_scheme = {
        name: order.join(rows, on="algorithm", how="left", maintain_order="left")
        for (name,), rows in scores.sort("scheme").partition_by("scheme", as_dict=True).items()
    }
    means = by_scheme.pop("mean_rank")
    level = f"{100 * (1 - settings.alpha):g}%"
    rows = means.select(
        _labelled("algorithm", labels),
        (by_scheme.get(scheme, means)["place"]).alias("place"),
        *(
            fixed(own["score"], 1 if name in RUN_SCHEMES else 4).alias(f"{name} score")
            for name, own in by_scheme.items()
        ),
        fixed(means["score"], 4).alias("mean rank"),
        *(fixed(means[end], 2).alias(f"{level} {end}") for end in ("low", "high")),
        pl.col("problems").fill_null(0),
    )
    by = "mean rank" if scheme == "mean_rank" else f"{scheme} score"
    caption = f"Ranking by {by}; mean ranks over {counted(margin['problems'], 'problem')}"
    remarks = [
        f"The {name} score covers {counted(own['problems'][0], 'problem')}."
        for name, own in by_scheme.items()
    ]
    if focus and has_rivals(tables) and (wins := _wins(tables, focus)).height:
        tally = wins.select(
            algorithm="rival", tally=pl.format("{}/{}/{}", "wins", "ties", "losses")
        )
        tallies = order.join(tally, on="algorithm", how="left", maintain_order="left")
        rows = rows.with_columns(tallies["tally"].alias("W/T/L"))
        remarks.append(
            f"W/T/L: the wins, ties and losses of {labels[focus]} against each rival, by "
            "Mann-Whitney on each problem."
        )
    remarks += [*friedman_lines(tables), *_oracle_lines(margin, labels)]
    remarks += [
        f"On its {counted(held, 'problem')}, {labels[name]} would have a mean rank of {rank:.2f}."
        for name, held, rank in means["algorithm", "problems", "partial_mean_rank"].rows()
        if rank is not None
    ]
    notes = tables["analysis_notes"].filter(~pl.col("topic").is_in(["tests", "anytime"]))
    return CaptionedTable("ranking", caption, rows, remarks + note_lines(notes, labels))


def friedman_lines(tables: Tables) -> list[str]:
    if not has_rivals(tables):
        return []
    test = tables["friedman_tests"].filter(scope="all").row(0, named=True)
    return [
        f"Friedman: statistic {test['statistic']:.2f}, p = {test['p_value']:.3g}; "
        f"critical difference {test['critical_difference']:.3f} at {test['alpha']:g}."
    ]


def _wins(tables: Tables, focus: str) -> pl.DataFrame:
    tests = tables["problem_tests"].filter(algorithm=focus).with_columns(field=0)
    return evaluate("SELECT * EXCLUDE (field, algorithm) FROM field_wins(tests)", tests=tests)


def _oracle_lines(margin: dict, labels: Labels) -> list[str]:
    line = (
        f"Oracle: mean rank {margin['oracle_rank']:.3f}, against "
        f"{margin['single_best_rank']:.3f} for {labels[margin['single_best']]}."
    )
    if margin["split_oracle_rank"] is not None:
        line += (
            " Chosen on half the runs and ranked on the rest: "
            f"{margin['split_oracle_rank']:.3f} against {margin['split_single_best_rank']:.3f}."
        )
    return [line]


def win_table(tables: Tables, labels: Labels, focus: str, alpha: float) -> CaptionedTable:
    """The focus algorithm's wins, ties and losses against each rival, in the order of `labels`."""
    counts = _in_order(_wins(tables, focus), labels)
    rows = counts.drop("effect_size").with_columns(
        _labelled("rival", labels), fixed(counts["effect_size"], 3).alias("mean A")
    )
    remarks = [
        f"Mann-Whitney at {alpha:g}, Holm-corrected over the rivals on each problem. "
        f"A is the chance that a run of {labels[focus]} beats one of the rival.",
        *note_lines(tables["analysis_notes"].filter(topic="tests"), labels),
    ]
    return CaptionedTable("wins", f"{labels[focus]} against each rival, by problem", rows, remarks)


def signed_rank_table(tables: Tables, labels: Labels, focus: str, alpha: float) -> CaptionedTable:
    """The focus algorithm's signed-rank tests: per dimension, then over all if that adds any."""
    tests = _in_order(tables["signed_rank_tests"].filter(algorithm=focus), labels)
    sizes = tables["friedman_tests"]["problems"]
    if len(sizes) > 1 and sizes.n_unique() == 1:
        tests = tests.drop_nulls("dimension")
    tests = tests.sort("dimension", nulls_last=True, maintain_order=True)
    rows = tests.select(
        _labelled("rival", labels),
        pl.col("scope").alias("problems"),
        *("better", "equal", "worse"),
        fixed(tests["r_plus"], 1).alias("R+"),
        fixed(tests["r_minus"], 1).alias("R−"),
        pl.col("p_value").alias("p"),
        pl.col("p_holm").alias("Holm p"),
        "outcome",
    )
    remark = (
        f"Wilcoxon signed-rank on mean errors at {alpha:g}, Holm-corrected over the rivals. "
        f"R+ counts for {labels[focus]}; means that tie are left out."
    )
    caption = f"{labels[focus]} against each rival, across problems"
    return CaptionedTable("signed_ranks", caption, rows, [remark])


def similar_pairs_table(tables: Tables, labels: Labels) -> CaptionedTable:
    """The closest pairs of algorithms, and of problems, that are each other's nearest."""
    pairs = (
        tables["nearest_pairs"]
        .filter("mutual", pl.col("name") < pl.col("nearest"))
        .sort("kind", "distance", "name")
        .filter(pl.int_range(pl.len()).over("kind") < _PAIRS_SHOWN)
    )
    is_algorithm = pl.col("kind") == "algorithm"
    rows = pairs.select(
        "kind",
        *(
            pl.when(is_algorithm).then(_labelled(name, labels)).otherwise(name)
            for name in ("name", "nearest")
        ),
        fixed(pairs["distance"], 4),
    )
    return CaptionedTable("alike", "Nearest pairs in the latent features of the ranks", rows)


def diversity_table(tables: Tables) -> CaptionedTable:
    """Each problem set's share of each cluster, and its diversity."""
    shares = tables["cluster_shares"]
    wide = shares.select(
        "problem_set", pl.format("cluster {}", "cluster"), fixed(shares["share"], 2)
    ).pivot("cluster", index="problem_set")
    rows = wide.with_columns(fixed(tables["set_diversity"]["diversity"], 3))
    remark = "Diversity is 0 for a set in one cluster, and 1 for one spread evenly over all."
    return CaptionedTable("clusters", "Share of each problem set in each cluster", rows, [remark])


def _labelled(column: str, labels: Labels) -> pl.Expr:
    return pl.col(column).replace(dict(labels))


def _in_order(tests: pl.DataFrame, labels: Labels) -> pl.DataFrame:
    return tests.sort(pl.col("rival").cast(pl.Enum(list(labels))))
