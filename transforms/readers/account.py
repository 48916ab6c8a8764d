"""The summary of an ingest: what was read, assumed, found unusual and skipped."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence

import polars as pl

from ..wording import counted
from .reading import Reading
from .results import Result

_SHOWN = 4


def listed(names: Iterable[str | None]) -> str:
    """A few of the names, and how many more there are."""
    unique = sorted(set(filter(None, names)))
    more = f" and {len(unique) - _SHOWN:,} more" if len(unique) > _SHOWN else ""
    return ", ".join(unique[:_SHOWN]) + more


def contents(results: Sequence[Result]) -> str:
    """Such as `30 runs of A on cec2022_f1_d10`."""
    runs = sum(result.runs.count for result in results if result.runs)
    summaries = sum(result.runs is None for result in results)
    amounts = [counted(n, noun) for n, noun in ((runs, "run"), (summaries, "summary")) if n]
    algorithms, problems = {r.algorithm for r in results}, {r.problem for r in results}
    who = algorithms.pop() if len(algorithms) == 1 else counted(len(algorithms), "algorithm")
    where = problems.pop() if len(problems) == 1 else counted(len(problems), "problem")
    return f"{' and '.join(amounts) or '0 runs'} of {who} on {where}"


def assumptions(reading: Reading) -> list[str]:
    """Each assumption once, with the algorithms that it was made for."""
    algorithms = defaultdict(set)
    for result in reading.results:
        for note in result.source.notes:
            algorithms[note].add(result.algorithm)
    everyone = {result.algorithm for result in reading.results}
    lines = [
        f"Assumed{'' if names == everyone else f' for {listed(names)}'}: {note}."
        for note, names in sorted(algorithms.items(), key=lambda item: -len(item[1]))
    ]
    if reading.suite.rules is None:
        name = reading.suite.name
        lines.insert(
            0, f"The suite {name} has no known rules: any function and dimension is accepted."
        )
    return lines


def skips(reading: Reading) -> list[str]:
    """The files that were skipped, by reason. Copies are too many to list with their originals."""
    names = defaultdict(list)
    for source in reading.sources:
        if reason := source.skipped:
            reason = "copies" if reason.startswith("a copy of") else reason.removesuffix(".")
            names[source.is_doubtful, reason].append(source.name.name)
    return [
        f"{'Caution: skipped' if doubtful else 'Skipped'} {counted(len(files), 'file')} "
        f"{'that may hold results ' * doubtful}({listed(files)}): {reason}."
        for (doubtful, reason), files in sorted(names.items(), key=lambda item: not item[0][0])
    ]


def findings(checks: pl.DataFrame) -> list[str]:
    """A line for each algorithm and kind of data check, with its first case."""
    checks = checks.sort("algorithm", "kind", "problem", "detail")
    problems = Counter(
        checks.select("algorithm", "kind", "problem").unique().drop("problem").rows()
    )
    firsts = checks.unique(["algorithm", "kind"], keep="first", maintain_order=True)
    return [
        f"Check {kind}: {algorithm} on {counted(problems[algorithm, kind], 'problem')} "
        f"({problem}: {detail})."
        for algorithm, kind, problem, detail in firsts.select(
            "algorithm", "kind", "problem", "detail"
        ).rows()
    ]


def file_by_file(reading: Reading) -> list[str]:
    """How each file is read."""
    taken = reading.by_source()
    lines = []
    for source in reading.sources:
        file = taken.get(source)
        what = [f"{file[0].layout}, {contents(file)}"] if file else []
        how = f"skipped, {source.skipped}" if source.skipped else "; ".join(what + source.notes)
        lines.append(f"{source.label}: {how}")
    return lines
