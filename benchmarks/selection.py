"""Score selectors on all the shipped runs, with whole suites left out, unpaid and paid.

    python benchmarks/selection.py

They choose among the 19 single optimisers, so `auto` is left out.
"""

import tempfile

import polars as pl

import cecatlas
from cecatlas.models import reference


def main() -> None:
    units = reference.index()
    first, *others = units.filter(algorithm="auto")["collection"].unique().sort()
    algorithms = set(units.filter(collection=first)["algorithm"]) - {"auto"}
    with tempfile.TemporaryDirectory() as home, pl.Config(tbl_cols=-1, tbl_width_chars=200):
        for charge in (False, True):
            result = cecatlas.open(home).select(
                first,
                others=others,
                algorithms=sorted(algorithms),
                features=["ela", "probe"],
                selector="forest",
                protocol="leave_suite_out",
                charge=charge,
            )
            budget = pl.col("collection").str.extract(r"-(\d+d)$").fill_null("official")
            by_budget = result.choices.group_by("selector", budget).agg(
                pl.mean("rank", "single_best_rank")
            )
            print(f"Charged: {charge}", result.selectors.filter(collection="all"), sep="\n")
            print(by_budget.sort("selector", "collection"))


if __name__ == "__main__":
    main()
