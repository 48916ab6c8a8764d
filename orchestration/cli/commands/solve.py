"""`cecatlas solve`."""

import json
import sys
from dataclasses import asdict
from pathlib import Path
from typing import Annotated, Any, Literal

import typer

from ....transforms.errors import InputError
from ...atlas import Atlas
from ..streams import prints_to_stderr

app = typer.Typer()


@app.command()
def solve(
    function: Annotated[str, typer.Argument(help="file.py:function. It takes one point.")],
    bounds: Annotated[
        tuple[float, float], typer.Option(metavar="LOW HIGH", help="For every coordinate.")
    ],
    dimension: Annotated[int, typer.Option(min=1, help="The number of coordinates.")],
    budget: Annotated[int | None, typer.Option(min=1, help="Default: 1,000 D.")] = None,
    log: Annotated[
        Path | None, typer.Option(help="A CSV file of every evaluation, to resume from.")
    ] = None,
    x0: Annotated[
        str | None, typer.Option(metavar="A,B,...", help="A point to start from.")
    ] = None,
    seed: Annotated[int, typer.Option(help="The same seed gives the same run.")] = 0,
    batch: Annotated[bool, typer.Option(help="The function takes many points at once.")] = False,
    workers: Annotated[int, typer.Option(min=1, help="Processes that evaluate.")] = 1,
    noisy: Annotated[
        bool, typer.Option(help="The function's values do not repeat, so a log is not checked.")
    ] = False,
    format: Annotated[Literal["table", "json"], typer.Option(help="How to print.")] = "table",
) -> None:
    """Find the lowest value of your function in a box, and say which searches were run."""
    from ....transforms.usercode.lines import users_line

    box, start = [bounds] * dimension, None if x0 is None else x0.split(",")
    settings = {"batch": batch, "workers": workers, "noisy": noisy}
    try:
        with prints_to_stderr():
            result = Atlas.solve(function, box, budget, seed, x0=start, log=log, **settings)
    except BaseException as error:
        so_far = getattr(error, "result", None)
        if so_far is not None and so_far.x is not None:
            _print(so_far, format)
        if isinstance(error, KeyboardInterrupt) and not log:
            print("Stopped. With --log, a run can be resumed.", file=sys.stderr)
            raise typer.Exit(130) from None
        if isinstance(error, InputError | KeyboardInterrupt | OSError):
            raise
        raise InputError(f"{function} failed with {error!r}{users_line(error)}.") from error
    if not result.success:
        raise InputError(result.message)
    _print(result, format)


def _print(result: Any, format: str) -> None:
    stages = result.get("stages", [])
    if format == "json":
        fields = {name: result[name] for name in ("fun", "nfev", "from_log", "success", "message")}
        record = {
            "x": result.x.tolist(),
            **fields,
            "plan": result.get("plan"),
            "stages": [asdict(each) for each in stages],
        }
        # JSON has no infinity or NaN, so they become text.
        print(json.dumps(json.loads(json.dumps(record), parse_constant=str)))
        return
    print(f"Best value: {result.fun!r}\nBest point: {','.join(map(repr, result.x.tolist()))}")
    print(f"{result.message} {result.nfev:,} points were evaluated.")
    if result.from_log:
        print(f"{result.from_log:,} of their values came from the log.")
    if stages:
        print(f"Plan {result.plan} was learned for such a dimension and budget. It ran:")
    for stage in stages:
        print(f"  {stage.method}, {stage.reason}: {stage.evaluations:,}, best {stage.best:.6g}")
