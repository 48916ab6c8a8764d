"""A collection's runs as a folder of competition files."""

from pathlib import Path

import polars as pl

from ...models.warehouse import Warehouse
from ...transforms.complexity import timings
from ...transforms.errors import InputError
from ...transforms.readers.conventions import conventions
from ...transforms.submission import file_safe, result_files
from ...transforms.suites import find_suite
from ...transforms.wording import counted
from ..home import Home
from ..result import Result
from ..runtime.progress import progress_bar
from ..study import Study, load_study
from ..study.variants import Entry

_POINTS = """
    SELECT algorithm, suite, problem, function, dimension, variant, run, checkpoint,
        checkpoints.evaluations, checkpoints.error, checkpoints.value, budget, fe_term
    FROM checkpoints JOIN runs USING (collection, algorithm, problem, run)
    JOIN problems USING (problem)
    WHERE collection = ? AND algorithm = ?
"""


def submit(home: Home, collection: str, algorithms: list[str], out: Path, timing: bool) -> Result:
    """Write `out/<suite>/<algorithm>/`, for the named algorithms or else for all."""
    warehouse = home.open_existing()
    if Path(collection).is_file():
        study = load_study(collection, home)
        collection = study.name
    else:
        study = stored_study(warehouse, collection)
    files, lines = {}, []
    for algorithm in _chosen(warehouse, collection, algorithms):
        points = _in_official_form(warehouse.read(_POINTS, [collection, algorithm]))
        if points.is_empty():
            lines.append(f"{algorithm} has no runs with a competition's checkpoints.")
        for (suite,), rows in points.sort("suite").group_by("suite", maintain_order=True):
            folder = out / suite / file_safe(algorithm)
            if any(folder.glob("*")) or any(folder in path.parents for path in files):
                raise InputError(f"{folder} is not empty. Remove it, or name another with --out.")
            files |= {
                folder / at: data for at, data in result_files(algorithm, suite, rows).items()
            }
            if timing and study and find_suite(suite).rules.timing:
                files[folder / "Algorithm_Complexity.txt"] = _complexity(
                    study, algorithm, suite, rows
                )
            lines += [f"Wrote {counted(rows['problem'].n_unique(), 'result file')} to {folder}."]
            lines += _departures(suite, rows)
    if not files:
        raise InputError(f"There is nothing to export. {' '.join(lines)}")
    for path, content in files.items():
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content)
    return Result("\n".join(lines))


def stored_study(warehouse: Warehouse, collection: str) -> Study | None:
    """The study that made a collection, as it was last run."""
    query = """
        SELECT definition FROM studies JOIN collections ON study = collection
        WHERE collection = ? AND origin = 'study'
    """
    found = warehouse.read(query, [collection])
    return Study.model_validate_json(found.item()) if found.height else None


def _chosen(warehouse: Warehouse, collection: str, algorithms: list[str]) -> list[str]:
    query = "SELECT DISTINCT algorithm FROM runs WHERE collection = ? ORDER BY ALL"
    held = warehouse.read(query, [collection])["algorithm"].to_list()
    if not held:
        raise InputError(f"There are no runs in {collection!r}. Run the study first.")
    if absent := [name for name in algorithms if name not in held]:
        raise InputError(f"{collection} has no runs of {absent[0]!r}. It has {', '.join(held)}.")
    return list(dict.fromkeys(algorithms)) or held


def _in_official_form(points: pl.DataFrame) -> pl.DataFrame:
    """Keep the problems on which every run has as many checkpoints as its suite prescribes."""
    counts = points.group_by("suite", "problem", "run").len()
    unfit = {
        problem
        for suite, problem, count in counts.select("suite", "problem", "len").unique().rows()
        if count not in conventions(suite).checkpoint_counts
    }
    return points.filter(~pl.col("problem").is_in(list(unfit)))


def _complexity(study: Study, algorithm: str, suite: str, rows: pl.DataFrame) -> bytes:
    entries = {each.label: each for each in study.algorithms.entries()} if study.algorithms else {}
    entry = entries.get(algorithm, Entry(algorithm, algorithm, {}))
    sizes = sorted(set(rows["dimension"]) & set(conventions(suite).dimensions))
    try:
        with progress_bar("Timing", len(sizes)) as advance:
            table = [timings(study.contender(entry), suite, size, advance) for size in sizes]
    except InputError as error:
        raise InputError(
            f"{error} To time it give the study's file, or skip that with --no-timing."
        ) from None
    return pl.DataFrame(table).write_csv(separator="\t", float_precision=6).encode()


def _departures(suite: str, rows: pl.DataFrame) -> list[str]:
    """Where the runs fall short of the competition's rules."""
    found_suite = find_suite(suite)
    rules = found_suite.rules
    sets = rows.group_by("function", "dimension", "variant").agg(
        pl.col("run").n_unique(), pl.max("budget"), pl.max("checkpoint")
    )
    missing = len(set(found_suite.scored) - set(sets["function", "dimension"].rows()))
    faults = {
        f"{counted(missing, 'problem')} missing": missing,
        f"not {rules.runs} runs each": (sets["run"] != rules.runs).any(),
        "not the official budget": any(
            rules.budget(d) != b for d, b in sets["dimension", "budget"].rows()
        ),
        "no initial row": (sets["checkpoint"] < len(rules.checkpoints(1, 1))).any(),
    }
    found = [fault for fault, holds in faults.items() if holds]
    return [f"  They are not a complete entry: {'; '.join(found)}."] if found else []
