"""`cecatlas select` and `cecatlas reduce`."""

from typing import Annotated, Literal

import typer

from ...atlas import Atlas
from ..options import CollectionArgument, FormatOption, HomeOption, WorkersOption

app = typer.Typer()


@app.command()
def select(
    collection: CollectionArgument,
    show: Annotated[
        Literal["selectors", "portfolios", "contributions"] | None,
        typer.Option(help="Print one table only. CSV and JSON hold one: by default the selectors."),
    ] = None,
    protocol: Annotated[
        Literal["leave_group_out", "leave_suite_out", "leave_instance_out"] | None,
        typer.Option(help="What is held out in turn. Default: groups, and also suites."),
    ] = None,
    features: Annotated[
        list[str] | None,
        typer.Option(help="ela, probe and so on, a table's file, or file.py:NAME. Repeatable."),
    ] = None,
    selector: Annotated[
        list[str] | None,
        typer.Option(help="knn, forest, alors, or file.py:NAME of an estimator. Repeatable."),
    ] = None,
    folds: Annotated[
        str | None, typer.Option(help="A count, or a file with the columns problem and fold.")
    ] = None,
    others: Annotated[
        list[str] | None, typer.Option("--with", help="Another collection to bring in. Repeatable.")
    ] = None,
    algorithm: Annotated[
        list[str] | None, typer.Option(help="An algorithm to choose from. Default: all.")
    ] = None,
    charge: Annotated[
        bool, typer.Option("--charge", help="Make selectors pay for their samples.")
    ] = False,
    cost: Annotated[
        str | None, typer.Option(help="The evaluations to charge, such as 500 or 50D.")
    ] = None,
    format: FormatOption = "table",
    workers: WorkersOption = None,
    home: HomeOption = None,
) -> None:
    """Measure what selectors and portfolios gain over the single best solver."""
    from ..printing import print_tables

    result = Atlas(home, workers=workers).select(
        collection,
        show=show,
        protocol=protocol,
        features=features or None,
        selector=selector or None,
        folds=int(folds) if folds and folds.isdecimal() else folds,
        others=others or (),
        algorithms=algorithm or (),
        charge=charge,
        cost=cost,
    )
    print_tables(result.tables, format)


@app.command()
def reduce(
    collection: CollectionArgument,
    size: Annotated[int, typer.Option(min=1, help="How many problems to keep.")],
    format: FormatOption = "table",
    home: HomeOption = None,
) -> None:
    """Pick problems that preserve a collection's ranking, and judge them on other algorithms."""
    from ..printing import print_tables

    print_tables(Atlas(home).reduce(collection, size).tables, format)
