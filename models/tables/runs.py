"""Optimiser runs, whether a study made them or they were read from files."""

from .base import BIGINT, Table, column, key


class Collection(Table, table=True):
    """One row per set of runs that are compared with each other."""

    __tablename__ = "collections"

    collection: str = key("The collection's name. A study's runs go under the study's name.")
    origin: str = column("`study` or `ingest`.")
    suite: str | None = column("The suite that its files were read as; null for a study.")
    settings: str | None = column("How it is analysed, as JSON; null for the defaults.")


class Run(Table, table=True):
    """One row per run of an algorithm on a problem."""

    __tablename__ = "runs"

    collection: str = key("The collection.", references="collections")
    algorithm: str = key("The algorithm.")
    problem: str = key(
        "The problem that was run, with its instance. To join `ranks`, take `ranked_problem` from "
        "the view `results`.",
        references="problems",
    )
    run: int = key("The run's number, from 1.")
    error: float | None = column("The final value less the optimum, before any threshold.")
    value: float | None = column("The final objective value, where known.")
    evaluations: int | None = column("The evaluations spent, where known.", BIGINT)
    budget: int | None = column("The evaluations allowed, where known.", BIGINT)
    fe_term: float | None = column(
        "The evaluation at which the error reached 1e-8, else the budget. From a file it is the "
        "FEterm entry as read, faults included."
    )
    digits: int | None = column("The significant digits in its file; null for full precision.")
    seed: int | None = column("The seed of a study's run.", BIGINT)
    source: str | None = column("The file that it was read from.")
    source_hash: str | None = column("That file's SHA-256, or a hash of a study run's definition.")
    algorithm_version: int | None = column("The version of the optimiser that made a study's run.")
    method: str | None = column(
        "The optimiser behind the label of a study's run: a built-in name, or `file.py:function`."
    )
    options: str | None = column(
        "The parameters that the study gave it, or the `description` in its log, as JSON."
    )
    study_seed: int | None = column("The study's seed, from which `seed` derives.", BIGINT)
    source_run: str | None = column(
        "What tells it from the runs in other files, such as its number or seed there."
    )


class Checkpoint(Table, table=True):
    """One row per recorded moment of a run."""

    __tablename__ = "checkpoints"

    collection: str = key("The collection.")
    algorithm: str = key("The algorithm.")
    problem: str = key("The problem.")
    run: int = key("The run's number.", references="runs")
    checkpoint: int = key("The checkpoint's number, from 1.")
    evaluations: int | None = column("The evaluations spent by then, where known.", BIGINT)
    error: float | None = column("The error by then, before any threshold.")
    value: float | None = column("The objective value by then, where known.")


class RunDiagnostic(Table, table=True):
    """One row per run of a user's optimiser in a study: what its cautions are drawn from."""

    __tablename__ = "run_diagnostics"

    collection: str = key("The collection.")
    algorithm: str = key("The algorithm.")
    problem: str = key("The problem.")
    run: int = key("The run's number.", references="runs")
    nan_points: int = column("How many of the evaluated points held NaN.", BIGINT)
    bounds_read: bool = column("Whether the optimiser was given the bounds or looked at them.")
    points_hash: int = column("A checksum of the points, which identical runs share.", BIGINT)


class CentreBiasRun(Table, table=True):
    """One row per pair of runs with the optimum at the centre of the box, and moved."""

    __tablename__ = "centre_bias_runs"

    collection: str = key("The collection.", references="collections")
    algorithm: str = key("The algorithm.")
    problem: str = key("The problem whose optimum was moved.", references="problems")
    run: int = key("The pair's number, from 1. Both runs have the same seed.")
    budget: int = column("The evaluations allowed in each run.", BIGINT)
    centred_error: float = column("The final error with the optimum at the centre.")
    moved_error: float = column("The same with the optimum moved by a tenth of each side.")


class Summary(Table, table=True):
    """One row per algorithm and problem for which only statistics of the errors were published."""

    __tablename__ = "summaries"

    collection: str = key("The collection.", references="collections")
    algorithm: str = key("The algorithm.")
    problem: str = key("The problem.", references="problems")
    best: float | None = column("The least final error.")
    worst: float | None = column("The greatest final error.")
    median: float | None = column("The median final error.")
    mean: float | None = column("The mean final error.")
    std: float | None = column("The standard deviation of the final errors.")
    digits: int | None = column("The significant digits in its file; null for full precision.")
    source: str | None = column("The file that it was read from.")
    source_hash: str | None = column("That file's SHA-256.")
