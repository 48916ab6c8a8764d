"""`cecatlas export`."""

from pathlib import Path
from typing import Annotated

import typer

from ...atlas import Atlas
from ..options import CollectionArgument, HomeOption

app = typer.Typer(
    name="export", help="Write tables, feature matrices and ASlib scenarios.", no_args_is_help=True
)

FileArgument = Annotated[Path, typer.Argument(help="A .parquet or .csv file.")]


@app.command()
def table(
    name: Annotated[str, typer.Argument(help="Any table or view.")],
    file: FileArgument,
    home: HomeOption = None,
) -> None:
    """Write a whole table."""
    print(Atlas(home).export_table(name, file))


@app.command()
def features(
    study: Annotated[str, typer.Argument(help="A study with landscapes.")],
    file: FileArgument,
    feature_set: Annotated[str, typer.Option(help="ela, doe2vec or doe2vec_raw.")] = "ela",
    home: HomeOption = None,
) -> None:
    """Write a study's features: a row per instance and design, a column per feature."""
    print(Atlas(home).export_features(study, file, feature_set))


@app.command()
def problem_features(
    collection: CollectionArgument, file: FileArgument, home: HomeOption = None
) -> None:
    """Write what selectors learn from: a row per official problem, a column per feature."""
    print(Atlas(home).export_problem_features(collection, file))


@app.command()
def aslib(
    collection: CollectionArgument,
    folder: Annotated[Path, typer.Argument(help="The scenario's folder.")],
    home: HomeOption = None,
) -> None:
    """Write a collection's ranks and its problems' features as an ASlib scenario."""
    print(Atlas(home).export_aslib(collection, folder))
