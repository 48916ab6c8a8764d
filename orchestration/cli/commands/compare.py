"""`cecatlas compare`."""

from typing import Annotated, Literal

import typer

from ...atlas import Atlas
from ...runtime.progress import announce
from ..options import (
    ClustersOption,
    CollectionArgument,
    FormatOption,
    HomeOption,
    OutOption,
    OutputOption,
    TimingOption,
)

app = typer.Typer()


@app.command()
def compare(
    collection: CollectionArgument,
    others: Annotated[
        list[str] | None, typer.Option("--with", help="Another collection to bring in. Repeatable.")
    ] = None,
    focus: Annotated[
        str | None, typer.Option(help="The algorithm to test against the rest. Default: the best.")
    ] = None,
    skip: Annotated[
        list[str] | None, typer.Option(help="Problems to leave out, as '*_f2_*'. Repeatable.")
    ] = None,
    algorithm: Annotated[
        list[str] | None, typer.Option(help="Rank only these, among themselves. Repeatable.")
    ] = None,
    show: Annotated[
        list[str] | None,
        typer.Option(
            metavar="TABLE",
            help="Print wins, signed_ranks, alike, clusters, anytime, certificates, ranking or "
            "all. Repeatable. Default: the ranking.",
        ),
    ] = None,
    out: OutOption = None,
    timing: TimingOption = True,
    with_clusters: ClustersOption = False,
    output: OutputOption = None,
    format: FormatOption = "table",
    threshold: Annotated[
        float | None, typer.Option(help="Errors up to this count as 0 (1e-8); 0 keeps them all.")
    ] = None,
    exact_ties: Annotated[
        bool | None,
        typer.Option("--exact-ties/--no-exact-ties", help="Let only equal results tie."),
    ] = None,
    digits: Annotated[
        int | None, typer.Option(help="Round means to this many significant digits to rank them.")
    ] = None,
    alpha: Annotated[float | None, typer.Option(help="The significance level (0.05).")] = None,
    resamples: Annotated[int | None, typer.Option(help="Bootstrap resamples (1000).")] = None,
    fe_term_base: Annotated[
        Literal["10", "D"] | None,
        typer.Option(help="Repair CEC 2022's FEterm as the organisers did (10) or as they wrote."),
    ] = None,
    svd_rank: Annotated[int | None, typer.Option(help="Latent features to keep (10).")] = None,
    svd_scaling: Annotated[
        bool | None,
        typer.Option("--svd-scaling/--no-svd-scaling", help="Scale them by the singular values."),
    ] = None,
    clusters: Annotated[
        int | None, typer.Option(help="k of k-means (the number of problem sets).")
    ] = None,
    aocc_budget: Annotated[
        int | None, typer.Option(help="Evaluations per dimension for AOCC (the smallest budget).")
    ] = None,
    aocc_upper: Annotated[
        float | None, typer.Option(help="The error at which AOCC starts to count (100).")
    ] = None,
    seed: Annotated[
        int | None, typer.Option(help="The seed of resampling and k-means (0).")
    ] = None,
    save: Annotated[
        bool, typer.Option("--save", help="Keep these settings, and refresh the stored tables.")
    ] = False,
    home: HomeOption = None,
) -> None:
    """Rank a collection's algorithms and test their differences.

    Settings start from the collection's own, and change only with --save.
    Markdown and LaTeX print all of a paper's tables; CSV and JSON print the ranking.
    """
    from ....analytics.captioned import file_format
    from ..printing import print_tables

    if output:
        file_format(output)
    prints_all = format in ("markdown", "latex") and not show
    result = Atlas(home).compare(
        collection,
        others=others or (),
        focus=focus,
        skip=skip or (),
        save=save,
        algorithms=algorithm or (),
        show=show or ([] if format == "table" else ["ranking"]),
        details=output is not None or prints_all,
        threshold=threshold,
        exact_ties=exact_ties,
        digits=digits,
        alpha=alpha,
        resamples=resamples,
        fe_term_base=fe_term_base,
        svd_rank=svd_rank,
        svd_scaling=svd_scaling,
        clusters=clusters,
        aocc_budget=aocc_budget,
        aocc_upper=aocc_upper,
        seed=seed,
        out=out,
        timing=timing,
        with_clusters=with_clusters,
    )
    written = result.write(output) if output else []
    details = result.details if prints_all else ()
    print_tables([*result.tables, *details], format, result.text)
    if format == "table" and not show:
        announce("`--show all` adds the tests, what behaves alike, and the anytime measures.")
    announce(*(f"Wrote {path}" for path in written))
