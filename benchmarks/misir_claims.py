"""Give the figures by which Mısır's claims are judged, from the shipped runs alone.

    python benchmarks/misir_claims.py

`cecatlas compare baselines-misir` prints the ranking itself, and the report draws it.
"""

import numpy as np
import polars as pl
from scipy.spatial.distance import pdist, squareform

from cecatlas.analytics.performance.analysis import Analysis
from cecatlas.analytics.performance.loading import load_shipped_results
from cecatlas.analytics.performance.results import Results, problem_set
from cecatlas.models import reference
from cecatlas.transforms.optimizers import ALGORITHMS

WINNERS = ["L-SHADE", "jSO", "EBOwithCMAR", "NL-SHADE-LBC", "EA4eig", "L-SRTDE", "RDE", "RDE26"]
ALIKE_ALGORITHMS = [
    ("HCLPSO", "EPSO"),
    ("L-SHADE-cnEpSin", "HARD-DE"),
    ("PSO", "ALC-PSO"),
    ("GLPSO", "TAPSO"),
]
ALIKE_PROBLEMS = [("cec2014_f9_d50", "cec2017_f5_d50")]


def show(title: str, *tables: pl.DataFrame) -> None:
    print(f"\n{title}", *tables, sep="\n")


def show_ranking(title: str, analysis: Analysis) -> None:
    oracle = analysis.oracle()
    scores = (
        analysis.scores()["scores"]
        .filter(scheme="mean_rank")
        .select("algorithm", "score", "place", "low", "high")
    )
    ranking = scores.join(oracle["oracle_picks"], on="algorithm").sort("score")
    show(title, ranking, oracle["oracle_margins"])


def closeness(names: list[str], features: np.ndarray, pairs: list[tuple[str, str]]) -> pl.DataFrame:
    """Each pair's place among all pairs, the closest first, and the nearest to each of the two."""
    distances = pdist(features)
    square = squareform(distances) + np.diag(np.full(len(names), np.inf))
    rows = [
        {
            "pair": f"{names[a]}, {names[b]}",
            "place": int((distances < square[a, b]).sum()) + 1,
            "of": len(distances),
            "nearest": f"{names[square[a].argmin()]}, {names[square[b].argmin()]}",
        }
        for a, b in (map(names.index, pair) for pair in pairs)
    ]
    return pl.DataFrame(rows)


def families(ranks: pl.DataFrame) -> pl.DataFrame:
    """For each problem set and for all, how the DE variants compare with the PSO variants."""
    is_de = pl.col("algorithm").is_in([n for n, a in ALGORITHMS.items() if a.family == "DE"])
    de, pso = pl.col("rank").filter(is_de), pl.col("rank").filter(~is_de)
    by_problem = ranks.group_by("problem_set", "problem", maintain_order=True).agg(
        de=de.mean(),
        pso=pso.mean(),
        de_ahead=de.mean() < pso.mean(),
        de_best=de.min() < pso.min(),
        pso_best=pso.min() < de.min(),
    )
    return (
        pl.concat([by_problem, by_problem.with_columns(problem_set=pl.lit("all"))])
        .group_by("problem_set", maintain_order=True)
        .agg(pl.len(), pl.mean("de", "pso"), pl.sum("de_ahead", "de_best", "pso_best"))
    )


def show_claims(analysis: Analysis) -> None:
    matrix, factors, clusters = analysis.matrix, analysis.factors, analysis.clusters()
    sets = analysis.results.problems.select("problem", problem_set())
    ranks = analysis.ranked.join(sets, on="problem", maintain_order="left")
    reconstructed = [name for name, each in ALGORITHMS.items() if each.reconstruction]
    show_ranking("The paper's optimisers", analysis)
    show("DE and PSO", families(ranks))
    described = ranks.filter(~pl.col("algorithm").is_in(reconstructed))
    show("Without the reconstructions", families(described).tail(1))
    show(
        "Pairs that the paper finds alike",
        closeness(matrix.algorithms, factors.algorithms, ALIKE_ALGORITHMS),
        closeness(matrix.problems, factors.problems, ALIKE_PROBLEMS),
    )
    correlations = clusters["set_correlations"].pivot("other_set", index="problem_set")
    show("Clusters", clusters["set_diversity"], correlations)


def show_with_winners(own: Results) -> None:
    """The winners have more runs, of which only as many count as the others have."""
    is_official = pl.col("collection").is_in(["baselines-cec2014", "baselines-cec2017"])
    units = reference.index().filter(is_official, pl.col("algorithm").is_in(WINNERS))
    winners = load_shipped_results(units).first_runs(own.runs["run"].n_unique())
    shared = pl.col("problem").is_in(list(set(units["problem"]) & set(own.problems["problem"])))
    show_ranking("On the problems that the winners cover too", Analysis(own.filtered(shared)))
    show_ranking("With the winners", Analysis(Results.stacked([own, winners]).filtered(shared)))


def main() -> None:
    own = load_shipped_results(reference.index().filter(collection="baselines-misir"))
    with pl.Config(tbl_rows=-1, tbl_cols=-1, tbl_width_chars=170, tbl_formatting="MARKDOWN"):
        pl.Config.set_float_precision(2)
        show_claims(Analysis(own))
        show_with_winners(own)


if __name__ == "__main__":
    main()
