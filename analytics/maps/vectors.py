"""Feature vectors, read from the long `features` table."""

from dataclasses import dataclass
from typing import Self

import numpy as np
import polars as pl

from ...models.warehouse import Warehouse
from ...transforms.objective import FloatArray

ELA = "ela"


@dataclass(frozen=True)
class Vectors:
    """Rows of features.

    Attributes:
        keys: What each row describes, sorted.
        names: The features.
        values: (rows, features), NaN where undefined.
    """

    keys: pl.DataFrame
    names: list[str]
    values: FloatArray

    @classmethod
    def from_long(cls, rows: pl.DataFrame, names: list[str] | None = None) -> Self:
        """Widen rows of keys, `feature` and `value`, to the named features or to all."""
        names = rows["feature"].unique().sort().to_list() if names is None else names
        rows = rows.filter(pl.col("feature").is_in(names))
        keys = rows.drop("feature", "value")
        distinct = keys.unique().sort(pl.all())
        row = keys.join(distinct.with_row_index(), on=keys.columns, maintain_order="left")["index"]
        column = rows["feature"].cast(pl.Enum(names)).to_physical()
        values = np.full((distinct.height, len(names)), np.nan)
        values[row.to_numpy(), column.to_numpy()] = rows["value"].to_numpy()
        return cls(distinct, names, np.where(np.isfinite(values), values, np.nan))

    @property
    def problems(self) -> list[str]:
        """The problems that the rows describe, in order."""
        return self.keys["problem"].unique(maintain_order=True).to_list()

    def where(self, keep: np.ndarray) -> Self:
        """Keep the rows that a mask marks."""
        return type(self)(self.keys.filter(keep), self.names, self.values[keep])


def read_samples(warehouse: Warehouse, study: str, feature_set: str, base: bool = False) -> Vectors:
    """Read every sample of the originals, or of the base instances, keyed as in `embeddings`."""
    rows = warehouse.read(
        """
        SELECT problem, features.instance, sample, feature, value
        FROM features JOIN base_instances AS base USING (study, problem)
        WHERE study = ? AND feature_set = ? AND features.instance = if(?, base.instance, 'original')
        """,
        [study, feature_set, base],
    )
    return Vectors.from_long(rows)
