"""`recommend`: from the shipped runs, or from a collection of the user's."""

from ...analytics.captioned import CaptionedTable
from ...analytics.performance.loading import load_labels
from ...analytics.selection import recommendation
from ...analytics.selection.printouts import recommendation_table
from ...data import STUDIES
from ...transforms.sample import Sample
from ..atlas import Atlas
from .baselines.scenario import shipped_scenario

SHIPPED = "baselines"


def recommend(
    atlas: Atlas, sample: Sample, collection: str | None, budget: int | None
) -> CaptionedTable:
    """Learn from the named collection, else from the user's largest study, else from `SHIPPED`."""
    left = None if budget is None else recommendation.remaining_budget(sample, budget)
    shipped, nearest = shipped_scenario(left and left / sample.dimension)
    name = collection or _largest_own_study(atlas) or SHIPPED
    if name == SHIPPED and not _is_collection(atlas, name):
        spent = "the official budgets" if nearest == "official" else f"{nearest} evaluations"
        spent += f", the shipped budget nearest the {left:,} left" if left else ""
        found = recommendation.rank_for(sample, shipped, "leave_suite_out", f"with {spent}")
        return recommendation_table("the shipped runs", {}, found)
    warehouse = atlas.analyse(name, "problem_features")
    found = recommendation.recommend(warehouse, sample, name, budget)
    leader = shipped.algorithms[shipped.ranks.mean(axis=0).argmin()]
    hint = f"In the shipped runs, {leader} leads. `--collection {SHIPPED}` learns from those."
    return recommendation_table(
        name, load_labels(warehouse, name), found, *[hint] * (not collection)
    )


def _largest_own_study(atlas: Atlas) -> str | None:
    if not atlas.home.database.exists():
        return None
    built_in = tuple(file.stem for file in STUDIES.glob("*.toml"))
    fields = recommendation.runnable_fields(atlas.home.open_existing())
    return next(
        (
            name
            for name, origin in fields.select("collection", "origin").rows()
            if origin == "study" and name not in built_in
        ),
        None,
    )


def _is_collection(atlas: Atlas, name: str) -> bool:
    query = "FROM collections WHERE collection = ?"
    return atlas.home.database.exists() and not atlas.sql(query, [name]).is_empty()
