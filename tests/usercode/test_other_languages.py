"""MATLAB files and programs by their names, in studies and on the command line."""

import pickle
import shutil
import sys
from pathlib import Path

import pytest

from cecatlas import InputError, evaluate, minimize, problem
from cecatlas.transforms.usercode.references import freeze, renew

F = problem("cec2022", 4, 10)
WALK = """function Walk(N, Max_iter, lb, ub, dim, fobj)
for t = 1:Max_iter
    for i = 1:N, fobj(corner(lb, ub) .* ones(1, dim)); end
end
"""
COLUMNS = """function Columns(fhd, Dimension, Particle_Number, Max_Gen, VRmin, VRmax, varargin)
for t = 1:Max_Gen
    feval(fhd, repmat((1:Dimension)', 1, Particle_Number), varargin{:});
end
"""
# It asks for one point, whose coordinates are all its argument.
PROGRAM = f"""#!{sys.executable}
import sys
d = int(input().split()[0])
print(*[sys.argv[1]] * d, flush=True)
"""


def values(warehouse):
    return warehouse.read("SELECT DISTINCT value FROM runs")["value"].to_list()


def write_walk(side):
    Path("Walk.m").write_text(WALK)
    Path("corner.m").write_text(f"function x = corner(lb, ub)\nx = {side};\n")


def write_program():
    Path("my search").write_text(PROGRAM)
    Path("my search").chmod(0o755)


def test_an_edit_of_a_helper_file_makes_the_runs_again(octave, make_runs, warehouse):
    for side, x, expected in (
        ("lb", -100, "0 reused"),
        ("lb", -100, "3 reused"),
        ("ub", 100, "0 r"),
    ):
        write_walk(side)
        assert expected in make_runs(["Walk.m"])
        assert values(warehouse) == F([[x] * 10]).tolist()


def test_a_square_batch_is_read_as_the_trials_showed(octave, make_runs, warehouse):
    Path("Columns.m").write_text(COLUMNS)
    make_runs(["Columns.m"], parameters={"Columns.m": {"Particle_Number": 10}})
    assert values(warehouse) == F([list(range(1, 11))]).tolist()


def test_a_matlab_function_that_hangs_is_ended(octave, make_runs):
    Path("Spin.m").write_text("function Spin(fobj, dim)\nwhile true, end\n")
    with pytest.raises(InputError, match=r"Spin\.m failed on cec2022_f4_d10.* time limit"):
        make_runs(["Spin.m"], timeout=1)


def test_a_program_takes_arguments_in_a_study_and_in_evaluate(make_runs, warehouse):
    write_program()
    make_runs(["program:'./my search' 7"])
    assert values(warehouse) == F([[7] * 10]).tolist()
    score = evaluate("program:'./my search' 7", "cec2022", dimension=10, functions=4, budget=9)
    assert score.errors == {"cec2022_f4_d10": F([[7] * 10]).item() - 800}


def test_both_run_where_their_files_are_missing(octave, tmp_path, monkeypatch):
    (there := tmp_path / "there").mkdir()
    monkeypatch.chdir(there)
    write_walk("ub")
    write_program()
    renew()
    sent = pickle.dumps([freeze("Walk.m"), freeze("program:'./my search' 100")])
    monkeypatch.chdir(tmp_path)
    shutil.rmtree(there)
    found = [minimize(F, F.bounds, each, 30).fun for each in pickle.loads(sent)]
    assert found == F([[100] * 10] * 2).tolist()


@pytest.mark.parametrize("name", ["Absent.m", "program:./absent", "program:", "program:'open"])
def test_a_name_that_leads_nowhere_is_refused(make_runs, name):
    with pytest.raises(InputError, match=name.rpartition("/")[2]):
        make_runs([name])


@pytest.mark.slow
def test_the_command_takes_both(octave, cli):
    write_walk("ub")
    write_program()
    short = "--suite", "cec2022", "--dimension", 10, "--budget", "100D", "--runs", 2
    text = cli("benchmark", "Walk.m", "program:'./my search' 0", *short, "--no-centre-bias")
    assert "Walk.m takes place 22 of 22" in text and "program:my search 0 takes place" in text
    assert "Its mean AOCC by the checkpoints is 0.0000" in text
