"""What was stored when, and how the ranking moved. `models/history.py` writes these rows."""

from datetime import datetime

import sqlalchemy as sa

from .base import BIGINT, Table, column, key


class HistoryEntry(Table, table=True):
    """One row per command or inbox drop that changed a collection's results or their ranking.

    A collection holds as many runs as its changes have added, less those that they have replaced.
    """

    __tablename__ = "changes"

    change: int = key("Its number in this home, from 1.")
    changed_at: datetime = column("When it last wrote, in UTC.", sa.DateTime())
    collection: str = column("The collection, which may have been removed since.")
    cause: str = column(
        "`ingest`, `inbox`, `study`, `benchmark`, `baselines`, `remove`, `restore`, `sql`, "
        "`settings` or `upgrade`, followed by what it was given."
    )
    runs_added: int = column("The runs that it stored, as new ones or in place of others.", BIGINT)
    runs_replaced: int = column("The runs that it replaced or removed.", BIGINT)
    summaries_added: int = column("The summaries that it stored.", BIGINT)
    summaries_replaced: int = column("The summaries that it replaced or removed.", BIGINT)
    command_id: str = column("A random text that the writes of one command share.")


class ChangedResult(Table, table=True):
    """One row per change, and algorithm and problem whose rows it wrote."""

    __tablename__ = "changed_results"

    change: int = key("The change.", references="changes")
    algorithm: str = key("The algorithm.")
    problem: str = key("The problem that was run, with its instance.")
    runs_added: int = column("The runs that it stored.", BIGINT)
    runs_replaced: int = column("The runs that it replaced or removed.", BIGINT)
    summaries_added: int = column("1 if it stored a summary.", BIGINT)
    summaries_replaced: int = column("1 if it replaced or removed a summary.", BIGINT)


class PastRanking(Table, table=True):
    """One row per change and algorithm: the collection's ranking after that change.

    A change that another followed before the collection was ranked has no rows.
    """

    __tablename__ = "ranking_history"

    change: int = key("The change.", references="changes")
    collection: str = column("The collection.")
    algorithm: str = key("The algorithm.")
    mean_rank: float | None = column("Its mean rank; null for an entrant that was listed apart.")
    place: int | None = column("1 for the best mean rank; equal ones share the better place.")
    problems: int | None = column("How many of the field's problems it had.")
