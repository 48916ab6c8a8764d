"""One or several collections, brought together to be compared."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Self

import polars as pl

from ...models.memory import evaluate
from ...models.warehouse import Warehouse
from ...transforms.errors import InputError
from ...transforms.suites.patterns import Pattern
from ...transforms.wording import counted, listing
from .loading import load_results, load_settings
from .pooling import pool_instances
from .results import PAIR, Results

_RUNS = """
SELECT collection, algorithm, problem, run, source_hash, budget, error, value,
    dimension, official_budget
FROM runs LEFT JOIN problems USING (problem) WHERE list_contains(?, collection)
"""
_ENTRANTS = """
SELECT collection, algorithm, label, optimizer, versions FROM entrants
WHERE list_contains(?, collection) ORDER BY algorithm
"""
_BUDGETS = """
SELECT collection, string_agg(DISTINCT label, '/' ORDER BY label)
FROM (SELECT *, budget_label(budget, dimension, official_budget) AS label FROM runs)
WHERE budget IS NOT NULL GROUP BY ALL ORDER BY ALL
"""
_REPEATED = """
SELECT collection, algorithm, problem, count(*) AS runs FROM with_duplicates(runs)
GROUP BY ALL HAVING count(duplicate_of) = count(*)
"""


@dataclass(frozen=True)
class Field:
    """The results of some collections, under names that keep different algorithms apart.

    Attributes:
        labels: Each algorithm's label, in which a dagger marks our reconstructions.
        sources: The first collection that has each algorithm, and its name there.
        remarks: What was merged or left out to make the field.
    """

    results: Results
    labels: dict[str, str]
    sources: dict[str, tuple[str, str]]
    remarks: Sequence[str] = ()

    @classmethod
    def load(
        cls, warehouse: Warehouse, collections: Sequence[str], checkpoints: bool, for_scores: bool
    ) -> Self:
        """Read collections as one. The macro `entrant_names` says which algorithms they share.

        Args:
            checkpoints: Whether to read all checkpoints.
            for_scores: Otherwise, whether to read those that some scores need, or none.
        """
        if len(set(collections)) < len(collections):
            raise InputError("A collection is named twice. Compare it with a different one.")
        with warehouse.reading():
            for name in collections:
                load_settings(warehouse, name)  # Refuses an unknown collection.
            entrants = warehouse.read(_ENTRANTS, [list(collections)])
            parts = {
                n: load_results(warehouse, n, checkpoints, for_scores, pooled=False)
                for n in collections
            }
            remarks, budgets = _mixed_versions(entrants), {}
            if len(parts) > 1:
                runs = warehouse.read(_RUNS, [list(parts)])
                remarks += _drop_repeated_runs(runs, parts)
                budgets = dict(evaluate(_BUDGETS, runs=runs).rows())
        labels = {
            n: dict(entrants.filter(collection=n)["algorithm", "label"].rows()) for n in parts
        }
        parts = {name: pool_instances(part) for name, part in parts.items()}
        if not any(part.algorithms for part in parts.values()):
            raise InputError("There are no results to compare. Add some with `cecatlas ingest`.")
        if len(parts) == 1:
            ((name, part),) = parts.items()
            return cls(part, labels[name], {each: (name, each) for each in labels[name]}, remarks)
        named, shown, sources = _entrant_names(parts, entrants), {}, {}
        for collection, algorithm, name in named.iter_rows():
            shown.setdefault(name, labels[collection][algorithm] + name.removeprefix(algorithm))
            sources.setdefault(name, (collection, algorithm))
        if shared := named.filter(pl.col("name").is_duplicated())["name"].unique().sort().to_list():
            remarks.append(
                f"The collections have {listing(map(shown.__getitem__, shared))} on different "
                "problems. Each of these names is taken as one algorithm."
            )
        if len(set(budgets.values())) > 1:
            each = listing(f"{labels} in {name}" for name, labels in budgets.items())
            remarks.append(f"The collections have different budgets: {each}.")
        renamed = [
            part.renamed(dict(named.filter(collection=name)["algorithm", "name"].rows()))
            for name, part in parts.items()
        ]
        return cls(Results.stacked(renamed), shown, sources, remarks)

    def find(self, given: str) -> str:
        """Return the algorithm with this name or label, in any letter case if that is clear."""
        if given in self.labels:
            return given
        wanted = given.casefold()
        found = [
            k for k, label in self.labels.items() if wanted in (k.casefold(), label.casefold())
        ]
        if len(found) != 1:
            known = ", ".join(self.labels)
            raise InputError(f"There is no algorithm {given!r}. Choose from: {known}.")
        return found[0]

    def among(self, algorithms: Sequence[str]) -> Self:
        """Keep only these algorithms, if any are given, and their namesakes from elsewhere."""
        found = set(map(self.find, algorithms))
        names = [name for name, (_, own) in self.sources.items() if found & {name, own}]
        return self.filtered(pl.col("algorithm").is_in(names)) if names else self

    def without(self, skip: Sequence[str]) -> Self:
        """Leave out the problems that match any pattern, such as ``*_f2_*``."""
        problems, skipped = self.results.problems["problem"].to_list(), set()
        for pattern in skip:
            if not (found := set(filter(Pattern(pattern).matches, problems))):
                raise InputError(
                    f"No problem matches {pattern!r}. Their keys look like {min(problems)}."
                )
            skipped |= found
        if len(skipped) == len(problems):
            raise InputError("Every problem would be skipped. Narrow the pattern.")
        return self.filtered(~pl.col("problem").is_in(list(skipped))) if skip else self

    def filtered(self, kept: pl.Expr) -> Self:
        """Keep the rows that meet a condition on `algorithm` and `problem`."""
        results = self.results.filtered(kept)
        labels = {name: self.labels[name] for name in results.algorithms}
        return replace(self, results=results, labels=labels)


def _mixed_versions(entrants: pl.DataFrame) -> list[str]:
    mixed = entrants.filter(pl.col("versions") > 1)["label", "collection", "versions"]
    return [
        f"Caution: an earlier release stored runs of {count} versions of {label} in {collection}, "
        "and they are ranked as one. Run it again, and only today's version stays."
        for label, collection, count in mixed.rows()
    ]


def _drop_repeated_runs(stored: pl.DataFrame, parts: dict[str, Results]) -> list[str]:
    repeated = evaluate(_REPEATED, runs=stored)
    for (name,), own in repeated.partition_by("collection", as_dict=True).items():
        pairs = own.select(pl.struct(PAIR)).to_series().implode()
        parts[name] = parts[name].filtered(~pl.struct(PAIR).is_in(pairs))
    runs = counted(int(repeated["runs"].sum()), "run")
    return (
        [f"Of {runs} that stand in two collections, each counts once."] if repeated.height else []
    )


def _entrant_names(parts: dict[str, Results], entrants: pl.DataFrame) -> pl.DataFrame:
    entries = pl.concat(
        pl.concat([part.runs.select(PAIR), part.summaries.select(PAIR)])
        .unique()
        .with_columns(field=0, collection=pl.lit(name), position=position)
        for position, (name, part) in enumerate(parts.items())
    ).join(entrants, on=["collection", "algorithm"])
    names = evaluate("SELECT * EXCLUDE (field) FROM entrant_names(entries)", entries=entries)
    return names.sort(pl.col("collection").cast(pl.Enum(list(parts))), "algorithm")
