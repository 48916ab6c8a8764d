import gc
import inspect
import os
import re
import subprocess
import sys
import time

import numpy as np
import psutil
import pytest
from scipy import stats
from scipy.spatial import distance

from cecatlas import minimize
from cecatlas.transforms.errors import InputError
from cecatlas.transforms.optimizers.adapters.readings import read
from cecatlas.transforms.usercode.matlab import matlab_files, matlab_optimizer
from cecatlas.transforms.usercode.matlab import run as matlab_run

BOX = [(-9, 9)] * 3
# One interpreter serves many tests, each of which gives its code as an option.
RUNS_CODE = "function anything(fobj, code, a, b)\nif nargin < 3, end\neval(code);\n"


def weighted(points):
    """1 x₁ + 10 x₂ + 100 x₃ and so on, which tells rows from columns."""
    return points @ 10.0 ** np.arange(points.shape[1])


def write(folder, files):
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(text if isinstance(text, bytes) else text.encode())
    return folder / next(iter(files))


def evaluated(search, budget=1000, seed=0, box=BOX, **options):
    """The points of one run."""
    batches = []

    def f(points):
        batches.append(points)
        return weighted(points)

    minimize(f, box, search, budget, seed, options=options)
    return np.concatenate(batches)


def is_alive(pid):
    try:
        return psutil.Process(pid).status() != psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return False


@pytest.fixture(autouse=True)
def working_folder(tmp_path, monkeypatch):
    (tmp_path / "work").mkdir()
    monkeypatch.chdir(tmp_path / "work")


@pytest.fixture(scope="module")
def anything(octave, tmp_path_factory):
    return matlab_optimizer(write(tmp_path_factory.mktemp("m"), {"anything.m": RUNS_CODE}))


@pytest.fixture
def optimizer(octave, tmp_path):
    return lambda files: matlab_optimizer(write(tmp_path / "it's hére", files))


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("function [a, b] = f(N,lb , ub)", "(*, N, lb, ub)"),
        ("function f", "()"),
        (b"\xef\xbb\xbf% function g(z)\r\nfunction y = f(a, ... b)\r\n c) % d\r\n", "(*, a, c)"),
        ("% 灰狼\n%{\nfunction g(z)\n%}\nfunction[y]=f (a) % 狼".encode("gbk"), "(*, a)"),
        (b"% \x85 caf\xe9\nfunction [y, ...\n z] = ...\n f(a)", "(*, a)"),
        ("function f(lambda, ~, varargin)", "(*, lambda_, unused_2=0, varargin=())"),
        ("function f(fhd, func_num, varargin)", "(*, fhd, func_num=1, varargin=(1,))"),
        ("function f(fobj, w, N, rate)\nif nargin < 4, end", "(*, fobj, w, N, rate=None)"),
    ],
)
def test_the_signature_is_read_without_an_interpreter(tmp_path, monkeypatch, text, expected):
    monkeypatch.setenv("PATH", "")
    search = matlab_optimizer(write(tmp_path, {"mine.m": text}))
    assert (search.__name__, str(inspect.signature(search))) == ("mine", expected)


@pytest.mark.parametrize(
    "names",
    [
        "N, T, lb, ub, dim, fobj",
        "pop, M, c, d, dim, fobj",
        "N, T, lo, hi, m, fitness",
        "lambda, MaxIt, VarMin, VarMax, nVar, CostFunction",
        "Solution_no, M_Iter, LB, UB, variables_no, F_obj",
        "Particle_Number, Max_Gen, VRmin, VRmax, Dimension, fhd",
        "noThieves, itemax, Low, Up, nD, BenFunctions",
    ],
)
def test_the_usual_names_are_matched(tmp_path, names):
    search = matlab_optimizer(write(tmp_path, {"mine.m": f"function mine({names})"}))
    roles = [read(search)[0].roles[name].name for name in inspect.signature(search).parameters]
    assert roles == ["POPULATION", "ITERATIONS", "LOWER", "UPPER", "DIMENSION", "FUNCTION"]


@pytest.mark.parametrize(
    ("name", "text", "message"),
    [
        ("main.m", "clc\nfunction f(a)", "main.m is a script"),
        ("Swarm.m", "% A class\nclassdef Swarm", "Swarm.m is a class"),
        ("HHO (1).m", "function HHO(a)", "Rename it HHO.m"),
        ("f.m", "function f(a, a)", "must be distinct names"),
    ],
)
def test_what_is_not_a_callable_function_is_refused(tmp_path, name, text, message):
    with pytest.raises(InputError, match=message):
        matlab_optimizer(write(tmp_path, {name: text}))


