"""`instances`: a search for instances of one problem, kept in the set `requested`."""

from pathlib import Path
from typing import Any

from ...analytics.instances.loading import load_instances
from ...analytics.instances.printout import search_table
from ...analytics.instances.settings import REQUESTED, SearchSettings
from ...models.warehouse import Warehouse
from ...transforms.errors import InputError
from ...transforms.instances.moved import require_movable
from ...transforms.suites import problem_from_key
from ...transforms.wording import counted
from ..result import Result
from .settings import changed


def search_config(problem: str, seed: int, settings: dict[str, Any]) -> dict[str, Any]:
    """Check a request, and return it as the settings of the asset `safe_instances`."""
    require_movable(problem_from_key(problem))
    if not 0 <= seed < 2**31:
        raise InputError(f"The seed must be from 0 to {2**31 - 1:,}, not {seed}.")
    search = changed(SearchSettings(problems=[problem]), **settings)
    return {"safe_instances": {"search": search.model_dump(), "seed": seed}}


def search_result(
    warehouse: Warehouse, problem: str, notes: list[str], export: str | Path | None
) -> Result:
    """Give the table `instances`, and write each instance's files if a folder is named."""
    if export:
        found = load_instances(warehouse, problem)
        for number, instance in enumerate(found, start=1):
            instance.export(Path(export, f"{problem}_i{number}"))
        notes = [*notes, f"Wrote the files of {counted(len(found), 'instance')} to {export}."]
    return Result("\n".join(notes), [search_table(warehouse, REQUESTED, problem)])
