"""`cecatlas instances`."""

from pathlib import Path
from typing import Annotated, Literal

import typer

from ...atlas import Atlas
from ...runtime.progress import announce
from ..options import FormatOption, HomeOption

app = typer.Typer()


@app.command()
def instances(
    problem: Annotated[str, typer.Argument(help="A problem's key, such as cec2022_f4_d10.")],
    count: Annotated[int | None, typer.Option(help="How many instances to find (10).")] = None,
    max_shift: Annotated[
        float | None, typer.Option(help="The largest effect size allowed in any feature (1).")
    ] = None,
    designs: Annotated[
        int | None, typer.Option(help="Designs for the search, and as many to confirm it (100).")
    ] = None,
    normalize: Annotated[
        Literal["none", "minmax", "rank"] | None,
        typer.Option(help="Applied to y before the features (none)."),
    ] = None,
    mirror: Annotated[
        bool, typer.Option(help="Also swap and mirror the axes, which spreads the optima.")
    ] = True,
    seed: Annotated[int, typer.Option(min=0, max=2**31 - 1, help="Draws everything.")] = 0,
    export: Annotated[
        Path | None,
        typer.Option(metavar="FOLDER", help="Write each instance's CEC shift and matrix files."),
    ] = None,
    format: FormatOption = "table",
    home: HomeOption = None,
) -> None:
    """Find translated and rotated instances that keep a function's character.

    They replace the problem's earlier ones in the set `requested`.
    """
    from ..printing import print_tables

    result = Atlas(home, workers=1).instances(
        problem,
        count,
        max_shift=max_shift,
        designs=designs,
        normalize=normalize,
        mirror=mirror,
        seed=seed,
        export=export,
    )
    print_tables(result.tables, format)
    announce(*result.text.splitlines())
