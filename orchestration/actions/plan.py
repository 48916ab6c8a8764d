"""What a study has left to compute, and what that would cost."""

import tempfile
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

from threadpoolctl import threadpool_limits

from ...models.warehouse import Warehouse
from ...transforms.custom import CustomProblem
from ...transforms.wording import counted
from ..defs.graph import all_assets
from ..defs.runs.plan import RunPlan
from ..defs.runs.readings import describe_readings
from ..result import Result
from ..runtime.estimate import timed
from ..runtime.progress import duration
from ..runtime.session import Session
from ..runtime.step import Step


def plan_result(session: Session, force: bool) -> Result:
    """Add up the assets' estimates. Nothing is stored, and no home is made."""
    with tempfile.TemporaryDirectory() as folder, threadpool_limits(1):
        stored, session.forced = session.home.database, force
        is_empty = force or not stored.exists()
        session.warehouse = Warehouse(Path(folder, stored.name) if is_empty else stored)
        parts = [
            part for asset in all_assets().values() for part in asset(Step(session)).estimate()
        ]
    evaluations = sum((Counter(part.evaluations) for part in parts), Counter())
    own = {problem: _seconds_a_point(problem) for problem in evaluations}
    seconds = [
        part.seconds + sum(own[problem] * count for problem, count in part.evaluations.items())
        for part in parts
    ]
    workers, megabytes = session.workers.count, sum(part.disk_bytes for part in parts) / 1e6
    readings, failures = describe_readings(
        RunPlan.of(session.study).values() if session.study else []
    )
    lines = [
        f"Study {session.subject} has left to compute:",
        *(f"  {p.work}: {duration(s)} on one core" for p, s in zip(parts, seconds, strict=True)),
        f"Time: about {duration(sum(seconds) / workers)} with {counted(workers, 'worker')}.",
        f"Disk: about {megabytes:,.{0 if megabytes > 10 else 1}f} MB.",
        *_calls(session, evaluations),
        *readings,
        *map(str, failures),
        "Compiling, the analyses and the report come on top. Runs that solve their problem end "
        "early.",
    ]
    return Result("\n".join(lines))


def _seconds_a_point(problem: CustomProblem) -> float:
    return timed(problem, problem.trial_points)[1] / len(problem.trial_points)


def _calls(session: Session, evaluations: Counter[CustomProblem]) -> Iterator[str]:
    """Say how often each user's function was called: once to check it, and once to time it."""
    study = session.study
    assert study
    named = [*study.problems(study.landscapes), *study.problems(study.algorithms)]
    for problem in dict.fromkeys(each for each in named if isinstance(each, CustomProblem)):
        calls = 1 + (problem in evaluations)
        yield (
            f"This estimate made {counted(calls, 'call')} of {problem.name}, with "
            f"{calls * len(problem.trial_points)} points in all. The study would give it up to "
            f"{evaluations[problem]:,} more."
        )
