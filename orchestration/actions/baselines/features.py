"""The shipped features of the problems that have reference runs."""

from collections.abc import Mapping

import polars as pl

from ....data import FOLDER
from ....models.units import Key

#: Rows of `problem_features`, each with the hash of the `inputs` that it was computed from.
FILE = FOLDER / "features.parquet"


def shipped_features(inputs: Mapping[Key, str]) -> dict[Key, pl.DataFrame]:
    """Return the rows of those units of `problem_features` that are shipped with these inputs."""
    parts = pl.read_parquet(FILE, glob=False).partition_by(
        "problem", "feature_set", "inputs", as_dict=True, include_key=False
    )
    found = {key: parts.get((*key[:2], hashed)) for key, hashed in inputs.items()}
    return {key: rows for key, rows in found.items() if rows is not None}
