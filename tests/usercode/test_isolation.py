"""A user's optimiser runs apart: it can be stopped, and disturbs neither us nor the user."""

import json
import os
import runpy
import signal
from pathlib import Path

import joblib
import numpy as np
import psutil
import pytest

from cecatlas import InputError, evaluate, minimize, solve
from cecatlas.transforms.optimizers.apart import Contender
from cecatlas.transforms.optimizers.minimization import Run
from cecatlas.transforms.usercode.references import load

SHORT = ["--suite", "cec2022", "--dimension", 10, "--budget", "100D", "--runs", 2]
SHORT += ["--against", "DE", "--no-centre-bias"]
FAULTY = """\
import ctypes, os, re, time
import numpy as np
def sound(f, bounds, budget, rng): f(rng.uniform(*bounds.T, (budget, len(bounds))))
def loops(f, bounds, budget, rng):
    re.match("(a+)+b", "a" * 99)
def crashes(f, bounds, budget, rng):
    ctypes.string_at(0)
def leaves(f, bounds, budget, rng):
    os._exit(3)
def eats(f, bounds, budget, rng):
    kept = [(np.ones(10**7), time.sleep(0.01)) for _ in range(100)]
def interrupts(f, bounds, budget, rng):
    raise KeyboardInterrupt
def loops_in_a_trial(func, lb, ub, max_iter):
    while True: pass
"""
STUCK_STUDY = """
functions.stuck = {function = "stuck.py:cost", bounds = [[0, 1]]}
algorithms = {problems = ["stuck"], algorithms = ["DE"], budget = 100}
"""
STUCK_FUNCTION = """
import nb
def cost(X):
    return X[:, 0] if len(X) == 2 else nb.search(None, X, 0, None)
"""
CAUSES = {
    "loops": r"on cec2022_f4_d10\. It exceeded the time limit of 1 s, in .*é\.py at line 5\.",
    "crashes": r"on cec2022_f4_d10\. It was ended by signal SIGSEGV, .*é\.py at line 7\.",
    "leaves": r"on cec2022_f4_d10\. It ended with exit status 3\.",
    "eats": r"on cec2022_f4_d10\. It exceeded the memory limit of 0\.5 GB, in .* at line 11\.",
    "interrupts": r"on cec2022_f4_d10 with KeyboardInterrupt\(\), in .* at line 13\.",
    "loops_in_a_trial": r"on a stand-in function\. It exceeded the time limit .* at line 15\.",
}


@pytest.mark.parametrize("name", CAUSES)
def test_a_fault_is_named_and_the_other_entries_finish(make_runs, warehouse, name):
    Path("é.py").write_text(FAULTY)
    limits = {"memory": 0.5} if name == "eats" else {"timeout": 1}
    with pytest.raises(InputError, match=f"é.py:{name} failed {CAUSES[name]}\nThe other"):
        make_runs([f"é.py:{name}", "é.py:sound", "random-search"], **limits)
    stored = warehouse.read("SELECT algorithm, count(*) FROM runs GROUP BY 1 ORDER BY 1").rows()
    assert stored == [("random-search", 3), ("é.py:sound", 3)]


def test_the_time_limit_is_for_each_run(make_runs):
    Path("mine.py").write_text("import time\ndef slow(f, b, n, rng): time.sleep(0.4); f(b.T)")
    assert "0 reused, 5 made" in make_runs(["mine.py:slow"], timeout=1.5, runs=5)


def test_a_file_that_crashes_when_it_is_imported_is_named(make_runs):
    Path("mine.py").write_text("import ctypes\nctypes.string_at(0)")
    with pytest.raises(InputError, match=r"cannot be loaded.*SIGSEGV.*mine\.py at line 2"):
        make_runs(["mine.py:search"])


def test_what_it_writes_to_a_file_that_stays_open_is_not_lost(make_runs):
    Path("mine.py").write_text(
        "LOG = open('runs.txt', 'a')\ndef search(f, b, n, rng): f(b.T); LOG.write('!')"
    )
    make_runs(["mine.py:search"])
    assert Path("runs.txt").read_text() == "!!!"


def test_a_command_that_only_reuses_leaves_the_users_log(make_runs):
    Path("mine.py").write_text(
        "LOG = open('runs.txt', 'w')\ndef search(f, b, n, rng): f(b.T); LOG.write('!')"
    )
    make_runs(["mine.py:search"], runs=1)
    assert "1 reused, 0 made" in make_runs(["mine.py:search"], runs=1)
    assert Path("runs.txt").read_text() == "!"


@pytest.mark.parametrize("workers", [1, 2])
def test_what_a_function_writes_to_a_file_that_stays_open_is_not_lost(workers):
    Path("mine.py").write_text(
        "FILES = {'log': open('calls.txt', 'a')}\n"
        "def cost(x): FILES['log'].write('!'); return x[0] ** 2"
    )
    result = solve("mine.py:cost", [(-1, 2)], 20, workers=workers)
    assert Path("calls.txt").read_text() == "!" * result.nfev


# Each gives `draw()`, whose first value must be the same wherever and whenever it is loaded.
HIDDEN_STATE = {
    "a cache": "@functools.cache\ndef seen(): return []\n"
    "def draw(): seen().append(0); return len(seen())",
    "a cache that the import fills": "@functools.lru_cache(4)\ndef seen(): return []\nseen()\n"
    "def draw(): seen().append(0); return len(seen())",
    "a generator": "steps = (k for k in range(99))\ndef draw(): return next(steps)",
    "numbers drawn by the import": "X = np.random.rand() + random.random()\n"
    "Y = np.random.default_rng().random()\ndef draw(): return X + Y",
}


