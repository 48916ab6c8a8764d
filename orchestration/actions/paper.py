"""Gathering what a paper's comparison section says of where its results come from."""

import json
from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import cache, partial
from pathlib import Path

import polars as pl

from ...analytics.captioned import CaptionedTable
from ...analytics.paper.comparison import Comparison, Origin
from ...analytics.paper.folder import check_folder, write_section
from ...analytics.performance import overview
from ...analytics.performance.analysis import Analysis, merged
from ...analytics.performance.centre_bias import centre_bias_lines, load_centre_bias
from ...analytics.performance.field import Field
from ...models.reference import PREFIX
from ...models.warehouse import Warehouse
from ...transforms.complexity import timings
from ...transforms.errors import InputError
from ...transforms.optimizers import ALGORITHMS
from ...transforms.suites import all_suites
from ...transforms.usercode.names import short_name
from ..runtime.progress import announce, progress_bar
from ..study import Study
from ..study.variants import Entry
from .submit import stored_study

_MADE_BY = """
SELECT method, options, study_seeds FROM entrants WHERE collection = ? AND algorithm = ?
"""


class Paper:
    """Writes the comparison section of a field that comes from some collections.

    Args:
        folder: Where it goes.
        clusters: Whether to add the tables of latent factors and clusters.
        timing: Whether to time the focus algorithm, if it was run in this home.
    """

    def __init__(self, folder: Path, clusters: bool, timing: bool) -> None:
        check_folder(folder)
        self.folder, self.clusters, self.timing = folder, clusters, timing
        self.origins: dict[str, Origin] = {}
        self.entries: dict[str, tuple[Study, Entry]] = {}

    def add_algorithm(
        self, warehouse: Warehouse, name: str, algorithm: str, study: Study | None
    ) -> None:
        """Record where an algorithm comes from: from a study that calls it so, or from files."""
        if study is None:
            self.origins[name] = Origin("files")
            return
        entries = {e.label: e for e in study.algorithms.entries()} if study.algorithms else {}
        # The runs say what made them, since the study may have changed or had them restored.
        method, options, seeds = warehouse.read(_MADE_BY, [study.name, algorithm]).row(0)
        entry = entries.get(algorithm, Entry(algorithm, algorithm, {}))
        if method and method != short_name(entry.algorithm):
            entry, entries = Entry(algorithm, method, {}), {}
        entry = replace(entry, options=json.loads(options)) if options else entry
        kind = "shipped" if study.name.startswith(PREFIX) else "run"
        built_in = entry.algorithm if entry.algorithm in ALGORITHMS else None
        self.origins[name] = Origin(kind, built_in, seeds, entry.options)
        if kind == "run" and (built_in or algorithm in entries):
            self.entries[name] = study, entry

    def add_shipped(self, name: str, algorithm: str, seed: int) -> None:
        self.origins[name] = Origin("shipped", algorithm, [seed])

    def write_field(
        self, warehouse: Warehouse, field: Field, analysis: Analysis, focus: str
    ) -> list[str]:
        """Write the section of a field that comes from stored collections."""
        study_of = cache(partial(stored_study, warehouse))
        for name, (collection, algorithm) in field.sources.items():
            self.add_algorithm(warehouse, name, algorithm, study_of(collection))
        collection, algorithm = field.sources[focus]
        remarks = centre_bias_lines(load_centre_bias(warehouse, collection, [algorithm]))
        return self.write(analysis, field.labels, focus, [*field.remarks, *remarks])

    def write(
        self, analysis: Analysis, labels: Mapping[str, str], focus: str, remarks: Sequence[str] = ()
    ) -> list[str]:
        """Write the section, and return the lines that report it."""
        try:
            complexity, notes = self._complexity(analysis, labels, focus), []
        except InputError as error:
            complexity, notes = pl.DataFrame(), [f"The complexity table is left out. {error}"]
        extras = (
            _behaviour(analysis, labels)
            if self.clusters and overview.has_rivals(analysis.ranking)
            else []
        )
        comparison = Comparison(analysis, labels, focus, self.origins, complexity, remarks, extras)
        return [*write_section(comparison, self.folder), *notes]

    def _complexity(
        self, analysis: Analysis, labels: Mapping[str, str], focus: str
    ) -> pl.DataFrame:
        if not self.timing or focus not in self.entries:
            return pl.DataFrame()
        study, entry = self.entries[focus]
        sets = analysis.results.problems.select("suite", "dimension").unique(maintain_order=True)
        timed = [
            (s, d)
            for s, d in sets.rows()
            if (suite := all_suites().get(s)) and suite.rules.timing and suite.rules.budget(d)
        ]
        if not timed:
            return pl.DataFrame()
        announce(f"Timing {labels[focus]} for the complexity table; --no-timing leaves that out.")
        with progress_bar("Timing", len(timed)) as advance:
            rows = [
                {"algorithm": labels[focus], "suite": suite}
                | timings(study.contender(entry), suite, dimension, advance)
                for suite, dimension in timed
            ]
        return pl.DataFrame(rows, infer_schema_length=None)


def _behaviour(analysis: Analysis, labels: Mapping[str, str]) -> list[CaptionedTable]:
    tables = merged(analysis.latent_features(), analysis.clusters())
    return [overview.similar_pairs_table(tables, labels), overview.diversity_table(tables)]
