"""The options of the commands that read a sample. They are named as `read_sample` names them."""

from pathlib import Path
from typing import Annotated, Any, Literal

import typer
from typer.core import TyperCommand

SampleArgument = Annotated[
    Path, typer.Argument(help="A CSV, Parquet or xlsx file with one row for each point.")
]
YOption = Annotated[
    str | None,
    typer.Option(
        "--y",
        metavar="COLUMN",
        help="The values' column, by title or number. Default: y, f, fitness or the last.",
    ),
]
BoundsOption = Annotated[
    str | None,
    typer.Option(
        "--bounds",
        metavar="LOW:HIGH...",
        help="The box: one pair for all variables (-5 5), one for each (0:1 10:20), or by name "
        "(mass=10:20). Default: each variable's range in the file.",
    ),
]
IgnoreOption = Annotated[
    list[str] | None,
    typer.Option("--ignore", metavar="COLUMN", help="A column to leave out. Repeatable."),
]
SheetOption = Annotated[str | None, typer.Option("--sheet", help="The worksheet to read.")]
DecimalOption = Annotated[
    Literal["point", "comma"] | None,
    typer.Option("--decimal", help="The decimal mark, where the file leaves it open."),
]
MaximizeOption = Annotated[
    bool, typer.Option("--maximize", help="Higher values are better: negate them first.")
]


def sample_options(context: typer.Context) -> dict[str, Any]:
    """Return the options given to a command, as the keywords of its method of `Atlas`."""
    given = {name: value for name, value in context.params.items() if value is not None}
    return {name: given[name] for name in given.keys() - {"file", "format", "home"}}


class SampleCommand(TyperCommand):
    """A command whose `--bounds` takes any number of values, negative ones too, and may repeat."""

    def parse_args(self, ctx: Any, args: list[str]) -> list[str]:
        from ...transforms.readers.bounds import continues_bounds

        others, bounds, waiting = [], [], list(args)
        while waiting:
            argument = waiting.pop(0)
            if argument.startswith("--bounds="):
                bounds.append(argument.removeprefix("--bounds="))
            elif argument == "--bounds" and waiting:
                bounds.append(waiting.pop(0))
            else:
                others.append(argument)
                continue
            while waiting and continues_bounds(waiting[0]):
                bounds.append(waiting.pop(0))
        return super().parse_args(ctx, [f"--bounds={' '.join(bounds)}"] * bool(bounds) + others)
