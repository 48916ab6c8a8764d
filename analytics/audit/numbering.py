"""Functions that seem to be numbered differently from those of the other algorithms.

An algorithm's *profile* is its logarithmic median error on each function. Functions differ far more
than algorithms do, so a profile lies close to some other algorithm's, unless it is out of step.
"""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import combinations

import numpy as np
import polars as pl

from ..performance.arithmetic import Floats
from ..performance.results import PAIR, Results
from .finding import Finding

# Errors below this all count as the same, and no single function counts for more than the cap.
_FLOOR, _CAP = 0.1, 2.0
_SHIFTS = (1, -1, 2, -2)
_FEWEST_SHIFTED, _FEWEST_OTHERS = 6, 2
# A shift must halve the distance to the nearest profile, and gain this many decades in all.
_RATIO, _GAIN = 0.5, 4.0
# After a swap, one error must lie this many decades below that of every other algorithm.
_TOO_GOOD = 1.0


@dataclass(frozen=True)
class _Renumbering:
    """The results that stand at the places `written` fit the functions at the places `meant`."""

    written: list[int]
    meant: list[int]
    before: float
    after: float

    @property
    def gain(self) -> float:
        return (self.before - self.after) * len(self.written)


def odd_numbering(
    results: Results, medians: pl.DataFrame, reference: pl.DataFrame
) -> list[Finding]:
    """Compare each algorithm with the rest of the field and with the reference runs.

    Args:
        results: The field.
        medians: Its `median` error by `algorithm` and `problem`.
        reference: The same of other runs on its problems, with the `profile` that each row is in.
    """
    own = medians.select(*PAIR, "median", profile="algorithm", in_field=True)
    rows = pl.concat([own, reference.with_columns(in_field=False)], how="diagonal_relaxed")
    rows = rows.join(results.problems.drop_nulls("function"), on="problem")
    findings = []
    for suite in rows.sort("suite", "function").partition_by("suite"):
        names, profiles, keys = _profiles(suite)
        for index in np.flatnonzero(names["in_field"]).tolist():
            algorithm = names["algorithm"][index]
            others = profiles[(names["algorithm"] != algorithm).to_numpy()]
            if len(others) >= _FEWEST_OTHERS and (found := _renumbering(profiles[index], others)):
                findings.append(_finding(results, algorithm, found, keys))
    return findings


def _profiles(rows: pl.DataFrame) -> tuple[pl.DataFrame, Floats, pl.DataFrame]:
    """The profiles' names, an array (profiles, sets, functions), and each problem's place in it."""
    placed = rows.with_columns(
        row=pl.struct("in_field", "profile").rank("dense") - 1,
        set=pl.struct("dimension", "variant").rank("dense") - 1,
        place=pl.col("function").rank("dense") - 1,
    )
    at = tuple(placed[column].to_numpy() for column in ("row", "set", "place"))
    profiles = np.full([each.max() + 1 for each in at], np.nan)
    profiles[at] = np.log10(placed["median"].to_numpy().clip(0, 1e300) + _FLOOR)
    names = placed.unique("row").sort("row")
    return names, profiles, placed.select("problem", "function", "set", "place").unique()


def _renumbering(profile: Floats, others: Floats) -> _Renumbering | None:
    candidates = [*_shifts(profile, others), *_swaps(profile, others)]
    return max(candidates, key=lambda found: found.gain, default=None)


def _gaps(profile: Floats, others: Floats, written: list[int], meant: list[int]) -> Floats:
    """Shape (others, places): the distance in decades, as a mean over the dimensions."""
    gaps = np.minimum(np.abs(profile[:, written] - others[:, :, meant]), _CAP)
    known = ~np.isnan(gaps)
    with np.errstate(invalid="ignore"):
        return np.where(known, gaps, 0).sum(1) / known.sum(1)


def _shifts(profile: Floats, others: Floats) -> Iterator[_Renumbering]:
    """A function that is left out or added shifts all those after it."""
    known = np.flatnonzero(~np.isnan(others).all((0, 1))).tolist()
    held = [place for place in known if not np.isnan(profile[:, place]).all()]
    for shift in _SHIFTS:
        written = [place for place in held if place + shift in known]
        meant = [place + shift for place in written]
        # An algorithm that lacks a function is no match on it.
        before, after = (
            np.nan_to_num(_gaps(profile, others, written, to), nan=_CAP) for to in (written, meant)
        )
        for start in range(len(written) - _FEWEST_SHIFTED + 1):
            usual, shifted = (gaps[:, start:].mean(1) for gaps in (before, after))
            found = _Renumbering(written[start:], meant[start:], usual.min(), shifted.min())
            # It is the one that is out of step only if most others agree.
            is_outvoted = (shifted < usual).mean() > 0.5
            if is_outvoted and found.after < _RATIO * found.before and found.gain > _GAIN:
                yield found


def _swaps(profile: Floats, others: Floats) -> Iterator[_Renumbering]:
    """Two functions of which one is out of all others' reach, and the other out of character."""
    lowest = np.fmin.reduce(others, axis=0)
    too_good = (profile < lowest - _TOO_GOOD).any(0)
    everywhere = list(range(profile.shape[1]))
    gaps = _gaps(profile, others, everywhere, everywhere)
    nearest = others[np.nan_to_num(gaps, nan=_CAP).mean(1).argsort()[:3]]
    for pair in (list(pair) for pair in combinations(everywhere, 2) if too_good[list(pair)].any()):
        before, after = (_gaps(profile, nearest, pair, to) for to in (pair, pair[::-1]))
        if np.isnan(before + after).all(0).any():
            continue
        found = _Renumbering(pair, pair[::-1], np.nanmin(before), np.nanmin(np.nanmax(after, 1)))
        if found.before > _TOO_GOOD and found.after < found.before / 4:
            yield found


def _finding(results: Results, algorithm: str, found: _Renumbering, keys: pl.DataFrame) -> Finding:
    numbers = dict(keys.select("place", "function").rows())
    written, meant = (
        [f"F{numbers[place]}" for place in places] for places in (found.written, found.meant)
    )
    link = " and " if len(written) == 2 else " to "
    evidence = (
        f"Its errors on {written[0]}{link}{written[-1]} resemble the others' on "
        f"{meant[0]}{link}{meant[-1]}. They lie a factor of {10**found.after:.2g} from the nearest "
        f"algorithm's that way, and of {10**found.before:.3g} as numbered."
    )
    moves = pl.DataFrame(
        {"place": found.written, "to": found.meant}, dict.fromkeys(("place", "to"), pl.UInt32)
    )
    moved = keys.join(moves, on="place").join(
        keys, left_on=["set", "to"], right_on=["set", "place"]
    )
    new_keys = dict(moved.sort("set", "place").select("problem", "problem_right").rows())
    is_own = pl.col("algorithm") == algorithm
    is_displaced = is_own & pl.col("problem").is_in(list(set(new_keys.values()) - set(new_keys)))
    key = pl.when(is_own).then(pl.col("problem").replace(new_keys)).otherwise("problem")
    parts = {
        name: getattr(results, name).filter(~is_displaced).with_columns(problem=key)
        for name in ("runs", "summaries")
    }
    altered = replace(results, **parts, checkpoints=results.checkpoints.clear())
    held = {*results.runs.filter(is_own)["problem"], *results.summaries.filter(is_own)["problem"]}
    problems = [problem for problem in new_keys if problem in held]
    return Finding("numbering", algorithm, problems, evidence, "Renumbered that way", altered)
