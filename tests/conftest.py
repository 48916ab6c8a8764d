import json
import os
import re
import shutil
import signal
import socket
import subprocess
import sys
import time
from contextlib import contextmanager, suppress
from pathlib import Path

import polars as pl
import pytest

from cecatlas.analytics.performance.results import Results
from cecatlas.models.tables import all_tables
from cecatlas.orchestration.home import Home
from server import Server

SHARED = Path(__file__).parents[2] / "shared"
# `make test` gives each folder to one worker, in this order, so that a folder's fixtures are built
# once. One worker compiles the optimisers while the other compiles ELA and UMAP. The studies that
# need both follow, and the folders that are not named come last and even out the two workers.
FIRST_FOLDERS = [
    "optimizers",
    "ela",
    "maps",
    "suites",
    "pipeline",
    "report",
    "sql",
    "selection",
    "trust",
]
# These tables tell how a home came by its rows.
HISTORY = ("changes", "changed_results", "ranking_history")
END_TO_END_FIXTURES = {"browser", "cli", "make_cli", "run_study", "serve_ui", "shared"}
END_TO_END_FILES = re.compile("assets|command")


def pytest_configure(config):
    if hasattr(config, "workerinput"):
        compile_each_kernel_once(config.cache.mkdir("kernel-locks"))


def compile_each_kernel_once(folder):
    """Make a worker wait for a cached kernel that the other is compiling, and then load it."""
    from filelock import FileLock
    from numba.core.caching import NullCache
    from numba.core.ccallback import CFunc
    from numba.core.compiler_lock import global_compiler_lock
    from numba.core.dispatcher import Dispatcher

    def locked(compile_):
        def run(kernel, *arguments):
            if isinstance(kernel._cache, NullCache):
                return compile_(kernel, *arguments)
            file = folder / kernel._cache._impl.filename_base
            with global_compiler_lock, FileLock(file, timeout=600, is_singleton=True):
                return compile_(kernel, *arguments)

        return run

    Dispatcher.compile, CFunc.compile = locked(Dispatcher.compile), locked(CFunc.compile)


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    for item in items:
        item.add_marker(pytest.mark.xdist_group(item.path.parent.name))
        if END_TO_END_FIXTURES & set(item.fixturenames) or END_TO_END_FILES.search(item.path.name):
            item.add_marker("end_to_end")
    places = {folder: place for place, folder in enumerate(FIRST_FOLDERS)}
    items.sort(key=lambda item: places.get(item.path.parent.name, len(places)))


def skip_unless_ci(reason):
    """Skip a test that lacks something, but fail under `CI`, where no check may go missing."""
    if os.environ.get("CI"):
        pytest.fail(f"{reason}, and CI is set", pytrace=False)
    pytest.skip(reason)


@pytest.fixture(scope="session")
def shared():
    """The folder of reference data beside the checkout."""
    if not SHARED.is_dir():
        skip_unless_ci(f"the reference data is not at {SHARED}")
    return SHARED


@pytest.fixture
def home(tmp_path):
    """A home that does not exist yet."""
    return Home.locate(tmp_path / "atlas")


@pytest.fixture(scope="session")
def open_home(tmp_path_factory):
    """Open a home. A new one gets a copy of one empty warehouse, which saves the migrations."""
    empty = Home.locate(tmp_path_factory.mktemp("empty"))
    empty.open()

    def open_(home):
        if not home.database.exists():
            home.root.mkdir(parents=True, exist_ok=True)
            shutil.copy(empty.database, home.database)
        return home.open()

    return open_


@pytest.fixture
def warehouse(home, open_home):
    """An empty warehouse in `home`."""
    return open_home(home)


