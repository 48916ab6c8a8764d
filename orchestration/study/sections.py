"""The keys of a study file."""

from pathlib import Path
from typing import Annotated, Any, Literal

from pydantic import BaseModel, ConfigDict, Field, PositiveInt, PrivateAttr

from ...analytics.instances.settings import RankShiftSettings, SearchSettings
from ...analytics.maps.settings import Doe2VecSettings, MapSettings
from ...analytics.performance.settings import AnalysisSettings
from ...analytics.trust.settings import TrustSettings
from ...transforms.custom import CustomProblem
from ...transforms.errors import InputError
from ...transforms.features import OwnFeatureSet
from ...transforms.optimizers.apart import Contender
from ...transforms.optimizers.registry import is_own
from ...transforms.suites import ProblemInfo, Suite, load_suite, narrow, select
from ...transforms.usercode.jobs import Limits
from ...transforms.usercode.names import absolute
from ...transforms.usercode.references import Frozen, freeze
from .variants import Entry, Reference, VariantSection, expand

MAX_SAMPLES = 100_000
MAX_RUNS = 10_000

_PROBLEMS = "Problem keys, with the wildcards `*` and `?`, and lists such as `f[1,3-10]`."

Names = Annotated[list[str], Field(min_length=1)]
Interval = Annotated[list[float], Field(min_length=2, max_length=2)]
PerDimension = Annotated[str, Field(pattern=r"^[1-9][0-9]{0,8} ?[Dd]$")]
StudyProblem = ProblemInfo | CustomProblem


class Section(BaseModel):
    """A table of a study file. Unknown keys are refused, and text is never read as a number."""

    model_config = ConfigDict(extra="forbid", frozen=True, strict=True, allow_inf_nan=False)


class FunctionSection(Section):
    """A Python function of your own, which `problems` can then list by this section's name."""

    function: Reference = Field(
        description="`module:function` or `file.py:function`; it maps (n, d) points to n values."
    )
    bounds: list[Interval] = Field(min_length=1, description="One `[low, high]` per variable.")
    optimum_value: float | None = Field(default=None, description="Its least value, if known.")


class LandscapesSection(Section):
    """Features of transformed instances, and how far they move."""

    problems: Names = Field(description=_PROBLEMS)
    samples: int = Field(default=100, ge=1, le=MAX_SAMPLES, description="Designs per instance.")
    points_per_dimension: PositiveInt = Field(
        default=100, description="A design has this many points times the dimension."
    )
    normalize: Literal["none", "minmax", "rank"] = Field(
        default="none", description="Applied to y before the features are computed."
    )
    levels: dict[str, list[float]] | None = Field(
        default=None,
        description="Levels by kind of transformation. Left out: the paper's 341 instances.",
    )
    official: bool = Field(
        default=False,
        description="Add the instance `official`: the problem as published, like `original`, but "
        "tested against the recentred function as a transformed instance is.",
    )
    designs: Literal["shared", "independent"] = Field(
        default="shared",
        description="Whether transformed instances use their base's designs or a second set.",
    )
    alpha: float = Field(default=0.05, gt=0, lt=1, description="The level of the KS test.")
    correction: Literal["none", "benjamini-hochberg"] = Field(
        default="none", description="The correction over the features of one instance."
    )
    engine: Literal["cecatlas", "pflacco"] = Field(
        default="cecatlas", description="What computes the ELA features."
    )
    pflacco_sets: list[str] = Field(
        default=[], description="Further feature sets, for the `pflacco` engine."
    )
    store_values: Literal["none", "originals", "all"] = Field(
        default="originals",
        description="Whose objective values go to `sample_values`. `originals` keeps the "
        "recentred instances' too.",
    )
    doe2vec: Doe2VecSettings = Doe2VecSettings()
    map: MapSettings = MapSettings()
    trust: TrustSettings = TrustSettings()
    safe_instances: SearchSettings | None = None
    rank_shifts: RankShiftSettings | None = None


class AlgorithmsSection(Section):
    """Runs of optimisers, which go to the collection named after the study."""

    problems: Names = Field(description=_PROBLEMS)
    algorithms: list[Reference] = Field(
        default=[],
        description="Built-in names, or your own as `module:function`, `file.py:function`, "
        "`file.m` or `program:./file`.",
    )
    runs: int = Field(default=5, ge=1, le=MAX_RUNS, description="Runs of each on each problem.")
    budget: Annotated[int, Field(ge=1, le=10**12)] | Literal["official"] | PerDimension = Field(
        default="official",
        description='Evaluations per run: a number, a multiple of the dimension as in `"100D"`, '
        "or the competition's.",
    )
    max_budget: PositiveInt | None = Field(default=None, description="A cap on that budget.")
    stop_when_solved: bool = Field(
        default=True, description="End a run once its error is 1e-8 or less."
    )
    parameters: dict[str, dict[str, Any]] = Field(
        default={}, description="Parameter values by algorithm."
    )
    keep_stored: bool = Field(
        default=False, description="Keep the stored runs that the study no longer asks for."
    )
    centre_bias: list[str] = Field(
        default=[], description="The labels of the algorithms to test for a centre bias."
    )
    timeout: float | None = Field(
        default=None,
        gt=0,
        description="The seconds that a run of your own optimiser may take. Left out: a run is "
        "ended when it evaluates no point for 300 seconds.",
    )
    memory: float | None = Field(
        default=None,
        gt=0,
        description="The gigabytes that such a run may use. Left out: half of what is free.",
    )
    variants: dict[str, VariantSection] = {}

    def entries(self) -> list[Entry]:
        """Return each competitor with its label and parameters."""
        return expand(self.algorithms, self.variants, self.parameters)

    def budget_for(self, problem: StudyProblem) -> int:
        """Return the evaluations that a run on this problem is allowed."""
        budget = problem.budget if self.budget == "official" else self.budget
        if isinstance(budget, str):
            budget = int(budget[:-1]) * problem.dimension
        if budget is None:
            raise InputError(f"{problem.key} has no official budget. Give `budget` as a number.")
        return min(budget, self.max_budget or budget)


