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
    from subprocess import Popen

    import polars as pl
    from scipy.optimize import OptimizeResult

    from ..models.memory import Parameters
    from ..models.warehouse import Warehouse
    from .actions.paper import Paper
    from .defs.launch import AssetConfig
    from .result import Result
    from .runtime.session import Session
    from .study import Study
    from .study.loading import StudyLike

_READING_OPTIONS = ("ignore", "sheet", "decimal", "maximize")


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

        The shipped data is there as `reference.*`, in a new home too. An analysis that has waited
        until now is computed if the query names one of its tables.

        Args:
            query: The SQL.
            parameters: Values for `?` or `$name`.
            write: Allow changes, such as a table or view of your own.
            **frames: Polars, pandas or Arrow tables, which the query can use by these names.
        """
        from ..sql import examples
        from .actions.query import answer, unready
        from .runtime.progress import announce

        query = examples().get(query, query)
        if self.home.database.exists():
            earlier, awaited = unready(self.home.open_existing(), query)
            if earlier:
                announce(
                    f"The ranks and tests of {', '.join(earlier)} are from an earlier release, "
                    "with its rules for ties and gaps. `cecatlas refresh` computes them again."
                )
            for collection, assets in awaited.items():
                announce(f"Computing {', '.join(assets)} of {collection}, for the first time.")
                self.analyse(collection, *assets)
        return answer(self.home, query, parameters, write, frames)

    def run(self, study: StudyLike = "quick", *, force: bool = False) -> Result:
        """Compute what a study lacks or has out of date, and say what it found.

        Args:
            study: A built-in study's name, a TOML file, a dict of its keys, or a `Study`.
            force: Compute all of it again, as after a change that no fingerprint can see.
        """
        from ..models.reference import shipped_among
        from .actions.summary import study_result
        from .defs.launch import STUDY_ASSETS, launch
        from .defs.runs.ownership import require_own_name
        from .study import load_study

        loaded = load_study(study, self.home)
        with self._session(loaded.name, loaded) as session:
            require_own_name(session)
            if force:
                session.forced = True
                _mark_stale(session, loaded)
            launch(session, STUDY_ASSETS)
        # The pages of the shipped runs take minutes, so they wait for `report`.
        others = [n for n in self._subjects() if n != loaded.name and not shipped_among([n])]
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
        from ..models.reference import collections
        from .actions.summary import leaderboard_result

        names = collections(suite)
        return leaderboard_result(names, self._load_shipped(names))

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
        timeout: float | None = None,
        memory: float | None = None,
        force: bool = False,
        out: str | Path | None = None,
        timing: bool = True,
        with_clusters: bool = False,
    ) -> Result:
        """Run your optimiser under a suite's rules, and place it among the reference runs.

        Args:
            optimizers: A function, class or object, `file.py:function`, `file.m`, `program:./file`
                or a built-in name; or a list of them, or a dict by label.
            suite: Such as `cec2022`.
            dimension: One or several; by default those that have reference runs.
            runs: By default the suite's rule.
            budget: Evaluations per run, or per dimension as in `"1000D"`; by default the official.
            against: The rivals; by default all shipped ones. Those that are not shipped for these
                problems and this budget are run too.
            collection: Where the runs are stored. Earlier benchmarks stay there.
            seed: The runs' seeds derive from it.
            centre_bias: Whether to test for a pull towards the centre of the box.
            timeout: The seconds that a run may take. By default a run is ended when it evaluates no
                point for 300 seconds.
            memory: The gigabytes that a run may use; by default half of what is free.
            force: Make the runs again, even if they are stored.
            out: A folder for a paper's comparison section.
            timing: Whether that has the complexity table, for which the optimiser is timed.
            with_clusters: Whether it has the tables of latent factors and clusters.

        Raises:
            InputError: An optimiser failed. If others did not, its `result` places them.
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
            timeout=timeout,
            memory=memory,
        )
        with self._session(collection, benchmark.study) as session:
            finished, notes, failures = run_benchmark(session, benchmark, force)
        result = placed(session.warehouse, finished, notes, paper)
        if failures:
            error = InputError("\n".join(failures))
            vars(error)["result"] = result
            raise error
        return result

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
        from .defs.ingest.storing import require_no_study
        from .defs.launch import launch
        from .defs.rankings.assets import PROMPT

        with self._session(request.collection) as session:
            require_no_study(session.warehouse, request.collection)
            session.inputs = inputs
            is_brief = request.is_small(inputs, session.warehouse)
            config = {"ingested_runs": request.model_dump()}
            launch(session, ["ingested_runs", "data_checks", *PROMPT], config, is_brief)
        return ingest_result(session.warehouse, request.collection, session.notes)

    def remove(self, collection: str, algorithms: str | Sequence[str] = ()) -> Result:
        """Remove a collection, or some of its algorithms. The runs are kept for `restore`."""
        from .actions.removing import remove

        lines = remove(self.home.open_existing(), collection, _listed(algorithms))
        return self._after_change(collection, lines)

    def changes(self, collection: str | None = None) -> Result:
        """Say what was stored when, what it replaced and how the ranking moved.

        Returns:
            The frames `changes`, with the `kept_bytes` of each, and `ranking_history`.
        """
        from .actions.history import changes_result

        return changes_result(self.home.open_existing(), collection)

    def restore(self, change: int) -> Result:
        """Put each result that a change wrote back as it was before, and rank the collection.

        Args:
            change: The number of a change that replaced or removed runs.
        """
        from .actions.removing import restore

        return self._after_change(*restore(self.home.open_existing(), change))

    def purge(self, changes: int | Sequence[int] = (), *, everything: bool = False) -> Result:
        """Free the space of what some changes, or all, replaced. It cannot be restored then."""
        from .actions.history import purge

        numbers = list(changes) if isinstance(changes, Iterable) else [changes]
        return purge(self.home.open_existing(), numbers, everything)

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
        algorithms: str | Sequence[str] = (),
        show: str | Sequence[str] = (),
        details: bool = True,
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
            algorithms: Rank only these, among themselves.
            show: The tables to print, such as `wins`, or `all`; by default the ranking.
            details: Whether the result holds the other tables too. They are made on first use.
            **settings: Changes to the collection's settings, such as `threshold` or `alpha`.
        """
        from ..analytics.performance.loading import load_settings, store_settings
        from .actions.compare import Question, compare
        from .actions.settings import changed

        if save and (others or skip or algorithms):
            raise InputError(
                "--save keeps a whole collection's settings. Drop --with, --skip and --algorithm."
            )
        collections, paper = [collection, *_listed(others)], _paper(out, with_clusters, timing)
        warehouse = self._open_with(collections)
        chosen = changed(load_settings(warehouse, collection), **settings)
        question = Question(
            collections, _listed(algorithms), focus, _listed(skip), _listed(show), details, chosen
        )
        with self._session(collection) as session:
            session.warehouse = warehouse
            result = compare(session, question, paper)
        if save:
            store_settings(warehouse, collection, chosen)
            self.refresh([collection])
        return result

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

        With any argument but `show`, nothing is stored, and the selectors' picks are in the frame
        `choices`. Of those arguments, only `others` and `algorithms` apply to portfolios too.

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
        from .actions.select import Request, select

        request = Request(protocol, features, selector, folds, _listed(algorithms), charge, cost)
        collections = list(dict.fromkeys([collection, *_listed(others)]))
        return select(self.analyse, self._own_code, collections, request, show)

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

    def first_look(self, study: StudyLike = "quick") -> Result:
        """Give the leaderboard that `run` shows before a new home's quick study; else nothing."""
        from .actions.guidance import first_look

        return first_look(self.home, self._read_study(study))

    def next_steps(self, study: StudyLike = "quick") -> Result:
        """Suggest commands to try once a study has run, and give the report's address."""
        from .actions.guidance import next_steps

        return next_steps(self.home, self._read_study(study))

    def describe(self, sample: Any, y: Any = None, bounds: Any = None, **options: Any) -> Result:
        """Describe a sample of your own, as `cecatlas features` does.

        Args:
            sample: A CSV, Parquet or xlsx file, a polars or pandas frame, or an array. It has a
                row for each point.
            y: The values, or their column's title or number from 1. By default the column with a
                title such as `y` or `fitness`, else the last.
            bounds: One (low, high) for all variables or for each; by default their ranges.
            **options: The further options of the command, such as `maximize` or `among`.

        Returns:
            The frames `features` and `nearest`. The text says what was assumed.
        """
        from ..transforms.readers.samples import read_sample
        from .actions.describe import DescriptionSettings, describe
        from .actions.settings import changed

        reading = {name: options.pop(name) for name in _READING_OPTIONS if name in options}
        settings = changed(DescriptionSettings(), **options)
        return describe(self.home, read_sample(sample, y=y, bounds=bounds, **reading), settings)

    def recommend(
        self,
        sample: Any,
        y: Any = None,
        bounds: Any = None,
        *,
        budget: int | None = None,
        collection: str | None = None,
        **options: Any,
    ) -> Result:
        """Rank the algorithms for your problem, given a sample of it as `describe` takes one.

        Args:
            budget: All your evaluations, the sample's included; by default those of the runs.
            collection: The runs to learn from; by default your largest study, else the shipped.
            **options: How to read the sample: `ignore`, `sheet`, `decimal` and `maximize`.
        """
        from ..transforms.readers.samples import read_sample
        from .actions.recommend import recommend

        points = read_sample(sample, y=y, bounds=bounds, **options)
        return recommend(self.home, self.analyse, points, collection, budget)

    def instances(
        self,
        problem: str,
        count: int | None = None,
        *,
        seed: int = 0,
        export: str | Path | None = None,
        **settings: Any,
    ) -> Result:
        """Find translated and rotated instances that keep a function's character.

        Args:
            problem: A key, such as `cec2022_f4_d10`. Its earlier instances are replaced.
            count: How many to find; by default 10.
            seed: Draws everything.
            export: A folder for each instance's CEC shift and matrix files.
            **settings: Such as `max_shift`, `designs`, `normalize` or `mirror`.
        """
        from ..analytics.instances.settings import REQUESTED
        from .actions.instances import search_config, search_result

        config = search_config(problem, seed, {"count": count, **settings})
        notes = self.refresh([REQUESTED], assets=["safe_instances"], config=config)
        return search_result(self.home.open(), problem, notes, export)

    def submit(
        self,
        collection: str | Path,
        algorithms: str | Sequence[str] = (),
        *,
        out: str | Path = "submission",
        timing: bool = True,
    ) -> Result:
        """Write runs as official CEC result files. Nothing is sent anywhere.

        Args:
            collection: A collection, or the TOML file of its study.
            algorithms: Those to write; by default all.
            out: The folder to write to.
            timing: Whether to measure the complexity table of a study's optimisers.
        """
        from .actions.submit import submit

        return submit(self.home, str(collection), _listed(algorithms), Path(out), timing)

    def export_table(self, name: str, file: str | Path) -> Result:
        """Write any table or view to a .parquet or .csv file."""
        from ..analytics.export import export_table
        from .actions.summary import export_result

        return export_result(export_table(self.home.open_existing(), name, Path(file)), file)

    def export_features(self, study: str, file: str | Path, feature_set: str = "ela") -> Result:
        """Write a study's features: a row per instance and design, and a column per feature."""
        from ..analytics.export import export_study_features
        from .actions.summary import export_result

        rows = export_study_features(self.home.open_existing(), study, feature_set, Path(file))
        return export_result(rows, file)

    def export_problem_features(self, collection: str, file: str | Path) -> Result:
        """Write what selectors learn from: a row per official problem, and a column per feature."""
        from ..analytics.export import export_frame, require_format
        from ..analytics.selection.features import stored_features
        from .actions.summary import export_result

        require_format(Path(file))
        features = stored_features(self.analyse(collection, "problem_features"), collection)
        return export_result(export_frame(features, Path(file)), file)

    def export_aslib(self, collection: str, folder: str | Path) -> Result:
        """Write a collection's ranks and its problems' features as an ASlib scenario."""
        from .actions.aslib import export_aslib

        return export_aslib(self.analyse(collection, "problem_features"), collection, Path(folder))

    def train_doe2vec(self, dimension: int, **settings: int) -> Result:
        """Train a DoE2Vec encoder for this home. The settings are those of `train_encoder`."""
        from ..transforms.doe2vec import train_encoder
        from .actions.encoders import install

        return install(self.home, lambda: train_encoder(dimension, **settings))

    def import_doe2vec(self, source: str | Path, dimension: int | None = None) -> Result:
        """Convert a saved DoE2Vec model for this home. The arguments are `import_encoder`'s."""
        from ..transforms.doe2vec import import_encoder
        from .actions.encoders import install

        return install(self.home, lambda: import_encoder(source, dimension))

    def list_doe2vec(self) -> pl.DataFrame:
        """List the DoE2Vec encoder that a study would use in each dimension."""
        import polars as pl

        from ..transforms.doe2vec import list_encoders

        rows = [encoder.describe() for encoder in list_encoders(self.home.root)]
        return pl.DataFrame(rows).drop("details")

    def dev(self, port: int = 3000, *, replace_process: bool = False) -> Popen[bytes]:
        """Serve Dagster's UI on 127.0.0.1 and watch the inbox, until the result's `terminate()`.

        With `replace_process`, the server takes the place of this process, and nothing returns.
        """
        from .actions.dev import serve

        return serve(self.home, port, replace_process)

    @staticmethod
    def solve(
        f: Any, bounds: Any, budget: int | None = None, seed: int = 0, **options: Any
    ) -> OptimizeResult:
        """Minimise a function over a box, as `cecatlas.solve` does. It needs no home."""
        from ..transforms.optimizers import solve

        return solve(f, bounds, budget, seed, **options)

    def analyse(self, collection: str, *assets: str) -> Warehouse:
        """Bring some analyses of a collection up to date, with those that they rest on."""
        from ..analytics.performance.loading import load_settings
        from .defs.graph import analyses_behind

        warehouse = self._open_with([collection])
        load_settings(warehouse, collection)  # Refuses an unknown collection.
        # New ranks remove the old scores, so those are always computed too.
        self.refresh([collection], assets=analyses_behind("scores", "oracle", *assets))
        return warehouse

    def refresh(
        self,
        subjects: Iterable[str | None] | None = None,
        *,
        assets: Iterable[str] = (),
        groups: Iterable[str] = (),
        config: AssetConfig | None = None,
    ) -> list[str]:
        """Materialise assets for each study or collection where they have work, and return notes.

        Args:
            subjects: The names of the studies and collections; by default all.
            assets: The names of assets; by default those of the ranks, scores and tests.
            groups: The names of further assets' groups.
            config: Settings for single assets, by name. With any, the assets always run.
        """
        from .defs.graph import in_groups
        from .defs.rankings.assets import PROMPT

        names, notes = {*assets, *in_groups(*groups)} or set(PROMPT), []
        for subject in self._subjects() if subjects is None else subjects:
            with self._session(subject) as session:
                _launch_if_outdated(session, names, config)
            notes += session.notes
        return notes

    def _after_change(self, collection: str, lines: list[str]) -> Result:
        """Rank a collection whose runs were changed outside a run, and tell Dagster of them."""
        from .defs.mirror import mirror_counts
        from .defs.rankings.assets import PROMPT
        from .result import Result
        from .runtime.progress import announce

        try:
            notes = self.refresh([collection], assets=["data_checks", *PROMPT])
        except BaseException:
            announce(*lines)
            raise
        mirror_counts(self.home, [collection])
        return Result("\n".join([*lines, *notes]))

    def _open_with(self, collections: Sequence[str]) -> Warehouse:
        """Open the warehouse, after loading any of these collections that is shipped and absent."""
        from ..models.reference import shipped_among

        if not (shipped := shipped_among(collections)):
            return self.home.open_existing()
        warehouse = self.home.open()
        held = warehouse.read("SELECT collection FROM collections")["collection"]
        if absent := [name for name in shipped if name not in held]:
            self._load_shipped(absent)
        return warehouse

    def _load_shipped(self, collections: Sequence[str]) -> list[str]:
        from .actions.baselines.loading import load_shipped
        from .defs.rankings.assets import RANKING

        notes, held = load_shipped(self.home, collections)
        return notes + self.refresh(held, assets=[asset.name for asset in RANKING])

    def _own_code(self, collection: str) -> Study | None:
        with self._session(collection) as session:
            session.load_own_suites()
            return session.study_with_own_code

    def _refresh_pages(
        self, subjects: Iterable[str | None], config: AssetConfig | None = None
    ) -> tuple[list[str], list[str]]:
        """Return the notes and the failures. An unfinished study holds up no other page."""
        from .defs.graph import ANALYSES

        notes, failures = [], []
        for subject in subjects:
            try:
                notes += self.refresh([subject], groups=[*ANALYSES, "report"], config=config)
            except CheckError as error:
                advice = "If it was stopped, run it again."
                failures.append(f"The pages of {subject} are out of date. {advice} {error}")
        return notes, failures

    def _read_study(self, study: StudyLike) -> Study:
        """A `Study` is not checked again, since its files may have been edited while it ran."""
        from .study import Study, load_study

        return study if isinstance(study, Study) else load_study(study, self.home, trial=False)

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
    from .defs.graph import has_work

    with session.warehouse.reading():
        is_due = config or has_work(session, names)
    if is_due:
        from .defs.launch import launch

        launch(session, names, config)


def _mark_stale(session: Session, study: Study) -> None:
    """Mark first and compute afterwards, so that a forced run that is stopped can be resumed."""
    from ..analytics.report.build import remove_pages
    from ..models.units import forcing

    problems = [problem.key for problem in study.problems(study.algorithms)]
    remove_pages(session.home.report, study.name)
    session.warehouse.write(forcing(session.warehouse, [study.name, *problems]))


def _paper(out: str | Path | None, clusters: bool, timing: bool) -> Paper | None:
    if out is None:
        return None
    from .actions.paper import Paper

    return Paper(Path(out), clusters, timing)


def _listed(names: str | Sequence[str]) -> list[str]:
    return [names] if isinstance(names, str) else list(names)
