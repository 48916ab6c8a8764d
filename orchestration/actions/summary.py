"""What a finished run, ingest or export hands back."""

import textwrap
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from ...analytics.findings import landscape_findings, performance_findings
from ...analytics.performance.leaderboard import leader_lines, leaderboard, leaderboard_tables
from ...models.warehouse import Warehouse
from ...transforms.wording import counted
from ..home import Home
from ..result import Result

if TYPE_CHECKING:
    from ..study import Study

_RANKING = """
SELECT algorithm, score AS mean_rank, problems FROM scores
WHERE collection = ? AND scheme = 'mean_rank' ORDER BY score, algorithm
"""


def study_result(home: Home, study: "Study", notes: list[str]) -> Result:
    """Set out the findings and the notes, with the frames `ranking` and `sensitivity`."""
    warehouse = home.open()
    with warehouse.reading():
        sections = {
            "Landscapes": landscape_findings(warehouse, study.name),
            "Algorithms": performance_findings(warehouse, study.name) if study.algorithms else [],
            "Notes": list(dict.fromkeys(notes)),
        }
        frames = {
            "ranking": warehouse.read(_RANKING, [study.name]),
            "sensitivity": warehouse.read("FROM sensitivity WHERE study = ?", [study.name]),
        }
    blocks = [f"Study {study.name} is up to date in {home.database}"]
    blocks += [
        "\n".join([title, *map(wrapped, lines)]) for title, lines in sections.items() if lines
    ]
    return Result("\n\n".join(blocks), frames=frames)


def ingest_result(warehouse: Warehouse, collection: str, notes: list[str]) -> Result:
    """Say what was stored, with the frames `ranking`, `source_files` and `data_checks`."""
    queries = {
        "ranking": _RANKING,
        "source_files": "FROM source_files WHERE collection = ? ORDER BY source",
        "data_checks": "FROM data_checks WHERE collection = ? ORDER BY ALL",
    }
    with warehouse.reading():
        frames = {name: warehouse.read(query, [collection]) for name, query in queries.items()}
    return Result("\n".join(dict.fromkeys(notes)), frames=frames)


def export_result(rows: int, file: str | Path) -> Result:
    """Say how many rows went into a file."""
    return Result(f"Wrote {counted(rows, 'row')} to {file}.")


def leaderboard_result(collections: Sequence[str], notes: Sequence[str] = ()) -> Result:
    """Give a table for each suite of some shipped collections, and the frame `leaderboard`."""
    board = leaderboard(collections)
    text = "\n".join([*notes, *leader_lines(board)])
    return Result(text, leaderboard_tables(board), frames={"leaderboard": board})


def wrapped(line: str, indent: int = 2) -> str:
    """Break a sentence into lines, of which the later ones are indented further."""
    return textwrap.fill(
        line,
        100,
        initial_indent=" " * indent,
        subsequent_indent=" " * (indent + 2),
        break_long_words=False,
        break_on_hyphens=False,
    )