class Study(Section):
    """A study file."""

    name: str = Field(
        min_length=1, max_length=100, description="Its name in tables; by default the file's."
    )
    description: str = Field(default="", description="What it is for.")
    seed: int = Field(default=1, ge=0, lt=2**63, description="Every random number derives from it.")
    suites: list[Reference] = Field(
        default=[], description="Suites of your own, as `file.py:SUITE` or `module:SUITE`."
    )
    feature_sets: list[Reference] = Field(
        default=[],
        description="Features of your own, as `file.py:NAME`: a `FeatureSet`, or a function of X "
        "and y that returns a dict.",
    )
    functions: dict[str, FunctionSection] = {}
    landscapes: LandscapesSection | None = None
    algorithms: AlgorithmsSection | None = None
    analysis: AnalysisSettings = AnalysisSettings()

    _folder: Path = PrivateAttr(default_factory=Path)
    _file: Path | None = PrivateAttr(default=None)
    _code: dict[str, Frozen] = PrivateAttr(default_factory=dict)

    @property
    def origin(self) -> Path:
        """The file that it was read from, or else the folder that its references start from."""
        return self._file or self._folder

    @property
    def keeps_stored_runs(self) -> bool:
        """Whether runs stay in its collection when it no longer asks for them."""
        return self.algorithms is not None and self.algorithms.keep_stored

    def locate(self, reference: str, apart: Limits | None = None) -> Frozen:
        """Return the user's code that it names, as that was when the study was loaded.

        A file's path starts from the study's folder. See `freeze` for `apart`.
        """
        if reference not in self._code:
            self._code[reference] = freeze(absolute(reference, self._folder), apart)
        return self._code[reference]

    def contender(self, entry: Entry) -> Contender:
        """Return an entry's optimiser, ready to be run."""
        section, method = self.algorithms, entry.algorithm
        limits = Limits(section.timeout, section.memory) if section else Limits()
        method = self.locate(method, limits) if is_own(method) else method
        return Contender(entry.label, method, entry.options, limits)

    def instance_entries(self) -> list[Entry]:
        """Return the optimisers that are run on transformed instances."""
        settings = self.landscapes and self.landscapes.rank_shifts
        names = dict.fromkeys(settings.algorithms if settings else [])
        return [Entry(name, name, {}) for name in names]

    def own_code(self) -> list[Frozen]:
        """Return each function, optimiser, suite and feature set of the user's."""
        given = [*self.suites, *self.feature_sets, *(f.function for f in self.functions.values())]
        entries = [
            *(self.algorithms.entries() if self.algorithms else []),
            *self.instance_entries(),
        ]
        methods = (self.contender(entry).method for entry in entries)
        return [*map(self.locate, given), *(m for m in methods if isinstance(m, Frozen))]

    def load_suites(self) -> list[Suite]:
        """Make the study's own suites known in this process, and return them."""
        return [load_suite(self.locate(reference)) for reference in self.suites]

    def own_feature_sets(self) -> list[OwnFeatureSet]:
        """Load the study's own feature sets."""
        return [OwnFeatureSet(self.locate(reference)) for reference in self.feature_sets]

    def problems(self, section: LandscapesSection | AlgorithmsSection | None) -> list[StudyProblem]:
        """Expand a section's `problems`, each once. A section that is left out has none."""
        self.load_suites()
        if section is None:
            return []
        own = [
            CustomProblem.create(
                name, self.locate(given.function), given.bounds, given.optimum_value
            )
            for name, given in self.functions.items()
            if name in section.problems
        ]
        patterns = [pattern for pattern in section.problems if pattern not in self.functions]
        return [*(select(patterns) if patterns else []), *own]

    def narrowed(self, patterns: list[str]) -> list[ProblemInfo]:
        """Return the suites' problems in `[landscapes]` that match any of the patterns."""
        known = [each for each in self.problems(self.landscapes) if isinstance(each, ProblemInfo)]
        return narrow(known, patterns, "a suite in [landscapes]")
