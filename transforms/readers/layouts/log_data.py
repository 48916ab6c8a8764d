"""The data files of COCO and IOHprofiler logs: a header line opens each run."""

import posixpath
from collections.abc import Mapping

import numpy as np

from ..files.sources import Source

#: How each kind of data file begins.
COCO, IOH, OLD_IOH = b"% f", b"evaluations raw_y", b'"function evaluation"'
_HEADERS = ("%", "evaluation", '"function')


def find_data_file(index: Source, path: str, sources: Mapping[str, Source]) -> Source | None:
    """A data file among those being ingested, so an index cannot lead anywhere else."""
    relative = posixpath.normpath(path.strip().replace("\\", "/"))
    wanted = f"{index.folder}/{relative}"
    # Logs from Windows may spell a path in another letter case.
    alike = (each for path, each in sources.items() if path.casefold() == wanted.casefold())
    found = sources.get(wanted) or next(alike, None)
    return found if found and found.data is not None else None


def read_logged_runs(
    data: Source, index: Source, listed: int, unfinished: int = 0
) -> list[np.ndarray]:
    """For each run, an array with the columns evaluations, y and line number.

    IOHprofiler writes `None` for a y that is not finite, and leaves a run without any other y out
    of its index. Such lines and runs are left out here too.

    Args:
        data: The data file.
        index: The index that lists it.
        listed: The runs that the index lists.
        unfinished: How many of the last of those may have left no line.
    """
    runs: list[list[tuple[float, float, int]]] = []
    column = 0
    for line, text in enumerate(data.text().splitlines(), 1):
        if not (cells := text.split(None, 3)):
            continue
        if cells[0].lower().startswith(_HEADERS):
            # The newer IOHprofiler has only the current y. The others have the best y after it.
            column = 1 if cells[0].lower().startswith("evaluation") else 2
            runs.append([])
            continue
        try:
            if cells[column] != "None":
                runs[-1].append((float(cells[0]), float(cells[column]), line))
        except (ValueError, IndexError):
            raise data.error("it is not a line of a run. Copy the log again.", line) from None
    logged = [np.array(run) for run in runs if run]
    if not listed - unfinished <= len(logged) <= listed:
        raise data.error(
            f"it has {len(logged)} runs where {index.name} lists {listed}. Copy the log again."
        )
    for run in logged:
        if len(faulty := np.flatnonzero(~(np.isfinite(run[:, 0]) & (run[:, 0] >= 0)))):
            raise data.error("it has no count of evaluations.", int(run[faulty[0], 2]))
    data.note(f"read through {index.name}")
    return logged


def best_so_far(points: np.ndarray, sign: int = 1) -> np.ndarray:
    """A run's (evaluations, least sign * y by then), with one row for each count of evaluations."""
    points = points[np.argsort(points[:, 0], kind="stable")]
    curve = np.c_[points[:, 0], np.fmin.accumulate(sign * points[:, 1])]
    return curve[np.append(curve[1:, 0] != curve[:-1, 0], True)]
