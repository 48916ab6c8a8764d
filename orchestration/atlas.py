"""A home's warehouse and all that can be done with it. The command line calls these methods.

Each method imports what it needs: Dagster alone takes two seconds.
"""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from contextlib import closing, contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Any

from ..models.errors import CheckError, WarehouseError
from ..transforms.errors import InputError
from .home import Home

if TYPE_CHECKING:
    import polars as pl

    from ..models.warehouse import Parameters, Warehouse
    from .actions.paper import Paper
    from .defs.launch import AssetConfig
    from .result import Result
    from .runtime.session import Session
    from .study import Study
    from .study.loading import StudyLike

_ANALYSES = ("performance", "selection", "audit")


class Atlas:
    """A home: a warehouse with its inbox and its report. `cecatlas.open` returns one.

    Example:
        >>> atlas = cecatlas.open("atlas")
        >>> atlas.run("quick")
        >>> atlas.sql("FROM ranks JOIN mine USING (problem)", mine=frame)

    Args:
        home: The folder; by default `CECATLAS_HOME`, or else `./atlas`.
        workers: How many processes compute; by default one per core.
        scheduler: The address of a Dask scheduler whose workers to use instead.
    """

    def __init__(
        self,
        home: str | Path | None = None,
        *,
        workers: int | None = None,
        scheduler: str | None = None,
    ) -> None:
        self.home = Home.locate(home)
        self.workers = workers
        self.scheduler = scheduler

    def __repr__(self) -> str:
        return f"<Atlas at {self.home.root}>"

    def sql(
        self, query: str, parameters: Parameters = None, /, *, write: bool = False, **frames: Any
    ) -> pl.DataFrame:
        """Answer a query, or an example's name, from the warehouse as it is now.

        Args:
            query: The SQL.
            parameters: Values for `?` or `$name`.
            write: Allow changes, such as a table or view of your own.
            **frames: Polars, pandas or Arrow tables, which the query can use by these names.
        """
        import duckdb
        import polars as pl

        from ..sql import examples

        warehouse = self.home.open_existing()
        with warehouse.writing() if write else warehouse.reading() as connection:
            try:
                for name, frame in frames.items():
                    connection.register(name, frame)
                answer = connection.sql(examples().get(query, query), params=parameters)
                return pl.DataFrame() if answer is None else answer.pl()
            except duckdb.Error as error:
                hint = " Add --write, or write=True, to change the warehouse."
                raise InputError(f"{error}{hint * ('read-only mode' in str(error))}") from None

    def run(self, study: StudyLike = "quick", *, force: bool = False) -> Result:
        """Compute what a study lacks or has out of date, and say what it found.

        Args:
            study: A built-in study's name, a TOML file, a dict of its keys, or a `Study`.
            force: Compute all of it again, as after a change that no fingerprint can see.
        """
        from .actions.summary import study_result
        from .defs.launch import STUDY_ASSETS, launch
        from .defs.runs.assets import require_own_collection
        from .study import load_study

        loaded = load_study(study, self.home)
        with self._session(loaded.name, loaded) as session:
            require_own_collection(session.warehouse, loaded)
            if force:
                session.forced = True
                _mark_stale(session, loaded)
            launch(session, STUDY_ASSETS)
        others = [name for name in self._subjects() if name != loaded.name]
        notes, failures = self._refresh_pages(others)
        return study_result(self.home, loaded, [*session.notes, *notes, *failures])

    def plan(self, study: StudyLike = "quick", *, force: bool = False) -> Result:
        """Estimate the time and disk that `run` would take, from a short trial that is not kept."""
        from .actions.plan import plan_result
        from .study import load_study

        loaded = load_study(study, self.home)
        with self._session(loaded.name, loaded) as session:
            return plan_result(session, force)

    def baselines(self, suite: str | None = None) -> Result:
        """Load the shipped reference runs of a suite, or of all, and give their leaderboard."""
        from .actions.baselines.leaderboard import leaderboard
        from .actions.baselines.shipped import shipped_studies

        studies = shipped_studies(suite)
        self._load_shipped(studies.values())
        return leaderboard(studies)

    def verify_baselines(
        self,
        sample: int = 10,
        suite: str | None = None,
        *,
        seed: int | None = None,
        other_seeds: bool = False,
    ) -> Result:
        """Make some of the shipped runs again, and say whether they agree. Nothing is stored.

        Args:
            sample: How many pairs of optimiser and problem to draw.
            suite: The suite to draw them from; by default all.
            seed: Repeats an earlier draw.
            other_seeds: Run with new seeds, and so compare by a test.
        """
        from .actions.baselines.verification import verify
        from .runtime.step import Step

        with self._session(None) as session:
            return verify(Step(session), suite, sample, seed, other_seeds)

    def learn_rule(self, study: StudyLike = "auto-rule", out: str | Path | None = None) -> Result:
        """Learn the rule by which `auto` picks its plan, and judge it on suites left out.

        Args:
            study: Its runs are made at five budgets, and stay in the warehouse.
            out: A JSON file for the rule and its scores.
        """
        from .actions.baselines.learning import budget_studies, learned_rule
        from .defs.graph import in_groups
        from .study import load_study

        studies = budget_studies(load_study(study, self.home))
        for each in studies.values():
            with self._session(each.name, each) as session:
                _launch_if_outdated(session, in_groups("catalog", "algorithms"))
        return learned_rule(self.home.open(), studies, Path(out) if out else None)

    def benchmark(
        self,
        optimizers: Any,
        suite: str,
        *,
        dimension: int | Sequence[int] = (),
        runs: int | None = None,
        budget: int | str | None = None,
        against: str | Sequence[str] = (),
        collection: str = "benchmark",
        seed: int = 1,
        centre_bias: bool = True,
        out: str | Path | None = None,
        timing: bool = True,
        with_clusters: bool = False,
    ) -> Result:
        """Run your optimiser under a suite's rules, and place it among the reference runs.

        Args:
            optimizers: A function, class or object, `file.py:function` or a built-in name; or a
                list of them, or a dict by label.
            suite: Such as `cec2022`.
            dimension: One or several; by default those that have reference runs.
            runs: By default the suite's rule.
            budget: Evaluations per run, or per dimension as in `"1000D"`; by default the official.
            against: The rivals; by default all shipped ones. Those that are not shipped for these
                problems and this budget are run too.
            collection: Where the runs are stored. Earlier benchmarks stay there.
            seed: The runs' seeds derive from it.
            centre_bias: Whether to test for a pull towards the centre of the box.
            out: A folder for a paper's comparison section.
            timing: Whether that has the complexity table, for which the optimiser is timed.
            with_clusters: Whether it has the tables of latent factors and clusters.
        """
        from .actions.benchmark.placing import placed
        from .actions.benchmark.request import make_benchmark
        from .actions.benchmark.running import run_benchmark

        paper = _paper(out, with_clusters, timing)
        benchmark = make_benchmark(
            optimizers,
            suite,
            dimensions=list(dimension) if isinstance(dimension, Iterable) else [dimension],
            runs=runs,
            budget=budget,
            against=_listed(against),
            collection=collection,
            seed=seed,
            centre_bias=centre_bias,
        )
        with self._session(collection, benchmark.study) as session:
            notes = run_benchmark(session, benchmark)
        return placed(session.warehouse, benchmark, notes, paper)

    def ingest(
        self,
        results: Any,
        suite: str | None = None,
        *,
        collection: str | None = None,
        dry_run: bool = False,
        mirror: str | None = None,
        **options: Any,
    ) -> Result:
        """Read results into a collection, and bring its ranks and scores up to date.

        Args:
            results: A file, folder, zip, URL or published field, or several; or a polars or pandas
                frame, which is read as a CSV file of it would be.
            suite: Such as `cec2022`, or a name of your own.
            collection: By default the suite's name.
            dry_run: Only say how each file would be read.
            mirror: The host from which published fields are downloaded.
            **options: The options of `cecatlas ingest`, such as `algorithm` or `runs_in`.
        """
        from .defs.ingest.request import make_request, preview

        request, inputs = make_request(results, suite, collection, mirror, options)
        if dry_run:
            return preview(request, inputs, self.home)

        from .actions.summary import ingest_result
        from .defs.graph import in_groups
        from .defs.launch import launch

        with self._session(request.collection) as session:
            session.inputs = inputs
            config = {"ingested_runs": request.model_dump()}
            launch(session, in_groups("ingest", "performance"), config)
        return ingest_result(session.warehouse, request.collection, session.notes)

    def remove(self, collection: str, algorithms: str | Sequence[str] = ()) -> Result:
        """Remove a collection, or some of its algorithms, and bring what follows up to date."""
        from .defs.ingest.storing import removing
        from .result import Result

        warehouse, names = self.home.open_existing(), _listed(algorithms)
        warehouse.write(removing(warehouse, collection, names))
        notes = self.refresh([collection], assets=["data_checks"], groups=["performance"])
        what = f"{', '.join(names)} from {collection}" if names else collection
        return Result("\n".join([f"Removed {what}.", *notes]))

    def compare(
        self,
        collection: str,
        *,
        others: str | Sequence[str] = (),
        focus: str | None = None,
        skip: str | Sequence[str] = (),
        save: bool = False,
        out: str | Path | None = None,
        timing: bool = True,
        with_clusters: bool = False,
        **settings: Any,
    ) -> Result:
        """Rank a collection's algorithms and test their differences.

        Args:
            collection: An ingested collection, or a study's name.
            others: Further collections to bring in.
            focus: The algorithm to test against the rest; by default the best.
            skip: Problems to leave out, as `*_f2_*`.
            save: Keep the settings, and refresh the stored tables with them.
            out: A folder for a paper's comparison section.
            timing: Whether that has the complexity table, if the focus was run in this home.
            with_clusters: Whether it has the tables of latent factors and clusters.
            **settings: Changes to the collection's settings, such as `threshold` or `alpha`.
        """
        from ..analytics.performance.analysis import Analysis
        from ..analytics.performance.certificates import certificate_tables
        from ..analytics.performance.comparison import comparison_tables, find_algorithm, load_field
        from ..analytics.performance.loading import load_settings, store_settings
        from ..analytics.performance.placement import placement_lines
        from .actions.baselines.shipped import shipped_studies
        from .actions.settings import changed
        from .actions.summary import wrapped
        from .result import Result

        if save and (others or skip):
            raise InputError("--save keeps a whole collection's settings. Drop --with and --skip.")
        collections, paper = [collection, *_listed(others)], _paper(out, with_clusters, timing)
        warehouse = self._open_with(collections)
        chosen = changed(load_settings(warehouse, collection), **settings)
        with self._session(collection) as session:
            session.load_own_suites()
        results, labels = load_field(warehouse, collections, _listed(skip))
        has_baselines = not shipped_studies().keys().isdisjoint(collections)
        analysis = Analysis(results, chosen, equal_runs=has_baselines)
        overview, details = comparison_tables(analysis, labels, focus)
        overview += certificate_tables(warehouse, collections)
        lines = []
        if has_baselines and focus:
            lines = placement_lines(analysis.standings, labels, find_algorithm(focus, labels))
        if paper:
            lines += paper.write_field(warehouse, collections, analysis, labels, focus)
        if save:
            store_settings(warehouse, collection, chosen)
            self.refresh([collection], groups=["performance"])
        text = "\n".join(wrapped(line, indent=0) for line in lines)
        return Result(text, overview, details, frames=analysis.ranks())

    def audit(self, collection: str) -> Result:
        """List what looks wrong in a collection, with the evidence and its effect on the ranks."""
        from ..analytics.audit.wording import QUERY, paragraphs, verdict
        from ..analytics.captioned import CaptionedTable, with_footnote
        from .actions.summary import wrapped
        from .result import Result

        findings = self.analyse(collection, "audit_findings").read(QUERY, {"name": collection})
        blocks = [
            "\n".join([heading, *map(wrapped, lines)]) for heading, *lines in paragraphs(findings)
        ]
        table = CaptionedTable(
            "audit_findings", f"Audit of {collection}", findings, [verdict(findings)]
        )
        text = "\n\n".join(with_footnote([wrapped(verdict(findings), indent=0), *blocks]))
        return Result(text, details=[table])

    def select(
        self,
        collection: str,
        *,
        show: str | None = None,
        protocol: str | None = None,
        features: Any = None,
        selector: Any = None,
        folds: Any = None,
        others: str | Sequence[str] = (),
        algorithms: str | Sequence[str] = (),
        charge: bool = False,
        cost: int | str | None = None,
    ) -> Result:
        """Measure what selectors and portfolios gain over the single best solver.

        With any argument but `show`, only selectors are scored, and nothing is stored. Their
        picks are then in the frame `choices`.

        Args:
            collection: An ingested collection, or a study's name.
            show: Only `selectors`, `portfolios` or `contributions`.
            protocol: `leave_group_out`, `leave_suite_out` or `leave_instance_out`.
            features: `ela`, `ela_stable`, `doe2vec`, `probe` or a study's own set; a `FeatureSet`
                or a function of X and y; or a frame or file with a row for each `problem`.
                Several go in a list, or in a dict by name.
            selector: `knn`, `forest`, `alors`, or a scikit-learn regressor or classifier; or
                several of them, likewise.
            folds: A count; a scikit-learn splitter; a dict, frame or file of each problem's fold;
                or a list of pairs of keys, to learn from and to be scored on.
            others: Further collections to learn from, such as other suites and budgets.
            algorithms: Those to choose from; by default all that every collection has.
            charge: Whether a selector pays for the evaluations that its features took.
            cost: The evaluations to charge, such as 500 or `"50D"`. A frame needs this.
        """
        from ..analytics.selection.printouts import selection_tables
        from .actions.select import Request, run_experiment
        from .result import Result

        request = Request(protocol, features, selector, folds, _listed(algorithms), charge, cost)
        if others or request.is_given:
            if show not in (None, "selectors"):
                raise InputError(f"These options are for the selectors, and not for the {show}.")
            studies = {}
            for name in dict.fromkeys([collection, *_listed(others)]):
                self.analyse(name, "problem_features" if request.needs_stored else "ranks")
                with self._session(name) as session:
                    session.load_own_suites()
                    studies[name] = session.study_with_own_code
            return run_experiment(self.home.open(), studies, request)
        assets = ["portfolios", *(["selector_scores"] if show in (None, "selectors") else [])]
        tables = selection_tables(self.analyse(collection, *assets), collection)
        if show is not None and show not in tables:
            raise InputError(f"There is no table {show!r}. Choose from: {', '.join(tables)}.")
        return Result(tables=[tables[show]] if show else list(tables.values()))

    def reduce(self, collection: str, size: int) -> Result:
        """Pick `size` problems that preserve a collection's ranking, and judge that choice."""
        from ..analytics.selection.printouts import reduction_table
        from .result import Result

        warehouse = self.analyse(collection, "reduced_suites")
        return Result(tables=[reduction_table(warehouse, collection, size)])

    def report(self, *, rebuild: bool = False) -> Path:
        """Bring the HTML report up to date, and return its first page.

        Args:
            rebuild: Build every page, changed or not.
        """
        config = {"report": {"rebuild": True}} if rebuild else None
        _, failures = self._refresh_pages(self._subjects() or [None], config)
        if failures:
            raise WarehouseError("\n".join([*failures, "The other pages are up to date."]))
        return self.home.report / "index.html"

    def status(self) -> Result:
        """Say what the home holds, what is stale, and what failed and why."""
        from .actions.status import status_result

        return status_result(self.home)

    def analyse(self, collection: str, *assets: str) -> Warehouse:
        """Bring some analyses of a collection up to date, with those that they rest on."""
        from ..analytics.performance.loading import load_settings
        from .defs.graph import in_groups, upstream

        warehouse = self._open_with([collection])
        load_settings(warehouse, collection)  # Refuses an unknown collection.
        # New ranks remove the old scores, so those are always computed too.
        needed = upstream(*assets) & in_groups(*_ANALYSES)
        self.refresh([collection], assets=needed, groups=["performance"])
        return warehouse

    def refresh(
        self,
        subjects: Iterable[str | None],
        *,
        assets: Iterable[str] = (),
        groups: Iterable[str] = (),
        config: AssetConfig | None = None,
    ) -> list[str]:
        """Materialise assets for each study or collection where they have work, and return notes.

        Args:
            subjects: The names of the studies and collections.
            assets: The names of assets.
            groups: The names of further assets' groups.
            config: Settings for single assets, by name. With any, the assets always run.
        """
        from .defs.graph import in_groups

        names, notes = {*assets, *in_groups(*groups)}, []
        for subject in subjects:
            with self._session(subject) as session:
                _launch_if_outdated(session, names, config)
            notes += session.notes
        return notes

    def _open_with(self, collections: Sequence[str]) -> Warehouse:
        """Open the warehouse, after loading any of these collections that is shipped and absent."""
        from .actions.baselines.shipped import shipped_studies

        shipped = {name: file for name, file in shipped_studies().items() if name in collections}
        if shipped:
            held = self.home.open().read("SELECT DISTINCT collection FROM scores")["collection"]
            self._load_shipped(file for name, file in shipped.items() if name not in held)
        return self.home.open_existing()

    def _load_shipped(self, studies: Iterable[Path]) -> None:
        from .defs.graph import in_groups
        from .study import load_study

        names = {*in_groups("catalog", "algorithms", "performance"), "problem_features"}
        for study in map(load_study, studies):
            with self._session(study.name, study) as session:
                _launch_if_outdated(session, names)

    def _refresh_pages(
        self, subjects: Iterable[str | None], config: AssetConfig | None = None
    ) -> tuple[list[str], list[str]]:
        """Return the notes and the failures. An unfinished study holds up no other page."""
        notes, failures = [], []
        for subject in subjects:
            try:
                notes += self.refresh([subject], groups=[*_ANALYSES, "report"], config=config)
            except CheckError as error:
                advice = "If it was stopped, run it again."
                failures.append(f"The pages of {subject} are out of date. {advice} {error}")
        return notes, failures

    def _subjects(self) -> list[str]:
        query = "SELECT study FROM studies UNION SELECT collection FROM collections ORDER BY 1"
        return self.home.open().read(query)["study"].to_list()

    @contextmanager
    def _session(self, subject: str | None, study: Study | None = None) -> Iterator[Session]:
        from .runtime.session import Session
        from .runtime.workers import Workers

        with closing(Workers(self.workers, self.scheduler)) as workers:
            yield Session(self.home, subject, study, workers)


def _launch_if_outdated(
    session: Session, names: set[str], config: AssetConfig | None = None
) -> None:
    """Dagster is imported only if there is work, or a setting for it."""
    from .defs.graph import outdated

    with session.warehouse.reading():
        has_work = config or any(outdated(session, names))
    if has_work:
        from .defs.launch import launch

        launch(session, names, config)


def _mark_stale(session: Session, study: Study) -> None:
    """Mark first and compute afterwards, so that a forced run that is stopped can be resumed."""
    from ..analytics.report.build import remove_pages
    from ..models.units import mark_stale

    problems = [problem.key for problem in study.problems(study.algorithms)]
    remove_pages(session.home.report, study.name)
    mark_stale(session.warehouse, [study.name, *problems])


def _paper(out: str | Path | None, clusters: bool, timing: bool) -> Paper | None:
    if out is None:
        return None
    from .actions.paper import Paper

    return Paper(Path(out), clusters, timing)


def _listed(names: str | Sequence[str]) -> list[str]:
    return [names] if isinstance(names, str) else list(names)
