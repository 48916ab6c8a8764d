"""A trial sees its own changes to files, and the user sees none of them."""

import os
from pathlib import Path

import numpy as np
import pytest

from cecatlas import InputError
from cecatlas.transforms.optimizers.apart import Contender
from cecatlas.transforms.optimizers.minimization import Run

MODULE = """\
import os, shutil, sqlite3, tempfile, numpy as np
from pathlib import Path
HERE = {folder}
def search(f, bounds, budget, rng):
    {body}
"""
CHANGES = {
    "a checkpoint": "(HERE / 'new').write_text('2'); os.replace(HERE / 'new', HERE / 'old.txt')\n"
    "assert (HERE / 'old.txt').read_text() == '2' and not (HERE / 'new').exists()",
    "a removed file": "os.remove(HERE / 'old.txt')\n"
    "assert not os.path.exists(HERE / 'old.txt') and 'old.txt' not in os.listdir(HERE)",
    "a folder made again": "shutil.rmtree(HERE / 'out'); os.makedirs(HERE / 'out/deep')\n"
    "assert [each.name for each in (HERE / 'out').iterdir()] == ['deep']",
    "an emptied folder": "(HERE / 'out/a.txt').unlink(); (HERE / 'out').rmdir()\n"
    "assert not (HERE / 'out').exists()",
    "a renamed folder": "os.rename(HERE / 'out', HERE / 'was')\n"
    "(HERE / 'was/a.txt').write_text('2'); assert (HERE / 'was/a.txt').read_text() == '2'",
    "an appended line": "print(2, file=open(file=HERE / 'out/a.txt', mode='a'), flush=True)\n"
    "assert np.loadtxt(HERE / 'out/a.txt') == 12",
    "arrays": "np.savetxt(HERE / 'old.txt', [5]); np.save(HERE / 'x.npy', 6)\n"
    "assert np.loadtxt(HERE / 'old.txt') + np.load(HERE / 'x.npy') == 11",
    "copies": "shutil.copy2(HERE / 'old.txt', HERE / 'b')\n"
    "shutil.copytree(HERE / 'out', HERE / 'c'); shutil.move(HERE / 'b', HERE / 'c')\n"
    "assert sorted(each.name for each in HERE.glob('c/*')) == ['a.txt', 'b']",
    "a temporary file": "assert os.path.isfile(tempfile.mkstemp(dir=HERE)[1])",
}
FOLDERS = {
    "relative": "Path()",
    "beside the file": "Path(__file__).parent",
    "absolute": "Path({!r}, 'work')",
    "elsewhere": "Path({!r}, 'elsewhere')",
    "above": "Path('../elsewhere')",
}


@pytest.fixture
def trial(tmp_path):
    for folder in ("work", "elsewhere"):
        Path(folder, "out").mkdir(parents=True)
        Path(folder, "old.txt").write_text("1")
        Path(folder, "out", "a.txt").write_text("1")
    os.chdir("work")

    def contents():
        return {each: each.is_file() and each.read_bytes() for each in tmp_path.rglob("*")}

    def run(folder, body):
        text = MODULE.format(folder=folder.format(str(tmp_path)), body=body.replace("\n", "; "))
        Path("mine.py").write_text(text + "    f([0.5])\n")
        before, contender = contents(), Contender("mine", "mine.py:search", {}).on_trial()
        (result,) = contender.run([Run(np.ravel, np.zeros(1), np.ones(1), 1, 0, np.array([1]))])
        assert result.fun == 0.5 and contents() == before

    return run


@pytest.mark.parametrize("folder", FOLDERS.values(), ids=FOLDERS)
@pytest.mark.parametrize("body", CHANGES.values(), ids=CHANGES)
def test_a_trial_sees_its_changes_and_leaves_none(trial, folder, body):
    trial(folder, body)


def test_programs_and_c_libraries_write_beside_the_copy_of_the_file(trial):
    body = "sqlite3.connect(HERE / 'runs.db').execute('CREATE TABLE runs (x)')\n"
    body += "os.system(f'rm {HERE}/old.txt'); assert not (HERE / 'old.txt').exists()"
    trial(FOLDERS["beside the file"], body)


def test_a_failure_names_the_original_files(trial, tmp_path):
    work = tmp_path / "work"
    with pytest.raises(InputError, match=rf"'{work}/gone'\), in {work}/mine\.py at line 5"):
        trial(FOLDERS["beside the file"], "raise KeyError(str(HERE / 'gone'))")