class CommandLine:
    """The real command, in a process of its own, on one home."""

    def __init__(self, home):
        self.home = home

    def start(self, *arguments, **options):
        command = [Path(sys.executable).with_name("cecatlas"), *map(str, arguments)]
        return subprocess.Popen(
            command,
            env=os.environ | {"CECATLAS_HOME": str(self.home.root)},
            cwd=self.home.root.parent,
            encoding="utf-8",
            **{"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, **options},
        )

    def __call__(self, *arguments):
        """Run a command that must succeed, and return its standard output."""
        process = self.start(*arguments)
        output, errors = process.communicate()
        assert process.returncode == 0, errors
        return output

    def refusal(self, *arguments):
        """Run a command that must be refused plainly, and return its message."""
        process = self.start(*arguments)
        output, errors = process.communicate()
        assert process.returncode != 0, output
        assert "Traceback" not in errors
        return errors

    def sql(self, query):
        return json.loads(self("sql", query, "--format", "json"))


@pytest.fixture
def cli(home):
    return CommandLine(home)


@pytest.fixture(scope="session")
def make_cli():
    """`CommandLine` itself, for fixtures that outlive one test."""
    return CommandLine


@pytest.fixture(scope="session")
def run_study():
    """Materialise a study's text in this process: all its assets, or some and what they need."""
    import dagster as dg

    from cecatlas.orchestration.defs.launch import STUDY_ASSETS
    from launching import materialize

    def run(home, text, *assets, workers=1, **settings):
        path = home.root.parent / "study.toml"
        path.write_text(text, encoding="utf-8")
        chosen = dg.AssetSelection.assets(*assets).upstream() if assets else STUDY_ASSETS
        return materialize(
            chosen & STUDY_ASSETS, home, study=str(path), workers=workers, **settings
        )

    return run


def describe_problem(key):
    named = re.fullmatch(r"(\w+?)_f(\d+)_d(\d+)", key)
    suite, function, dimension = named.groups() if named else ("custom", None, None)
    return {"problem": key, "suite": suite, "function": function, "dimension": dimension}


@pytest.fixture(scope="session")
def field():
    """Results from {algorithm: {problem: runs}}. A run is its error, or a dict of its columns."""

    def build(errors, summaries=(), checkpoints=()):
        runs = [
            {"algorithm": algorithm, "problem": problem, "run": number}
            | (run if isinstance(run, dict) else {"error": float(run)})
            for algorithm, problems in errors.items()
            for problem, sample in problems.items()
            for number, run in enumerate(sample, start=1)
        ]
        problems = map(describe_problem, {row["problem"] for row in (*runs, *summaries)})
        parts = runs, checkpoints, summaries, problems
        return Results(*(pl.DataFrame(list(rows), infer_schema_length=None) for rows in parts))

    return build


@pytest.fixture(scope="session")
def contents():
    """Every table's row count and a hash of its rows, whatever their order and the study's file."""
    query = "SELECT count(*), sum(hash(t))::TEXT FROM (SELECT COLUMNS(c -> c <> 'file') FROM {}) t"

    def read(home):
        warehouse = home.open()
        with warehouse.reading():
            return {
                name: warehouse.read(query.format(name)).row(0)
                for name in (table.__tablename__ for table in all_tables())
                if name not in HISTORY
            }

    return read


@pytest.fixture
def latex():
    if not all(map(shutil.which, ("pdflatex", "bibtex", "pdftotext"))):
        skip_unless_ci("LaTeX or Poppler is not installed")


@pytest.fixture(scope="session")
def octave():
    """The path of Octave. The tests of other languages also need g++."""
    if not all(map(shutil.which, ("octave-cli", "g++"))):
        skip_unless_ci("Octave or g++ is not installed")
    return shutil.which("octave-cli")


@pytest.fixture(scope="module")
def browser():
    from playwright.sync_api import sync_playwright

    program = shutil.which("chromium") or shutil.which("google-chrome")
    if program is None:
        skip_unless_ci("Chromium is not installed")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=program)


@pytest.fixture(scope="session")
def serve_ui():
    """Run `cecatlas dev`, or a plain `dagster dev`, on a home and a free port."""

    @contextmanager
    def serve(home, plain=False):
        with socket.create_server(("127.0.0.1", 0)) as free:
            port = free.getsockname()[1]
        log = home.root.parent / "dev.log"
        with log.open("w") as output:
            options = {"stdout": output, "stderr": output, "start_new_session": True}
            if plain:
                process = start_plain_dagster(home, port, options)
            else:
                process = CommandLine(home).start("dev", "--port", port, **options)
        try:
            server = Server(home, port, process)
            server.ask("{ version }")
            yield server
        finally:
            process.terminate()
            with suppress(subprocess.TimeoutExpired):
                process.wait(60)
            with suppress(ProcessLookupError):
                os.killpg(process.pid, signal.SIGKILL)
            print(log.read_text())

    return serve


def start_plain_dagster(home, port, options):
    """Start it beside the checkout's own settings, with no variable that names a folder."""
    for name in ("dagster.yaml", "workspace.yaml"):
        shutil.copy(Path(__file__).parents[1] / name, home.root.parent)
    environment = {
        k: v for k, v in os.environ.items() if k not in ("DAGSTER_HOME", "CECATLAS_HOME")
    }
    command = [Path(sys.executable).with_name("dagster"), "dev", "--port", str(port)]
    return subprocess.Popen(command, cwd=home.root.parent, env=environment, **options)


@pytest.fixture(scope="session")
def until():
    """Wait for a function to return something true, and return that."""

    def wait(condition, seconds=300):
        deadline = time.monotonic() + seconds
        while not (answer := condition()):
            assert time.monotonic() < deadline, "waited in vain"
            time.sleep(0.5)
        return answer

    return wait
