"""`cecatlas dev`."""

from typing import Annotated

import typer

from ...atlas import Atlas
from ..options import HomeOption

app = typer.Typer()


@app.command()
def dev(
    port: Annotated[int, typer.Option(min=1, max=65535, help="The port on 127.0.0.1.")] = 3000,
    home: HomeOption = None,
) -> None:
    """Serve Dagster's UI on this machine only, and watch the inbox."""
    Atlas(home).dev(port, replace_process=True)
