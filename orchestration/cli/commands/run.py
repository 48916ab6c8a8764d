"""`cecatlas run`."""

import shlex
from typing import TYPE_CHECKING, Annotated

import typer

from ...atlas import Atlas
from ..options import HomeOption, WorkersOption

if TYPE_CHECKING:
    from ...study import Study

app = typer.Typer()


@app.command()
def run(
    study: Annotated[
        str, typer.Argument(help="A built-in study's name, or a TOML file.")
    ] = "quick",
    workers: WorkersOption = None,
    scheduler: Annotated[
        str | None, typer.Option(metavar="ADDRESS", help="Send the work to this Dask scheduler.")
    ] = None,
    plan: Annotated[
        bool, typer.Option("--plan", help="Only estimate time and disk, from a short trial.")
    ] = False,
    force: Annotated[
        bool, typer.Option("--force", help="Compute everything again, even what is up to date.")
    ] = False,
    home: HomeOption = None,
) -> None:
    """Materialise a study, computing only what is missing or stale, and print what it found."""
    from ...study import load_study

    atlas = Atlas(home, workers=workers, scheduler=scheduler)
    if plan:
        print(atlas.plan(study, force=force))
        return
    loaded = load_study(study, atlas.home, trial=False)
    if loaded.name == "quick" and not atlas.home.database.exists():
        _show_reference_runs()
    print(atlas.run(loaded, force=force))
    where = f" --home {shlex.quote(str(atlas.home.root))}" * (home is not None)
    print("\nTry next")
    for command, why in _next_steps(loaded):
        print(f"  cecatlas {command}{where}  # {why}")
    print(f"\nReport: {(atlas.home.report / 'index.html').as_uri()}")


def _show_reference_runs() -> None:
    """Give a new user something to read while the first run compiles."""
    from ...actions.baselines.leaderboard import leaderboard
    from ...actions.baselines.shipped import shipped_studies

    print(leaderboard(shipped_studies("cec2022")), end="\n\n", flush=True)


def _next_steps(study: "Study") -> list[tuple[str, str]]:
    steps = []
    if study.landscapes:
        steps.append(("sql stable_features", "every feature; `cecatlas sql` lists more queries"))
    if study.algorithms:
        steps.append((f"compare {shlex.quote(study.name)}", "the whole ranking, with tests"))
    if study.name == "quick":
        steps.append(("benchmark mine.py:search --suite cec2022", "place your own optimiser"))
        steps.append(("run transformations", "the landscape study at full size"))
    return [*steps, ("dev", "browse and materialise the assets in Dagster")]
