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
    from ....analytics.instances.loading import load_instances
    from ....analytics.instances.printout import search_table
    from ....analytics.instances.settings import REQUESTED, SearchSettings
    from ....transforms.instances.moved import require_movable
    from ....transforms.suites import problem_from_key
    from ....transforms.wording import counted
    from ...actions.settings import changed
    from ..printing import print_tables

    require_movable(problem_from_key(problem))
    settings = changed(
        SearchSettings(problems=[problem], mirror=mirror),
        count=count,
        max_shift=max_shift,
        designs=designs,
        normalize=normalize,
    )
    atlas = Atlas(home, workers=1)
    config = {"safe_instances": {"search": settings.model_dump(), "seed": seed}}
    notes = atlas.refresh([REQUESTED], assets=["safe_instances"], config=config)
    warehouse = atlas.home.open()
    print_tables([search_table(warehouse, REQUESTED, problem)], format)
    announce(*notes)
    if export:
        found = load_instances(warehouse, problem)
        for number, instance in enumerate(found, start=1):
            instance.export(export / f"{problem}_i{number}")
        announce(f"Wrote the files of {counted(len(found), 'instance')} to {export}.")
