"""Each command has its method of `Atlas`. Those that need stored work are tested beside it."""

import inspect
import socket
import urllib.request
from contextlib import suppress

import numpy as np
import polars as pl
import psutil
import pytest
import typer

from cecatlas import Atlas, InputError
from cecatlas.orchestration.cli import build_app

# Any other command's method has its name, with underscores for spaces and hyphens.
METHODS = {
    "baselines learn": "learn_rule",
    "baselines verify": "verify_baselines",
    "doe2vec import": "import_doe2vec",
    "doe2vec list": "list_doe2vec",
    "doe2vec train": "train_doe2vec",
    "features": "describe",
}
RUNS_ONLY = {"name": "mine", "algorithms": {"problems": ["cec2022_f1_d10"], "algorithms": ["DE"]}}


def callbacks(group, words=()):
    for name, command in getattr(group, "commands", {}).items():
        if command.callback:
            yield " ".join([*words, name]), command.callback
        yield from callbacks(command, [*words, name])


def test_each_command_calls_its_method(subtests):
    found = dict(callbacks(typer.main.get_command(build_app())))
    assert {"run", "baselines", "export aslib", *METHODS} <= set(found)
    for words, callback in found.items():
        with subtests.test(words):
            method = METHODS.get(words, words.replace(" ", "_").replace("-", "_"))
            assert getattr(Atlas, method).__doc__
            assert f".{method}(" in inspect.getsource(callback)


def test_a_table_is_exported_with_its_rows(home, warehouse, tmp_path):
    atlas, file = Atlas(home.root), str(tmp_path / "mine.csv")
    atlas.sql("CREATE TABLE mine AS FROM (VALUES (1, 'a'), (2, 'b')) t(n, word)", write=True)
    assert atlas.export_table("mine", file).text == f"Wrote 2 rows to {file}."
    assert pl.read_csv(file).rows() == [(1, "a"), (2, "b")]


def test_runs_are_submitted_as_a_matrix_with_a_column_for_each(home, tmp_path):
    # CEC 2017 has 14 checkpoints and 51 runs.
    errors = np.outer(np.arange(14, 0, -1), np.arange(1, 52)) / 4
    np.savetxt(tmp_path / "Mine_1_10.txt", errors)
    atlas = Atlas(home.root, workers=1)
    atlas.ingest(tmp_path / "Mine_1_10.txt", "cec2017")
    assert "Wrote 1 result file" in atlas.submit("cec2017", "Mine", out=tmp_path / "out").text
    [file] = (tmp_path / "out/cec2017/Mine").rglob("*.txt")
    np.testing.assert_array_equal(np.loadtxt(file), errors)


def test_encoders_are_listed_and_bad_requests_for_one_are_refused(home, tmp_path):
    atlas = Atlas(home.root)
    assert atlas.list_doe2vec().select("dimension", "origin").rows() == [(10, "shipped")]
    with pytest.raises(InputError, match="epochs is 0"):
        atlas.train_doe2vec(2, epochs=0)
    with pytest.raises(InputError, match="neither a folder nor"):
        atlas.import_doe2vec(tmp_path / "absent")


def test_solve_finds_the_bottom_of_a_bowl_and_makes_no_home(home):
    result = Atlas(home.root).solve(lambda x: ((x - 1) ** 2).sum(), [(-2, 2)] * 2, 300, x0=[0, 0])
    assert result.x == pytest.approx([1, 1], abs=1e-3)
    assert not home.root.exists()


def test_only_the_quick_study_in_a_new_home_gets_a_first_look(home, open_home):
    atlas = Atlas(home.root)
    assert "cec2022" in str(atlas.first_look())
    assert str(atlas.first_look("trust")) == ""
    open_home(home)
    assert str(atlas.first_look()) == ""


def test_next_steps_suit_the_study_and_name_a_home_that_is_not_the_default(home, monkeypatch):
    atlas = Atlas(home.root)
    text = atlas.next_steps(RUNS_ONLY).text
    assert f"cecatlas compare mine --home {home.root}  #" in text
    assert "stable_features" not in text
    monkeypatch.setenv("CECATLAS_HOME", str(home.root))
    assert "cecatlas compare mine  #" in atlas.next_steps(RUNS_ONLY).text


@pytest.mark.slow
def test_dev_serves_the_ui_until_it_is_terminated(home, until):
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]

    def answers():
        with suppress(OSError), urllib.request.urlopen(f"http://127.0.0.1:{port}/server_info"):
            return True

    server = Atlas(home.root).dev(port)
    try:
        until(answers)
    finally:
        children = psutil.Process(server.pid).children(recursive=True)
        server.terminate()
        server.wait(60)
        for child in children:
            with suppress(psutil.NoSuchProcess):
                child.kill()
