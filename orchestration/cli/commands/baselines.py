"""`cecatlas baselines`, with `verify` and `learn`."""

from pathlib import Path
from typing import Annotated

import typer

from ...atlas import Atlas
from ..options import FormatOption, HomeOption, WorkersOption

app = typer.Typer()
group = typer.Typer(invoke_without_command=True)
app.add_typer(group, name="baselines")

SuiteOption = Annotated[
    str | None, typer.Option(metavar="NAME", help="Such as cec2022 or bbob. Default: all.")
]


@group.callback()
def baselines(
    context: typer.Context,
    suite: SuiteOption = None,
    format: FormatOption = "table",
    home: HomeOption = None,
) -> None:
    """Load the shipped reference runs, and print their leaderboard."""
    from ....analytics.captioned import CaptionedTable
    from ..printing import print_tables

    if context.invoked_subcommand:
        context.obj = suite
        return
    result = Atlas(home).baselines(suite)
    as_rows = [
        CaptionedTable("leaderboard", "Mean ranks of the reference runs", result.leaderboard)
    ]
    print_tables(as_rows if format in ("csv", "json") else result.tables, format, result.text)


@group.command()
def verify(
    context: typer.Context,
    sample: Annotated[
        int, typer.Option(min=1, help="How many pairs of optimiser and problem to run again.")
    ] = 10,
    suite: SuiteOption = None,
    seed: Annotated[int | None, typer.Option(help="Draws the sample. Default: at random.")] = None,
    other_seeds: Annotated[
        bool, typer.Option("--other-seeds", help="Run with new seeds, and compare by a test.")
    ] = False,
    format: FormatOption = "table",
    workers: WorkersOption = None,
    home: HomeOption = None,
) -> None:
    """Make some of the shipped runs again. The exit status is 1 if any differ."""
    from ..printing import print_tables

    result = Atlas(home, workers=workers).verify_baselines(
        sample, suite or context.obj, seed=seed, other_seeds=other_seeds
    )
    print_tables(result.tables, format, result.text)
    raise typer.Exit(0 if result.verification["agrees"].all() else 1)


@group.command()
def learn(
    study: Annotated[str, typer.Argument(help="A study like auto-rule.toml.")] = "auto-rule",
    out: Annotated[
        Path | None, typer.Option(help="A JSON file for the rule and its scores.")
    ] = None,
    format: FormatOption = "table",
    workers: WorkersOption = None,
    home: HomeOption = None,
) -> None:
    """Learn the rule of the optimiser auto again, and judge it on suites that are left out."""
    from ..printing import print_tables

    result = Atlas(home, workers=workers).learn_rule(study, out)
    print_tables(result.tables, format, result.text)
