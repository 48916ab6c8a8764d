"""`remove` and `restore`: taking results out of a collection, and bringing them back."""

from ...analytics.history import History
from ...models.change import Cause, Change
from ...models.history import RESULT_TABLES
from ...models.restoring import restoring
from ...models.warehouse import Warehouse
from ...transforms.errors import InputError
from ...transforms.wording import listing
from ..defs.results import between_ingests, change_of, losses
from ..runtime.locks import require_unclaimed

_HELD = """
SELECT algorithm FROM runs WHERE collection = $name
UNION SELECT algorithm FROM summaries WHERE collection = $name ORDER BY algorithm
"""
_OVERRIDDEN = """
WITH written AS (
    SELECT change, cause, collection, algorithm, problem
    FROM changes JOIN changed_results USING (change)
)
SELECT DISTINCT change, cause FROM written
SEMI JOIN (FROM written WHERE change = $new) USING (collection, algorithm, problem)
WHERE change > $restored AND change < $new ORDER BY change
"""
_UNITS = """
SELECT stage, scope, unit FROM units
WHERE stage IN ('runs', 'centre_bias') AND scope = ?
    AND (? OR list_contains(?::TEXT[], unit ->> '$[1]'))
"""


def remove(warehouse: Warehouse, collection: str, algorithms: list[str]) -> list[str]:
    """Remove some algorithms of a collection, or without any the collection, and say so."""
    what = f"{', '.join(algorithms)} from {collection}" if algorithms else collection
    cause = Cause(f"remove {what}")
    with between_ingests(warehouse):
        require_unclaimed(warehouse, [collection])
        warehouse.write(Change(cause=cause), removing(warehouse, collection, algorithms))
        return [f"Removed {what}.", *losses(warehouse, cause)]


def restore(warehouse: Warehouse, number: int) -> tuple[str, list[str]]:
    """Undo a change, and return its collection and the lines that say what happened."""
    with between_ingests(warehouse):
        collection, change = restoring(warehouse, number)
        require_unclaimed(warehouse, [collection])
        warehouse.write(change)
        made = change.cause and change_of(warehouse, change.cause)
        if not made:
            return collection, [f"{collection} already holds what change {number} replaced."]
        new, _, replaced = made
        lines = [f"Restored in {collection} what change {number} replaced."]
        lines += History(warehouse, collection, new).results(new)
        if later := warehouse.read(_OVERRIDDEN, {"restored": number, "new": new}).rows():
            told = listing(f"{change} ({cause})" for change, cause in later)
            lines.append(f"On these problems it also takes back what came later: change {told}.")
        if replaced:
            lines.append(f"What had to make way is kept. `cecatlas restore {new}` brings it back.")
        if keeps_stored_runs(warehouse, collection) is False:
            lines.append("The study's file is unchanged. Its next run stores the runs it asks for.")
    return collection, lines


def keeps_stored_runs(warehouse: Warehouse, study: str) -> bool | None:
    """Whether a stored study has `keep_stored` set, or None if there is no such study."""
    query = "SELECT definition ->> '$.algorithms.keep_stored' FROM studies WHERE study = ?"
    stored = warehouse.read(query, [study])
    return stored.item() == "true" if stored.height else None


def removing(warehouse: Warehouse, collection: str, algorithms: list[str]) -> Change:
    origins = dict(warehouse.read("SELECT collection, origin FROM collections").rows())
    if collection not in origins:
        known = ", ".join(sorted(origins)) or "none"
        raise InputError(f"There is no collection {collection!r}. The collections are: {known}.")
    held = warehouse.read(_HELD, {"name": collection})["algorithm"].to_list()
    if absent := [name for name in algorithms if name not in held]:
        raise InputError(f"{collection} has no algorithm {absent[0]!r}. It has {', '.join(held)}.")
    whole = not algorithms or set(algorithms) == set(held)
    follows_file = origins[collection] == "study" and not keeps_stored_runs(warehouse, collection)
    if follows_file and not whole:
        raise InputError(
            f"{collection} is a study's collection. Take the algorithm out of the study file and "
            "run the study again."
        )
    change = Change()
    for table in (*RESULT_TABLES, "centre_bias_runs"):
        change.delete(table, collection=collection, **({} if whole else {"algorithm": algorithms}))
    # A drop that was refused still lies in the inbox.
    files = {"status": ["read", "skipped"]} if whole else {"algorithm": algorithms}
    change.delete("source_files", collection=collection, **files)
    if whole:
        change.delete("collections", collection=collection)
    return change.delete_matching("units", warehouse.read(_UNITS, [collection, whole, algorithms]))
