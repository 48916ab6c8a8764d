"""`cecatlas refresh`."""

import typer

from ...atlas import Atlas
from ..options import HomeOption, WorkersOption

app = typer.Typer()


@app.command()
def refresh(workers: WorkersOption = None, home: HomeOption = None) -> None:
    """Compute the ranks, scores and tests that are out of date, as after an upgrade."""
    notes = Atlas(home, workers=workers).refresh()
    print(*notes, "The ranks, scores and tests are up to date.", sep="\n")
