"""`recommend`: from the shipped runs, or from a collection of the user's."""

from collections.abc import Callable

from ...analytics.performance.loading import load_labels
from ...analytics.selection import recommendation
from ...analytics.selection.printouts import recommendation_table
from ...data import STUDIES
from ...models.warehouse import Warehouse
from ...transforms.sample import Sample
from ..home import Home
from ..result import Result
from .baselines.scenario import shipped_scenario

SHIPPED = "baselines"


def recommend(
    home: Home,
    analyse: Callable[..., Warehouse],
    sample: Sample,
    collection: str | None,
    budget: int | None,
) -> Result:
    """Learn from the named collection, else from the user's largest study, else from `SHIPPED`."""
    notes = "\n".join(sample.notes)
    left = None if budget is None else recommendation.remaining_budget(sample, budget)
    shipped, nearest = shipped_scenario(left and left / sample.dimension)
    name = collection or _largest_own_study(home) or SHIPPED
    if name == SHIPPED and not _is_collection(home, name):
        spent = "the official budgets" if nearest == "official" else f"{nearest} evaluations"
        spent += f", the shipped budget nearest the {left:,} left" if left else ""
        found = recommendation.rank_for(sample, shipped, "leave_suite_out", f"with {spent}")
        return Result(notes, [recommendation_table("the shipped runs", {}, found)])
    warehouse = analyse(name, "problem_features", "curves")
    found = recommendation.recommend(warehouse, sample, name, budget)
    leader = shipped.algorithms[shipped.ranks.mean(axis=0).argmin()]
    hint = f"In the shipped runs, {leader} leads. `--collection {SHIPPED}` learns from those."
    hints = [] if collection else [hint]
    return Result(notes, [recommendation_table(name, load_labels(warehouse, name), found, *hints)])


def _largest_own_study(home: Home) -> str | None:
    if not home.database.exists():
        return None
    built_in = tuple(file.stem for file in STUDIES.glob("*.toml"))
    fields = recommendation.runnable_fields(home.open_existing())
    return next(
        (
            name
            for name, origin in fields.select("collection", "origin").rows()
            if origin == "study" and name not in built_in
        ),
        None,
    )


def _is_collection(home: Home, name: str) -> bool:
    query = "FROM collections WHERE collection = ?"
    return home.database.exists() and not home.open_existing().read(query, [name]).is_empty()
