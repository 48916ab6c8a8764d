"""`cecatlas features`."""

from typing import Annotated, Literal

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
def features(
    context: typer.Context,
    file: SampleArgument,
    y: YOption = None,
    bounds: BoundsOption = None,
    ignore: IgnoreOption = None,
    sheet: SheetOption = None,
    decimal: DecimalOption = None,
    maximize: MaximizeOption = False,
    normalize: Annotated[
        Literal["minmax", "rank", "none"],
        typer.Option(help="How to scale y. X goes to the unit box, except with none."),
    ] = "minmax",
    engine: Annotated[
        Literal["cecatlas", "pflacco"] | None,
        typer.Option(help="What computes the features. Default: cecatlas."),
    ] = None,
    pflacco_sets: Annotated[
        list[str] | None,
        typer.Option(
            metavar="SETS",
            help="Further sets from pflacco's engine: cm_angle, cm_conv, cm_grad, limo, "
            "fitness_distance, or all.",
        ),
    ] = None,
    subsamples: Annotated[
        int | None,
        typer.Option(min=0, max=1000, help="Random halves for the spread (20; 5 with pflacco)."),
    ] = None,
    points: Annotated[
        int, typer.Option(min=30, max=20_000, help="A longer file is cut to this many, at random.")
    ] = 5_000,
    among: Annotated[
        list[str] | None,
        typer.Option(
            metavar="PROBLEMS",
            help="Compare with these, as 'cec2017_*', instead of the stored ones. Repeatable.",
        ),
    ] = None,
    nearest: Annotated[int, typer.Option(min=1, help="How many problems to list.")] = 5,
    show: Annotated[
        Literal["features", "nearest"] | None,
        typer.Option(help="Print one table only. CSV and JSON hold one: by default the features."),
    ] = None,
    seed: Annotated[int, typer.Option(help="Draws the subsamples and designs.")] = 0,
    format: FormatOption = "table",
    home: HomeOption = None,
) -> None:
    """Describe your own sample: its ELA features, how far to trust them, and problems like it."""
    from ..printing import print_tables

    result = Atlas(home).describe(file, **sample_options(context))
    announce(*result.text.splitlines())
    print_tables(result.tables, format)
    if format in ("csv", "json"):
        for other in result.tables[1:]:
            announce(f"{other.caption}: {', '.join(other.rows['problem'])}. See --show nearest.")
