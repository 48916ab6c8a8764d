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
)

app = typer.Typer()


@app.command(cls=SampleCommand)
def recommend(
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
    from ....transforms.readers.samples import read_sample
    from ...actions.recommend import recommend as recommend_for
    from ..printing import print_tables

    sample = read_sample(
        file,
        y=y,
        bounds=bounds,
        ignore=ignore or (),
        sheet=sheet,
        decimal=decimal,
        maximize=maximize,
    )
    announce(*sample.notes)
    print_tables([recommend_for(Atlas(home), sample, collection, budget)], format)
