"""The history of a collection in plain words: who entered, what was replaced, and who moved."""

from collections.abc import Iterator
from typing import Any

import polars as pl

from ..models.warehouse import Warehouse
from ..transforms.wording import counted, listing

_MOST_MOVES = 6

_ALGORITHMS = """
SELECT change, algorithm, list(problem) AS problems,
    list(problem) FILTER (own.runs_replaced + own.summaries_replaced > 0) AS problems_replaced,
    sum(own.runs_added) AS runs_added, sum(own.runs_replaced) AS runs_replaced,
    sum(own.summaries_added) AS summaries_added, sum(own.summaries_replaced) AS summaries_replaced,
    sum(own.runs_added + own.summaries_added) AS added,
    sum(own.runs_replaced + own.summaries_replaced) AS replaced,
    sum(added - replaced) OVER (PARTITION BY algorithm ORDER BY change) AS held
FROM changed_results AS own JOIN changes USING (change)
WHERE collection = $collection
    AND own.runs_added + own.runs_replaced + own.summaries_added + own.summaries_replaced > 0
GROUP BY change, algorithm
"""
_EVENTS = f"""
SELECT change, CASE
        WHEN held = added - replaced THEN 'entered' WHEN held = 0 THEN 'left'
        WHEN replaced = 0 THEN 'added' WHEN added = 0 THEN 'removed' ELSE 'replaced'
    END AS event,
    list(algorithm ORDER BY algorithm) AS algorithms,
    list_unique(flatten(list(problems))) AS problems,
    list_unique(flatten(list(problems_replaced))) AS problems_replaced,
    sum(COLUMNS('(runs|summaries)_.*'))::BIGINT
FROM ({_ALGORITHMS}) WHERE change >= $first GROUP BY ALL ORDER BY change, event
"""
_PLACES = """
FROM place_changes WHERE collection = $collection AND change >= $first ORDER BY place, algorithm
"""


class History:
    """The changes of one collection, from the one with the number `first` on."""

    def __init__(self, warehouse: Warehouse, collection: str, first: int = 1) -> None:
        values = {"collection": collection, "first": first}
        with warehouse.reading():
            self._events = warehouse.read(_EVENTS, values)
            self._places = warehouse.read(_PLACES, values)

    def results(self, change: int) -> list[str]:
        """Say who entered or left, and which results were added, replaced or removed."""
        return list(map(_event, self._events.filter(change=change).iter_rows(named=True)))

    def losses(self, change: int) -> list[str]:
        """Say what was replaced or removed, if anything was, and how to get it back."""
        events = self._events.filter(pl.col("problems_replaced") > 0, change=change)
        lines = list(map(_event, events.iter_rows(named=True)))
        advice = f"The earlier results are kept. `cecatlas restore {change}` brings them back."
        return [*lines, advice] if lines else []

    def places(self, change: int) -> list[str]:
        """Say how the ranking after a change differs from the one before."""
        rows = self._places.filter(change=change)
        ranked = rows.filter(pl.col("place").is_not_null())
        if ranked.is_empty():
            return []
        if rows["change_before"][0] is None:
            leaders = ranked.filter(place=1)["algorithm"]
            return [
                f"The first ranking has {counted(ranked.height, 'algorithm')} on "
                f"{counted(ranked['problems'][0] or 0, 'problem')}, led by {listing(leaders)}."
            ]
        moves = list(_moves(rows, ranked.height))
        if len(moves) > _MOST_MOVES:
            rest = f"{len(moves) - _MOST_MOVES + 1} more places changed; see `place_changes`."
            moves = [*moves[: _MOST_MOVES - 1], rest]
        return [*(moves or ["No place changed."]), *_coverage(rows)]

    def story(self, change: int) -> list[str]:
        """Give `results`, and then `places`."""
        return [*self.results(change), *self.places(change)]


def _event(row: dict[str, Any]) -> str:
    who, event = listing(row["algorithms"]), row["event"]
    added, replaced = (_amount(row, side) for side in ("added", "replaced"))
    where = counted(row["problems" if event != "replaced" else "problems_replaced"], "problem")
    if event == "entered":
        return f"{who} entered, with {added} on {where}."
    if event == "added":
        return f"Added {added} of {who} on {where}."
    if event == "replaced":
        return f"Replaced {replaced} of {who} on {where}, and stored {added}."
    remark = ", which leaves none" if event == "left" else ""
    return f"Removed {replaced} of {who} on {where}{remark}."


def _amount(row: dict[str, Any], side: str) -> str:
    counts = {"run": row[f"runs_{side}"], "summary": row[f"summaries_{side}"]}
    return " and ".join(counted(count, noun) for noun, count in counts.items() if count)


def _moves(rows: pl.DataFrame, size: int) -> Iterator[str]:
    """Newcomers come first, and then the others from the top."""
    columns = ("algorithm", "place_before", "place", "is_present", "was_present")
    ordered = rows.sort("was_present", "place", "algorithm", nulls_last=True)
    for name, before, place, is_present, was_present in ordered.select(columns).rows():
        if before and place and before != place:
            yield f"{name} {'rose' if place < before else 'fell'} from place {before} to {place}."
        elif place and not before:
            yield f"{name} takes place {place} of {size}."
        elif is_present and not place and (before or not was_present):
            yield f"{name} lacks some of the field's problems, and is listed apart."
        elif before and not is_present:
            yield f"{name} had place {before}, and has left the ranking."


def _coverage(rows: pl.DataFrame) -> Iterator[str]:
    before, now = rows.select(pl.max("problems_before", "problems")).row(0)
    if before and now and before != now:
        yield f"The ranking covers {counted(now, 'problem')}, and covered {before:,} before."
