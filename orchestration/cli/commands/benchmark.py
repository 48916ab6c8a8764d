"""`cecatlas benchmark`."""

from typing import Annotated

import typer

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

app = typer.Typer()


@app.command()
def benchmark(
    optimizers: Annotated[
        list[str], typer.Argument(help="file.py:function, a built-in name, or LABEL=either.")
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
    from ..printing import print_tables

    if output:
        file_format(output)
    result = Atlas(home, workers=workers).benchmark(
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
    )
    written = result.write(output) if output else []
    details = () if format == "table" else result.details
    print_tables([*result.tables, *details], format, result.text)
    announce(*(f"Wrote {path}" for path in written))