def test_the_files_are_those_that_the_code_uses(tmp_path):
    entry = """function mine(fobj, score)
        % See main.
        best = x' * start(score)'; disp('main is 100% done'); levy = levy(best.field);
        feval('by_name'); eval('y = in_text(1);'); kit.tool(@hidden); Swarm(); local();
        function local()
    """
    used = [
        "start.m", "fast.mexa64", "private/hidden.m", "private/further.m", "lib/deep/levy.m",
        "by_name.m", "in_text.m", "+kit/tool.m", "@Swarm/Swarm.m", "@Swarm/move.m",
    ]  # fmt: skip
    unused = [
        "main.m", "score.m", "best.m", "field.m", "local.m", "hidden.m", "old/start.m",
        "+kit/other.m", ".git/levy.m",
    ]  # fmt: skip
    files = {"mine.m": entry} | dict.fromkeys([*used, *unused], "")
    files |= {"start.m": "function start()\nfast(); mine();", "private/hidden.m": "further"}
    found = matlab_files(write(tmp_path, files))
    assert found == [tmp_path / "mine.m", *sorted(tmp_path / name for name in used)]


def test_a_function_with_other_files_spends_the_budget_and_repeats(optimizer):
    hunt = """function hunt(N, Max_iter, lb, ub, dim, fobj)
        % 灰狼
        for t = 1:Max_iter
          for i = 1:N
            fobj(place(lb, ub, dim) + counter());
          end
        end"""
    counter = """function y = counter()
        global g; persistent p; g = [g, 1]; p = [p, 1];
        y = (numel(g) + numel(p)) / 1e4 + randn() + randi(9) / 9 + randperm(9, 1) / 9 + rande();"""
    search = optimizer(
        {
            "hunt.m": hunt.encode("gbk"),
            "private/counter.m": counter,
            "lib/place.m": "function x = place(lb, ub, dim)\nx = lb + rand(1, dim) .* (ub - lb);",
        }
    )
    first, other, again = (evaluated(search, 90, seed) for seed in (1, 2, 1))
    assert len(first) == 90
    assert (first == again).all()
    assert (first != other).any()


def test_the_entry_files_own_persistent_variables_are_cleared(optimizer):
    text = """function keeps(fobj)
        persistent p; p = [p, 1];
        while 1, fobj([numel(p), count(), sum(normr([3 4]))]); end
        function n = count()
        persistent q; q = [q, 1]; n = numel(q);"""
    search = optimizer({"keeps.m": text})
    for _ in range(2):
        assert evaluated(search, 1)[0] == pytest.approx([1, 1, 7 / 5])


def test_a_seed_from_the_clock_is_ignored(optimizer):
    text = """function timed(fobj)
        rand('state', sum(100 * clock)); randn('seed', cputime); rng('shuffle');
        saved = rng(); fobj(rand(1, 3) + randn(1, 3));
        rng(saved); fobj(rand(1, 3) + randn(1, 3));"""
    search = optimizer({"timed.m": text})
    first, other, again = (evaluated(search, seed=seed) for seed in (1, 2, 1))
    assert (first == again).all()
    assert (first[0] == first[1]).all()
    assert (first != other).all()


def test_a_function_that_needs_numbers_as_bounds_gets_them(optimizer):
    text = "function cube(fobj, lb, ub, dim)\nfobj(lb + (ub - lb) * ones(1, dim) / 4);"
    assert evaluated(optimizer({"cube.m": text})).tolist() == [[-4.5] * 3]


def test_points_and_batches_get_their_values(anything):
    code = """
        assert(fobj([1 2 3]), 321); assert(fobj([1; 2; 3], 17), 321);
        assert(fobj(int8([1 2 3])), 321);
        assert(fobj([1 2 3; 4 5 6]), [321; 654]);
        assert(feval(fobj, [1 2 3; 4 5 6]', 5), [321 654]);
        assert(size(fobj(zeros(0, 3))), [0 1]); assert(size(fobj(rand(20000, 3))), [20000 1]);
        fobj([fobj([pi / 7, 0, 0]), 0.1, 2^-1074]);"""
    assert evaluated(anything, 30_000, code=code)[-1].tolist() == [np.pi / 7, 0.1, 2.0**-1074]


def test_in_one_dimension_a_vector_is_a_batch(anything):
    code = "assert(fobj(2), 2); assert(fobj([1 2]), [1 2]); assert(fobj([1; 2]), [1; 2]);"
    assert len(evaluated(anything, box=BOX[:1], code=code)) == 5


