"""`cecatlas benchmark`."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from ....transforms.errors import InputError
from ...atlas import Atlas
from ...runtime.progress import announce
from ..options import (
    ClustersOption,
    FormatOption,
    HomeOption,
    OutOption,
    OutputOption,
    TimingOption,
    WorkersOption,
)
from ..streams import prints_to_stderr

if TYPE_CHECKING:
    from ...result import Result

app = typer.Typer()


@app.command()
def benchmark(
    optimizers: Annotated[
        list[str],
        typer.Argument(
            help="file.py:function, file.m, program:./file or a built-in name, each with LABEL= "
            "before it if you like."
        ),
    ],
    suite: Annotated[str, typer.Option(metavar="NAME", help="Such as cec2022 or bbob.")],
    dimension: Annotated[
        list[int] | None, typer.Option(help="Repeatable. Default: those with reference runs.")
    ] = None,
    runs: Annotated[int | None, typer.Option(min=1, help="Default: the suite's rule.")] = None,
    budget: Annotated[
        str, typer.Option(help="Evaluations per run: a number, or per dimension as in 1000D.")
    ] = "official",
    against: Annotated[
        list[str] | None, typer.Option(metavar="NAME", help="A rival. Default: all shipped ones.")
    ] = None,
    collection: Annotated[str, typer.Option(help="Where the runs are stored.")] = "benchmark",
    seed: Annotated[int, typer.Option(help="The runs' seeds derive from it.")] = 1,
    centre_bias: Annotated[
        bool, typer.Option(help="Test for a pull towards the centre of the box.")
    ] = True,
    timeout: Annotated[
        float | None,
        typer.Option(metavar="SECONDS", help="For each run. Default: 300 without an evaluation."),
    ] = None,
    memory: Annotated[
        float | None,
        typer.Option(metavar="GB", help="For each run. Default: half of what is free."),
    ] = None,
    force: Annotated[
        bool, typer.Option("--force", help="Make the runs again, even if they are stored.")
    ] = False,
    out: OutOption = None,
    timing: TimingOption = True,
    with_clusters: ClustersOption = False,
    output: OutputOption = None,
    format: FormatOption = "table",
    workers: WorkersOption = None,
    home: HomeOption = None,
) -> None:
    """Run your optimiser under a suite's rules, and place it among the reference runs.

    A benchmark that is stopped resumes with the same command.
    """
    from ....analytics.captioned import file_format

    if output:
        file_format(output)
    atlas = Atlas(home, workers=workers)
    try:
        with prints_to_stderr():
            result = atlas.benchmark(
                optimizers,
                suite,
                dimension=dimension or (),
                runs=runs,
                budget=int(budget) if budget.replace("_", "").isdecimal() else budget,
                against=against or (),
                collection=collection,
                seed=seed,
                out=out,
                timing=timing,
                with_clusters=with_clusters,
                centre_bias=centre_bias,
                timeout=timeout,
                memory=memory,
                force=force,
            )
    except InputError as error:
        if "result" in vars(error):
            _show(vars(error)["result"], output, format)
        raise
    _show(result, output, format)


def _show(result: "Result", output: Path | None, format: str) -> None:
    from ..printing import print_tables

    written = result.write(output) if output else []
    details = () if format == "table" else result.details
    print_tables([*result.tables, *details], format, result.text)
    announce(*(f"Wrote {path}" for path in written))
