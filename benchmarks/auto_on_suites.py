"""Place `auto` among the other shipped optimisers, from the reference runs alone.

    python benchmarks/auto_on_suites.py

A problem is a function at one dimension. Optimisers are ranked on it by mean error, with errors of
1e-8 or less as 0. For the gap, every second run chooses the single best solver (one for each
suite and budget) and the Oracle's optimisers, and the other runs score them; then the halves swap.
The interval comes from resampling whole functions.
"""

from pathlib import Path

import numpy as np
import polars as pl
from scipy.stats import rankdata

from cecatlas.orchestration.baselines import shipped
from cecatlas.transforms.objective import FloatArray

SHARDS = Path(shipped.__file__).with_name("shards")
UNSEEN = ("cec2022", "cec2014")
RESAMPLES = 2000


def read_runs(study: Path) -> pl.DataFrame:
    runs = pl.concat(shipped.Shard(file).runs() for file in sorted(study.rglob("*.parquet")))
    return runs.sort("problem", "run").with_columns(
        error=pl.when(pl.col("error") > 1e-8).then("error").otherwise(0),
        problem=pl.col("problem").str.replace(r"_i\d+", ""),
    )


def ranks(runs: pl.DataFrame) -> tuple[FloatArray, list[str], list[str]]:
    """Return the ranks, the rows' problems and the columns' optimisers. The last is `auto`."""
    means = runs.pivot("algorithm", index="problem", values="error", aggregate_function="mean")
    means, names = means.sort("problem"), [*sorted({*runs["algorithm"]} - {"auto"}), "auto"]
    return rankdata(means.select(names).to_numpy(), axis=1), means["problem"].to_list(), names


def gaps(runs: pl.DataFrame) -> pl.DataFrame:
    """On each problem, how far `auto` and the Oracle are ahead of the single best solver."""
    half = pl.int_range(pl.len()).over("problem", "algorithm") % 2
    (first, problems, _), (second, _, _) = (ranks(runs.filter(half == h)) for h in (0, 1))
    rows = []
    for choosing, scoring in (first[:, :-1], second), (second[:, :-1], first):
        single = scoring[:, choosing.mean(axis=0).argmin()]
        is_chosen = choosing == choosing.min(axis=1, keepdims=True)
        oracle = (scoring[:, :-1] * is_chosen).sum(axis=1) / is_chosen.sum(axis=1)
        ahead = {"gain": single - scoring[:, -1], "gap": single - oracle}
        rows.append(pl.DataFrame({"problem": problems, **ahead}))
    return pl.concat(rows)


def share_closed(ahead: pl.DataFrame) -> str:
    function = pl.col("problem").str.replace(r"_d\d+", "")
    sums = ahead.group_by(function).sum().sort("problem").select("gain", "gap").to_numpy()
    drawn = sums[np.random.default_rng(1).integers(len(sums), size=(RESAMPLES, len(sums)))].sum(1)
    low, high = np.quantile(drawn[:, 0] / drawn[:, 1], [0.025, 0.975])
    return f"{sums[:, 0].sum() / sums[:, 1].sum():.0%} ({low:.0%} to {high:.0%})"


def main() -> None:
    print("| runs | auto | its place | best other | gap closed |\n|---|---|---|---|---|")
    unseen = []
    for study in sorted(SHARDS.glob("baselines-*")):
        runs = read_runs(study)
        table, _, names = ranks(runs)
        means, ahead = table.mean(axis=0), gaps(runs)
        other = means[:-1].argmin()
        print(
            f"| {study.name.removeprefix('baselines-')} | {means[-1]:.2f} "
            f"| {(means < means[-1]).sum() + 1} | {names[other]} {means[other]:.2f} "
            f"| {share_closed(ahead)} |"
        )
        if study.name.split("-")[1] in UNSEEN:
            unseen.append(ahead)
    print(f"\nOver {' and '.join(UNSEEN)}: {share_closed(pl.concat(unseen))}")


if __name__ == "__main__":
    main()