@pytest.mark.parametrize("call", ["fhd(pop)", "feval(fhd, pop', varargin{1})'"])
def test_a_square_batch_is_read_like_the_batches_of_the_trial(optimizer, call):
    text = f"""function square(fhd, N, lb, ub, dim, varargin)
        pop = mod(reshape(1:N * dim, dim, N)', 10);
        assert(size({call}), [N 1]);"""
    assert evaluated(optimizer({"square.m": text}), N=3).tolist() == [
        [1, 2, 3],
        [4, 5, 6],
        [7, 8, 9],
    ]


def test_a_square_batch_is_never_guessed(optimizer):
    text = "function square(fobj)\nfobj([1 2]);\ntry, fobj([1 2; 3 4]); end\n"
    with pytest.raises(InputError, match=r"rows or columns.* 2×2 matrix at line 3 of .*square.m"):
        evaluated(optimizer({"square.m": text}), box=BOX[:2])
    declared = optimizer({"square.m": f"{text}% cecatlas: points are columns"})
    assert evaluated(declared, box=BOX[:2])[1:].tolist() == [[1, 3], [2, 4]]


@pytest.mark.parametrize(
    ("code", "message"),
    [
        ("fobj(1:4)", "It gave a 1×4 matrix at line 3"),
        ("fobj([1 2 3i])", "It gave complex numbers at line 3"),
        ("fobj(ones(2, 3)); fobj(ones(3, 2)); fobj(ones(3))", "rows or columns"),
        ("exit(4)", "Octave was running anything.m when it ended with exit status 4."),
        ("n = input('Size? ')", "Nobody can answer `input`"),
        ("wblrnd2(1)", "apt install octave-statistics"),
    ],
)
def test_a_fault_is_named(anything, code, message):
    with pytest.raises(InputError, match=re.escape(message)):
        evaluated(anything, code=code)


@pytest.mark.parametrize(
    ("line", "message"),
    [("x = [1 2]; x(3)", r"at line 3 of .*inner\.m: .*out of bound"), ("x = (", r"line 3 .*inner")],
)
def test_an_error_names_the_users_file_and_line(optimizer, line, message):
    files = {"outer.m": "function outer(fobj)\ninner();", "inner.m": f"function inner()\n\n{line};"}
    with pytest.raises(InputError, match=message):
        evaluated(optimizer(files))


def test_an_error_after_the_last_evaluation_does_not_spoil_the_run(anything):
    assert len(evaluated(anything, 1, code="fobj(1:3); no_such_table()")) == 1


def test_an_error_of_the_function_is_passed_on(anything):
    with pytest.raises(ZeroDivisionError):
        minimize(lambda x: 1 / 0, BOX, anything, 9, options={"code": "fobj(1:3)"})


@pytest.mark.parametrize(
    "code",
    ["while 1, try, fobj(1:3); end, end", "try, while 1, fobj(1:3); end, end, while 1, end"],
)
def test_the_end_of_the_run_cannot_be_caught(anything, monkeypatch, code):
    monkeypatch.setattr(matlab_run, "GRACE_SECONDS", 0.2)
    assert len(evaluated(anything, 5, code=code)) == 5


@pytest.mark.parametrize(
    ("value", "expected"),
    [
        (0.1 + 0.2, "0.1 + 0.2"),
        (-np.inf, "-Inf"),
        (True, "true"),
        ("it's\né", "['it''s', 10, 'é']"),
        ([1, 2], "[1 2]"),
        (np.eye(2, 3), "eye(2, 3)"),
        (["a", 1], "{'a', 1}"),
        ({"k": ["a"]}, "struct('k', {{'a'}})"),
    ],
)
def test_options_reach_the_function(anything, value, expected):
    evaluated(anything, code=f"assert(a, {expected}); assert(~exist('b')); fobj(1:3)", a=value)


def test_prints_figures_and_clearing_are_harmless(optimizer, capfd):
    text = """function noisy(fobj)
        x = 1:3, disp('noise'); warning('noise'); fobj(x); tidy();
        h = figure; plot(x); hold on; set(gca, 'Box', 1); title('t'); drawnow; pause; keyboard;
        input('Press enter'); fobj(x);
        function tidy()
        clc; close all; fclose('all'); clear all;"""
    assert len(evaluated(optimizer({"noisy.m": text}))) == 2
    assert capfd.readouterr().out == ""


def test_each_run_is_in_pythons_working_folder(anything, tmp_path, monkeypatch):
    for folder in (tmp_path / "work", tmp_path):
        monkeypatch.chdir(folder)
        evaluated(anything, code="fprintf(fopen('note', 'w'), 'here'); fobj(1:3);")
        assert (folder / "note").read_text() == "here"


