"""Read a set of files: bytes to cells, cells to results, and names to problems."""

from collections.abc import Collection, Iterable
from dataclasses import dataclass
from pathlib import Path

from ..errors import InputError
from .conventions import Conventions, conventions
from .files.sources import GRID_SUFFIXES, Download, Source, find_sources
from .layouts import log_data
from .layouts.dispatch import LOG_READERS, read_source
from .options import Options
from .resolve.algorithms import name_algorithms
from .resolve.completion import complete
from .resolve.copies import BESIDE_ITS_RUNS
from .resolve.filling import fill_in
from .resolve.merging import merge_copies
from .resolve.overlaps import join_parts, tell_apart
from .resolve.pooling import pool_logs, split_instances
from .resolve.problems import place
from .results import Result, grouped

_LOG_OPENINGS = (log_data.COCO, log_data.IOH, log_data.OLD_IOH)


@dataclass(frozen=True)
class Reading:
    """Every file that was looked at, and one result for each algorithm and problem."""

    suite: Conventions
    sources: list[Source]
    results: list[Result]

    def by_source(self) -> dict[Source, list[Result]]:
        """The results that each file has a part in."""
        taken: dict[Source, list[Result]] = {}
        for result in self.results:
            for source in result.sources:
                taken.setdefault(source, []).append(result)
        return taken


def read_results(
    inputs: Iterable[Path | Download],
    suite: str,
    options: Options | None = None,
    dimension_first: Collection[str] = (),
    defaults: Options | None = None,
) -> Reading:
    """Read files, folders and zips of results on a suite.

    Args:
        dimension_first: Algorithms whose files are known to be named that way. It decides for a
            lone `A_30_10.txt`, which is valid in either order.
        defaults: Options that any manifest among the files overrides.

    Raises:
        InputError: If a result is faulty, fits several readings, or conflicts with another.
    """
    rules = conventions(suite)
    sources = find_sources(inputs, options or Options(), defaults or Options())
    _check_patterns(sources, options or Options())
    results = _read_all(sources, rules)
    fill_in(results, rules, dimension_first)
    name_algorithms(results)
    results = _with_names(results)
    runs = place([result for result in results if result.runs], rules)
    results = pool_logs(runs) + _placed_summaries([r for r in results if not r.runs], runs, rules)
    complete(results, rules)
    results = merge_copies(tell_apart(join_parts(results)))
    results = [part for result in results for part in split_instances(result, rules)]
    # Each instance has an optimum of its own.
    complete([result for result in results if result.instance is not None], rules)
    results.sort(key=lambda result: (result.algorithm, result.problem))
    return Reading(rules, sources, results)


def _check_patterns(sources: list[Source], options: Options) -> None:
    """Skip the files that a pattern leaves out, where it fits others in their folder."""
    grids = [
        s for s in sources if s.options.pattern and s.data is not None and s.suffix in GRID_SUFFIXES
    ]
    folders = {source.folder for source in grids if source.fields is not None}
    if options.pattern and grids and not folders:
        raise InputError(
            f"--pattern {options.pattern[0]} fits none of the files, such as {grids[0].label}. It "
            "must fit the end of a path, with * for any other text in a name."
        )
    for source in grids:
        if source.fields is None and source.folder in folders:
            source.doubt("--pattern does not fit its name")


def _read_all(sources: list[Source], suite: Conventions) -> list[Result]:
    by_path = {source.path: source for source in sources}
    results = []
    # An index goes first, and claims its data files by leaving a note on them.
    for source in sorted(sources, key=lambda source: source.suffix not in LOG_READERS):
        if source.data is None or source.notes or source.skipped:
            continue
        if source.data.startswith(_LOG_OPENINGS):
            source.skipped = "a log that no .info or .json index lists; ingest its folder"
        else:
            results += read_source(source, suite, by_path)
    return results


def _with_names(results: list[Result]) -> list[Result]:
    for result in results:
        if result.algorithm is None and result.runs:
            raise result.source.error("it does not name its algorithm. Give --algorithm NAME.")
        if result.algorithm is None:
            result.source.doubt("a summary with no algorithm name; --algorithm NAME would load it")
    return [result for result in results if result.algorithm]


def _placed_summaries(
    summaries: list[Result], runs: list[Result], suite: Conventions
) -> list[Result]:
    """Place the summaries. One that cannot be placed does no harm if its runs are there."""
    with_runs, placed = {result.algorithm for result in runs}, []
    for file in grouped(summaries, lambda result: result.source):
        try:
            placed += place(file, suite)
        except InputError:
            if not all(result.algorithm in with_runs for result in file):
                raise
            file[0].source.skipped = BESIDE_ITS_RUNS
    return placed
