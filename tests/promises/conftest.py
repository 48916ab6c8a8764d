"""Each folder in `releases/` is one release.

Each holds what that release stored: study files, and `warehouse.duckdb.gz`, in which a user made
the table `my_notes` and views named `my_*`. These must open for ever.

Only the last release's folder has `interface.json` (Python names with their parameters, constants,
flags, Dagster's names) and `signatures.json` (see `record_signatures.py`), since only a program
that follows the last release's docs must keep working.
"""

from pathlib import Path

import pytest

FOLDER = Path(__file__).with_name("releases")
RELEASES = sorted(file.parent for file in FOLDER.glob("*/warehouse.duckdb.gz"))


@pytest.fixture(scope="module", params=RELEASES, ids=lambda folder: folder.name)
def release(request):
    """The folder of each release in turn."""
    return request.param


@pytest.fixture(scope="session")
def last_release():
    """The folder of the last release."""
    [interface] = FOLDER.glob("*/interface.json")
    return interface.parent