def test_a_file_in_the_working_folder_may_not_hide_one_of_the_optimiser(anything, tmp_path):
    (tmp_path / "work/anything.m").write_text("function anything()")
    with pytest.raises(InputError, match="would be run in place of"):
        evaluated(anything, code="")


@pytest.mark.parametrize(
    ("code", "distribution"),
    [
        ("unifrnd(2, 5, [3000 1])", stats.uniform(2, 3)),
        ("normrnd(2 * ones(3000, 1), 3)", stats.norm(2, 3)),
        ("random('Normal', 2, 3, 3000, 1)", stats.norm(2, 3)),
        ("exprnd(2, 3000, 1)", stats.expon(scale=2)),
        ("trnd(3, 3000, 1)", stats.t(3)),
        ("mvnrnd([1 2], [2 1; 1 3], 3000) * [1; 1]", stats.norm(3, 7**0.5)),
        ("lhsdesign(3000, 1)", stats.uniform()),
        ("binornd(4, 0.3, 3000, 1)", stats.binom(4, 0.3)),
        ("unidrnd(4, 3000, 1)", stats.randint(1, 5)),
        ("randsample(3000, 3000)", stats.randint(1, 3001)),
        ("randsample(0:1, 3000, true, [3 1])", stats.bernoulli(0.25)),
    ],
)
def test_toolbox_samples_have_their_distributions(anything, code, distribution):
    sample = evaluated(anything, 3000, box=[(-1e9, 1e9)], code=f"fobj({code});")
    assert len(sample) == 3000
    for point in distribution.ppf([0.1, 0.3, 0.5, 0.7, 0.9]):
        assert (sample <= point).mean() == pytest.approx(distribution.cdf(point), abs=0.03)


def test_toolbox_formulas_agree_with_scipy(anything):
    x = np.random.default_rng(0).random((4, 3))
    parts = "pdist(a), squareform(pdist(a))(2, :), pdist2(a(1, :), a), normpdf(1, 2, 3), normcdf(1)"
    found = evaluated(anything, box=BOX[:1], code=f"fobj([{parts}]);", a=x).ravel()
    square = distance.cdist(x, x)
    expected = (
        *distance.pdist(x),
        *square[1],
        *square[0],
        stats.norm.pdf(1, 2, 3),
        stats.norm.cdf(1),
    )
    assert found == pytest.approx(expected)


def test_the_interpreter_stays_warm_in_our_group_until_it_is_collected(optimizer):
    search = optimizer({"mine.m": "function mine(fobj)\nwhile 1, fobj(getpid()); end"})
    first, second = (int(evaluated(search, 1, box=[(0, 1e9)]).item()) for _ in range(2))
    assert first == second
    assert os.getpgid(first) == os.getpgid(0)
    del search
    gc.collect()
    assert not is_alive(first)


def test_a_busy_interpreter_ends_when_python_is_killed(octave, tmp_path):
    entry = write(tmp_path, {"spin.m": "function spin(fobj)\nfobj(getpid()); while 1, end"})
    code = """if True:
        import pathlib, sys
        from cecatlas.transforms.usercode.matlab import matlab_optimizer
        f = lambda x: print(int(x[0]), flush=True) or 0.0
        f.dimension, f.evaluations = 1, 0
        matlab_optimizer(pathlib.Path(sys.argv[1]))(fobj=f)"""
    with subprocess.Popen([sys.executable, "-c", code, entry], stdout=subprocess.PIPE) as python:
        pid = int(python.stdout.readline())
        time.sleep(0.2)
        python.kill()
    deadline = time.monotonic() + 20
    while is_alive(pid):
        assert time.monotonic() < deadline
        time.sleep(0.05)


def test_matlab_is_preferred_and_its_absence_is_explained(octave, optimizer, tmp_path, monkeypatch):
    search = optimizer({"anything.m": RUNS_CODE})
    monkeypatch.setenv("PATH", str(tmp_path))
    with pytest.raises(InputError, match="neither `matlab` nor `octave` is on PATH"):
        evaluated(search, code="")
    monkeypatch.setenv("PATH", os.defpath)
    monkeypatch.setenv("PATH", str(tmp_path), prepend=os.pathsep)
    matlab = write(tmp_path, {"matlab": "#!/bin/sh\necho No licence >&2; exit 1"})
    matlab.chmod(0o700)
    with pytest.raises(InputError, match=r"MATLAB .* exit status 1\. It wrote:\nNo licence"):
        evaluated(search, code="")
    matlab.write_text(f'#!/bin/sh\n[ "$1" = -batch ] && VIA=7 {octave} -qfH --eval "$2"')
    assert evaluated(search, code="fobj([1 2 str2num(getenv('VIA'))])").tolist() == [[1, 2, 7]]
