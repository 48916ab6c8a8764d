"""`cecatlas audit`."""

import typer

from ...atlas import Atlas
from ..options import CollectionArgument, FormatOption, HomeOption

app = typer.Typer()


@app.command()
def audit(
    collection: CollectionArgument, format: FormatOption = "table", home: HomeOption = None
) -> None:
    """List what looks wrong in a collection, with the evidence and the effect on the ranking."""
    from ..printing import print_tables

    result = Atlas(home).audit(collection)
    if format == "table":
        print(result)
    else:
        print_tables(result.details, format)
