"""`cecatlas changes`, `cecatlas restore` and `cecatlas purge`."""

from typing import Annotated

import typer

from ...atlas import Atlas
from ..options import HomeOption

app = typer.Typer()


@app.command()
def changes(
    collection: Annotated[str | None, typer.Argument(help="A collection. Default: all.")] = None,
    home: HomeOption = None,
) -> None:
    """Say what was stored when, what it replaced, and how the ranking moved."""
    print(Atlas(home).changes(collection))


@app.command()
def restore(
    change: Annotated[int, typer.Argument(help="Its number in `cecatlas changes`.")],
    home: HomeOption = None,
) -> None:
    """Bring back the runs that a change replaced or removed, and take out those that it stored."""
    print(Atlas(home).restore(change))


@app.command()
def purge(
    changes: Annotated[
        list[int] | None, typer.Argument(help="Their numbers in `cecatlas changes`.")
    ] = None,
    everything: Annotated[bool, typer.Option("--all", help="Purge every change.")] = False,
    home: HomeOption = None,
) -> None:
    """Free the space of the runs that some changes replaced. They cannot be restored then."""
    print(Atlas(home).purge(changes or (), everything=everything))
