"""What was stored when, and how the places moved."""

from ...history import History
from ..page import Page
from ..parts import ReportTable, Section

KIND, ORDER = "collection", 85

_CHANGES = """
SELECT change, strftime(changed_at, '%Y-%m-%d %H:%M UTC') AS time, cause, runs_added, runs_replaced
FROM changes WHERE collection = $name ORDER BY change DESC
"""
_PLACES = """
SELECT change, algorithm, place_before, place, mean_rank, problems
FROM place_changes WHERE collection = $name ORDER BY change DESC, place, algorithm
"""
_MOST_TOLD = 10


def section(page: Page) -> Section:
    changes, history = page.query(_CHANGES), History(page.warehouse, page.name)
    told = changes.frame.head(_MOST_TOLD).select("change", "time", "cause").rows()
    notes = [
        " ".join([f"Change {change}, {time}, {cause}:", *history.story(change)])
        for change, time, cause in told
    ]
    tables = [
        ReportTable(
            "changes",
            "Every change",
            "`cecatlas restore` brings back the runs that a change replaced.",
            changes,
            folded=True,
        ),
        ReportTable(
            "place_changes",
            "The ranking after each change",
            "Each place stands beside that of the ranking before.",
            page.query(_PLACES),
            folded=True,
        ),
    ]
    # A first change is no news.
    return Section("History", notes[:1] if len(notes) > 1 else [], tables, notes)
