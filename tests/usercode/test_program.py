import re
import subprocess
import sys
from pathlib import Path

import numpy as np
import psutil
import pytest

from cecatlas import minimize
from cecatlas.transforms.errors import InputError
from cecatlas.transforms.usercode import program
from cecatlas.transforms.usercode.program import program_files, program_optimizer

PAGE = Path(__file__).parents[2] / "docs/other-languages.md"
BOX = [(-5, 5), (-0.1, 7)]
START = """\
import os, sys, time
header, lower, upper = input(), input(), input()
options = [input() for _ in range(int(header.split()[3]))]
def ask(*numbers):
    print(*numbers, flush=True)
    return sys.stdin.readline()
def note(*things):
    print(*things, file=sys.stderr, flush=True)
"""


def sphere(points):
    return (points**2).sum(axis=1)


@pytest.fixture
def script(tmp_path):
    def make(text):
        (tmp_path / "search.py").write_text(START + text)
        return program_optimizer([sys.executable, "-S", str(tmp_path / "search.py")])

    return make


def test_the_manuals_example_finds_a_minimum_and_repeats(octave, tmp_path):
    code = re.search(r'```cpp title="search.cpp"\n(.*?)```', PAGE.read_text("utf-8"), re.S)[1]
    assert len(code.splitlines()) <= 30
    (tmp_path / "search.cpp").write_text(code)
    command = ["g++", "-std=c++17", "-Wall", "-Werror", "-o", "search", "search.cpp"]
    subprocess.run(command, cwd=tmp_path, check=True)
    search, sizes = program_optimizer([str(tmp_path / "search")]), set()

    def f(points):
        sizes.add(len(points))
        return sphere(points - [1, 2])

    options = {"note": "two words", "size": 7}
    first, again, other = (minimize(f, BOX, search, 2000, s, options=options) for s in (1, 1, 2))
    assert first.nfev == 2000
    assert sizes == {7, 2000 % 7}
    assert first.x == pytest.approx([1, 2], abs=1e-4)
    assert first.points_hash == again.points_hash != other.points_hash


def test_a_program_reads_the_problem_and_the_options(script, capfd):
    search = script("note('|'.join([header, lower, upper, *options])); ask(0, 0)")
    options = {"size": 3, "rate": 0.1, "mode": "a b", "on": True, "steps": [1, 2.5]}
    minimize(sphere, BOX, search, 9, options=options)
    expected = r"2 9 \d+ 5\|-5.0 -0.1\|5.0 7.0\|size 3\|rate 0.1\|mode a b\|on 1\|steps 1 2.5\n"
    assert re.fullmatch(expected, capfd.readouterr().err)


def test_values_are_exact_and_finite(script, capfd):
    search = script("note(*(float(y).hex() for y in ask(0.1, 1 / 3, 0, 0, 0, 0, 0, 0).split()))")
    minimize(lambda x: [x[0, 0] + x[0, 1], np.inf, np.nan, -np.inf], BOX, search, 9)
    largest = sys.float_info.max
    expected = [0.1 + 1 / 3, largest, largest, -largest]
    assert list(map(float.fromhex, capfd.readouterr().err.split())) == expected


@pytest.mark.parametrize(
    "text",
    [
        "assert len(ask(*[0.123456789] * 20_000).split()) == 10_000",
        "print('0.123456789 0.1\\n' * 10_000, end='', flush=True)\n"
        "for _ in range(10_000): float(input())",
    ],
    ids=["one line", "many lines before it reads"],
)
def test_more_than_a_pipe_holds_does_not_deadlock(script, text):
    assert minimize(sphere, BOX, script(text), 60_000).nfev == 10_000


def test_the_input_ends_with_the_run_and_the_program_may_tidy_up(script, capfd):
    search = script("while ask(1, 1, 2, 2): pass\ntime.sleep(0.1); note('tidy'); sys.exit(1)")
    assert minimize(sphere, BOX, search, 5).nfev == 5
    assert capfd.readouterr().err == "tidy\n"


def test_a_program_that_stays_is_killed(script, capfd, monkeypatch):
    monkeypatch.setattr(program, "GRACE_SECONDS", 0.1)
    minimize(sphere, BOX, script("note(os.getpid())\nwhile ask(1, 1): pass\ntime.sleep(99)"), 5)
    assert not psutil.pid_exists(int(capfd.readouterr().err))


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("ask(1, 1); sys.exit(3)", "search.py ended with exit status 3 after 1 evaluation."),
        ("os.write(1, b'1 '); os.kill(os.getpid(), 9)", "was ended by signal SIGKILL after 0"),
        ("ask('Generation 1')", "wrote 'Generation 1', which is not a line of numbers"),
        ("ask(1, 2, 3)", "wrote '1 2 3', which has 3 numbers"),
        ("ask()", "wrote '', which has 0 numbers"),
        ("os.write(1, b'1 2')", "did not end its last line, '1 2'"),
    ],
)
def test_a_fault_is_named(script, text, message):
    with pytest.raises(InputError, match=re.escape(message)):
        minimize(sphere, BOX, script(text), 9)


def test_an_error_of_the_function_is_passed_on(script):
    with pytest.raises(ZeroDivisionError):
        minimize(lambda x: 1 / 0, BOX, script("ask(1, 1)"), 9)


@pytest.mark.parametrize("options", [{"a": "x\ny"}, {"a": {"b": 1}}, {"a b": 1}])
def test_an_option_that_does_not_fit_a_line_is_refused(script, options):
    with pytest.raises(InputError, match="must be"):
        minimize(sphere, BOX, script(""), 9, options=options)


def test_what_cannot_be_started_is_refused(tmp_path):
    file = tmp_path / "search"
    with pytest.raises(InputError, match="does not exist"):
        program_optimizer([str(file)])
    with pytest.raises(InputError, match="is not on PATH"):
        program_optimizer(["no-such-search"])
    file.write_text("int main() {}")
    with pytest.raises(InputError, match="is not executable"):
        program_optimizer([str(file)])
    file.chmod(0o700)
    with pytest.raises(InputError, match="could not be started"):
        minimize(sphere, BOX, program_optimizer([str(file)]), 9)


def test_the_files_are_the_executable_and_the_arguments_that_exist(tmp_path):
    search, table = tmp_path / "search", tmp_path / "table.txt"
    search.touch(0o700)
    table.touch()
    others = ["--fast", str(tmp_path), "x" * 5000]
    assert program_files([str(search), *others, str(table)]) == [search, table]
    assert program_files(["sh", str(table)]) == [table]
