"""`cecatlas submit`."""

from pathlib import Path
from typing import Annotated

import typer

from ...atlas import Atlas
from ..options import HomeOption

app = typer.Typer()


@app.command()
def submit(
    collection: Annotated[str, typer.Argument(help="A collection, or the TOML file of its study.")],
    algorithm: Annotated[
        list[str] | None, typer.Option(metavar="NAME", help="Export only this algorithm.")
    ] = None,
    out: Annotated[Path, typer.Option(help="The folder to write to.")] = Path("submission"),
    timing: Annotated[
        bool, typer.Option(help="Measure the complexity table of a study's optimisers.")
    ] = True,
    home: HomeOption = None,
) -> None:
    """Write runs as official CEC result files, with the timing table. Nothing is sent anywhere."""
    print(Atlas(home).submit(collection, algorithm or (), out=out, timing=timing))