@pytest.mark.parametrize("text", HIDDEN_STATE.values(), ids=HIDDEN_STATE)
def test_every_run_starts_from_the_same_state(text):
    Path("mine.py").write_text(
        f"import functools, random, numpy as np\n{text}\n"
        "def search(f, bounds, budget, rng): f([draw()])"
    )
    contender = Contender("mine", "mine.py:search", {})
    runs = [Run(np.ravel, np.zeros(1), np.full(1, 99.0), 1, 0, np.array([1]))] * 2
    results = contender.run(runs) + contender.on_trial().run(runs)
    assert len({result.fun for result in results}) == 1


@pytest.mark.parametrize(("seeding", "seed"), [("", 1), ("np.random.seed(42)", 42)])
def test_an_import_leaves_the_callers_generator_unless_it_seeds_it(seeding, seed):
    Path("mine.py").write_text(f"import numpy as np\nX = np.random.rand()\n{seeding}")
    np.random.seed(1)  # noqa: NPY002
    load("mine.py:X")
    assert np.random.rand() == np.random.RandomState(seed).rand()  # noqa: NPY002


def test_joblib_does_not_hide_why_f_cannot_be_sent():
    def search(f, bounds, budget, rng):
        joblib.Parallel(2)(joblib.delayed(f)(x) for x in bounds.T)

    assert "calls f from another process" in evaluate(search, functions=1, workers=1).failure


def test_calls_from_another_process_are_refused(example, make_runs):
    example("optimiser-prints-moves-or-forks")
    with pytest.raises(InputError, match="calls f from another process"):
        make_runs(["odd.py:forked"])


def test_trials_reach_neither_the_modules_variables_nor_its_file(example, capsys):
    example("trial-runs-reach-own-files")
    runpy.run_path("try.py", run_name="__main__")
    assert float(capsys.readouterr().out.split()[2]) < 1e-7
    # One row is from the run through cecatlas, and one from the script's direct call.
    assert len(Path("my_results.txt").read_text().splitlines()) == 2


def test_trials_read_the_users_files_and_change_none(tmp_path):
    elsewhere = tmp_path / "elsewhere"
    (work := tmp_path / "work").mkdir()
    elsewhere.mkdir()
    os.chdir(work)
    Path("size.txt").write_text("7")
    Path("large.log").write_text("x" * 2_000_000)
    Path(elsewhere, "old.txt").touch()

    def search(func, lb, ub, max_iter):
        Path(elsewhere, "old.txt").unlink()
        for file in (elsewhere / "runs.log", Path("large.log")):
            with file.open("a") as log:
                log.write("!")
        os.system("echo run >> shell.log")
        for _ in range(max_iter * int(Path("size.txt").read_text())):
            func(np.array(lb))

    assert "max_iter = 10 " in minimize(np.ravel, [(0, 1)], search, 70).reading
    assert Path(elsewhere, "runs.log").read_text() == "!"
    assert Path("large.log").read_text().count("!") == 1
    assert Path("shell.log").read_text() == "run\n"


@pytest.mark.slow
def test_prints_and_changes_of_folder_stay_out_of_the_commands_output(example, cli):
    example("optimiser-prints-moves-or-forks")
    arguments = "--format", "json", "--output", "t.md", "--out", "paper", "--no-timing"
    process = cli.start("benchmark", "odd.py:chatty", "odd.py:cd", *SHORT, *arguments)
    output, errors = process.communicate()
    assert len(json.loads(output)) == 3
    assert errors.count("iteration 1") == 24
    assert Path("t.md").is_file() and Path("paper").is_dir()
    assert list(Path("work").iterdir()) == []


@pytest.mark.slow
def test_a_benchmark_places_the_others_and_fails(example, cli):
    example("optimiser-prints-moves-or-forks")
    process = cli.start("benchmark", "odd.py:segv", "odd.py:go", *SHORT, "--workers", 1)
    output, errors = process.communicate()
    assert process.returncode == 1
    assert "odd.py:go takes place" in output and "Runs: 0 reused, 24 made." in output
    assert output.count("Runs: ") == 1
    assert "odd.py:segv failed on cec2022_f1_d10. It was ended by signal SIGSEGV" in errors


def family(process):
    return psutil.Process(process.pid).children(recursive=True)


def have_ended(processes):
    def is_running(process):
        try:
            return process.status() != psutil.STATUS_ZOMBIE
        except psutil.NoSuchProcess:
            return False

    return not any(map(is_running, processes))


@pytest.mark.slow
@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGKILL], ids=["Ctrl-C", "kill"])
@pytest.mark.parametrize("command", [("benchmark", "nb.py:search", *SHORT), ("run", "stuck.toml")])
def test_a_compiled_loop_ends_with_the_command(example, cli, until, number, command):
    example("compiled-loop-cannot-be-stopped")
    Path("stuck.toml").write_text(STUCK_STUDY)
    Path("stuck.py").write_text(STUCK_FUNCTION)
    with cli.start(*command, "--workers", 2) as process:
        until(Path("started").exists)
        children = family(process)
        process.send_signal(number)
        assert process.wait(15) in (130, -number)
        assert children and until(lambda: have_ended(children), 10)


@pytest.mark.slow
@pytest.mark.parametrize("number", [signal.SIGTERM, signal.SIGKILL], ids=["term", "kill"])
def test_the_workers_of_solve_end_with_it(example, cli, until, number):
    example("solve-leaves-workers")
    box = "--bounds", -2, 2, "--dimension", 5, "--budget", 20_000
    with cli.start("solve", "valley.py:slow", *box, "--workers", 2) as process:
        until(lambda: len(family(process)) >= 4)
        children = family(process)
        process.send_signal(number)
        assert until(lambda: have_ended(children), 10)
