"""`cecatlas run`."""

from typing import Annotated

import typer

from ...atlas import Atlas
from ..options import HomeOption, WorkersOption

app = typer.Typer()


@app.command()
def run(
    study: Annotated[
        str, typer.Argument(help="A built-in study's name, or a TOML file.")
    ] = "quick",
    workers: WorkersOption = None,
    scheduler: Annotated[
        str | None, typer.Option(metavar="ADDRESS", help="Send the work to this Dask scheduler.")
    ] = None,
    plan: Annotated[
        bool, typer.Option("--plan", help="Only estimate time and disk, from a short trial.")
    ] = False,
    force: Annotated[
        bool, typer.Option("--force", help="Compute everything again, even what is up to date.")
    ] = False,
    home: HomeOption = None,
) -> None:
    """Materialise a study, computing only what is missing or stale, and print what it found."""
    from ...study import load_study

    atlas = Atlas(home, workers=workers, scheduler=scheduler)
    if plan:
        print(atlas.plan(study, force=force))
        return
    loaded = load_study(study, atlas.home, trial=False)
    if preview := str(atlas.first_look(loaded)):
        print(preview, end="\n\n", flush=True)
    print(atlas.run(loaded, force=force))
    print(f"\n{atlas.next_steps(loaded)}")
