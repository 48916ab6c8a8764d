"""`cecatlas doe2vec train`, `import` and `list`."""

from typing import Annotated

import typer

from ...atlas import Atlas
from ..options import FormatOption, HomeOption

app = typer.Typer(name="doe2vec", help="Get and list DoE2Vec encoders.", no_args_is_help=True)


@app.command()
def train(
    dimension: Annotated[int, typer.Argument(help="The number of variables.")],
    functions: Annotated[int, typer.Option(help="Random functions to train on.")] = 250_000,
    epochs: Annotated[int, typer.Option(help="Passes over them.")] = 100,
    batch_size: Annotated[int, typer.Option(help="Functions per update.")] = 128,
    seed: Annotated[int, typer.Option(help="Fixes the functions and the training.")] = 0,
    home: HomeOption = None,
) -> None:
    """Train an encoder with the doe2vec package, which is installed on first use."""
    settings = {"functions": functions, "epochs": epochs, "batch_size": batch_size, "seed": seed}
    print(Atlas(home).train_doe2vec(dimension, **settings))


@app.command("import")
def import_(
    source: Annotated[str, typer.Argument(help="A saved model's folder, or a Hugging Face name.")],
    dimension: Annotated[
        int | None, typer.Option(help="The model's dimension, if its name does not tell.")
    ] = None,
    home: HomeOption = None,
) -> None:
    """Convert a model that the doe2vec package saved. Only its weights are read."""
    print(Atlas(home).import_doe2vec(source, dimension))


@app.command("list")
def list_(format: FormatOption = "table", home: HomeOption = None) -> None:
    """List the encoder that a study would use in each dimension."""
    from ....analytics.tables import render

    print(render(Atlas(home).list_doe2vec(), format), end="")
