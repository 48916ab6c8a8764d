"""`cecatlas recommend`."""

from typing import Annotated

import typer

from ...atlas import Atlas
from ...runtime.progress import announce
from ..options import FormatOption, HomeOption
from ..sample_options import (
    BoundsOption,
    DecimalOption,
    IgnoreOption,
    MaximizeOption,
    SampleArgument,
    SampleCommand,
    SheetOption,
    YOption,
    sample_options,
)

app = typer.Typer()


@app.command(cls=SampleCommand)
def recommend(
    context: typer.Context,
    file: SampleArgument,
    y: YOption = None,
    bounds: BoundsOption = None,
    ignore: IgnoreOption = None,
    sheet: SheetOption = None,
    decimal: DecimalOption = None,
    maximize: MaximizeOption = False,
    budget: Annotated[
        int | None,
        typer.Option(
            min=1, help="All your evaluations, the sample's included. Default: the runs'."
        ),
    ] = None,
    collection: Annotated[
        str | None,
        typer.Option(help="The runs to learn from. Default: your largest study, else `baselines`."),
    ] = None,
    format: FormatOption = "table",
    home: HomeOption = None,
) -> None:
    """Rank the algorithms that you can run for your own problem, given a sample of it."""
    from ..printing import print_tables

    result = Atlas(home).recommend(file, **sample_options(context))
    announce(*result.text.splitlines())
    print_tables(result.tables, format)
