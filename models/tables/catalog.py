"""What the other tables refer to: studies, problems and algorithms, and the record of work done."""

from .base import BIGINT, TEXTS, VECTOR, Table, column, key


class Unit(Table, table=True):
    """One row per finished unit of work, written in the same transaction as the unit's rows."""

    __tablename__ = "units"

    stage: str = key("The step that computed the unit, such as `features`.")
    scope: str = key("The study or collection that it belongs to; empty for neither.")
    unit: str = key("The values that identify its rows, as a JSON array.")
    fingerprint: str = column("A hash of its inputs and of the version of its definition.")


class Study(Table, table=True):
    """One row per study that has been run."""

    __tablename__ = "studies"

    study: str = key("The study's name.")
    description: str = column("What the study is for, from its file.")
    seed: int = column("The seed from which all its random numbers derive.", BIGINT)
    definition: str = column("Its settings, defaults included, as JSON.")
    file: str | None = column("The file that it was last run from; without one, the folder.")


class OwnFeatureSet(Table, table=True):
    """One row per feature set that a study brings of its own."""

    __tablename__ = "feature_sets"

    study: str = key("The study.", references="studies")
    feature_set: str = key("The set's name, with which its features' names start.")
    version: str = column("A hash of its source, and its name in that source.")


class Problem(Table, table=True):
    """One row per problem: a function, or one instance of it, in one dimension."""

    __tablename__ = "problems"

    problem: str = key("The problem's key, such as `cec2022_f4_d10`.")
    suite: str = column("The suite, such as `cec2022`; `custom` for a study's own function.")
    function: int | None = column("The function's number in its suite. CEC 2017 counts 1-30.")
    dimension: int | None = column("The number of variables, where known.")
    variant: str | None = column("CEC 2021's switches for bias, shift and rotation, as `011`.")
    name: str | None = column("The function's name.")
    optimum_value: float | None = column("The least value, where known.")
    problem_class: str | None = column("Its kind in its suite, such as unimodal or hybrid.")
    base_functions: list[str] | None = column("The base functions that it is built from.", TEXTS)
    function_group: str | None = column("Shared by the same function in any dimension or suite.")
    lower: list[float] | None = column("The box's lower corner, where known.", VECTOR)
    upper: list[float] | None = column("The box's upper corner, where known.", VECTOR)
    note: str | None = column("Where our function cannot match the organisers' code, and why.")
    instance_number: int | None = column("Its instance, in a suite whose functions have several.")
    pooled_problem: str | None = column(
        "The key that pools the function's instances, such as `bbob_f8_d10`; null without any."
    )
    own_dimension: bool | None = column(
        "True in a suite, such as CEC 2011, where each function has a dimension of its own."
    )
    official_budget: int | None = column("The evaluations that its competition allows.", BIGINT)
    withdrawn: bool | None = column("True if its competition does not score it, as CEC 2017's F2.")


class Algorithm(Table, table=True):
    """One row per built-in optimiser and label of a study. Entrants read from files have no row.

    The view `entrants` says what a label stands for in each collection.
    """

    __tablename__ = "algorithms"

    algorithm: str = key("The optimiser's name, a label, or `module:function` for a user's own.")
    family: str = column("Its family, such as DE or PSO.")
    implementation: str = column("Whose code runs it.")
    source: str = column("The publication that describes it.")
    fidelity: str = column("How closely the code is known to follow that publication.")
    reconstruction: bool = column(
        "True where ours is a reconstruction from an incomplete description."
    )
    parameters: str = column("Its parameters and their defaults, as JSON.")
    version: int | None = column("Changes whenever the same seed may give another run.")
    certificate: str | None = column(
        "On how many functions this version differs from its authors' runs; null for a user's own."
    )
