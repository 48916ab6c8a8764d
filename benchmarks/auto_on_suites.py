"""Place `auto` among the other shipped optimisers, from the reference runs alone.

    python benchmarks/auto_on_suites.py

A problem is a function at one dimension. Optimisers are ranked on it by mean error, with errors of
1e-8 or less as 0. The gap is measured as in `cecatlas baselines learn`.
"""

import polars as pl

from cecatlas.analytics.performance.loading import load_shipped_results
from cecatlas.analytics.performance.pooling import pool_instances
from cecatlas.analytics.performance.results import final_results
from cecatlas.analytics.performance.settings import AnalysisSettings
from cecatlas.analytics.selection.newcomer import newcomer_score
from cecatlas.analytics.selection.validation import gap_closed
from cecatlas.models import reference
from cecatlas.transforms.suites import problem_info


def main() -> None:
    units, settings, rows, ranks = reference.index(), AnalysisSettings(), [], []
    for study in units.filter(algorithm="auto")["collection"].unique().sort():
        results = load_shipped_results(units.filter(collection=study))
        infos = map(problem_info, results.problems["problem"])
        by_key = {info.pooled_key: info.function_group for info in infos}
        groups = pl.DataFrame({"problem": by_key.keys(), "function_group": by_key.values()})
        finals = final_results(pool_instances(results))
        score, by_problem = newcomer_score(finals, "auto", groups, settings)
        rows.append({"runs": study.removeprefix("baselines-")} | score)
        ranks.append(by_problem)
    with pl.Config(tbl_rows=-1, tbl_width_chars=150, float_precision=2, tbl_formatting="MARKDOWN"):
        print(pl.DataFrame(rows), pl.DataFrame([gap_closed(pl.concat(ranks), settings)]), sep="\n")


if __name__ == "__main__":
    main()
