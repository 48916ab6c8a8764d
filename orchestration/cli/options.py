"""The options that several commands share."""

from pathlib import Path
from typing import Annotated, Literal

import typer

CollectionArgument = Annotated[
    str, typer.Argument(help="An ingested collection, or a study's name.")
]
HomeOption = Annotated[
    Path | None,
    typer.Option("--home", help="The warehouse's folder. Default: CECATLAS_HOME, else ./atlas."),
]
WorkersOption = Annotated[
    int | None, typer.Option("--workers", min=1, help="Processes to use. Default: one per core.")
]
OutputOption = Annotated[
    Path | None, typer.Option(help="Write a paper's tables to a .tex, .md, .csv or .xlsx file.")
]
OutOption = Annotated[
    Path | None,
    typer.Option("--out", metavar="DIR", help="Write a paper's comparison section into a folder."),
]
TimingOption = Annotated[
    bool, typer.Option(help="With --out, time your optimiser for the complexity table.")
]
ClustersOption = Annotated[
    bool, typer.Option("--with-clusters", help="With --out, add latent factors and clusters.")
]
FormatOption = Annotated[
    Literal["table", "csv", "json", "markdown", "latex"],
    typer.Option("--format", help="How to print tables."),
]
