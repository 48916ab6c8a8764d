"""The commands, run in this process to save Dagster's start-up."""

import http.server
import io
import threading
import zipfile
from dataclasses import astuple

import pytest
from typer.testing import CliRunner

from cecatlas.orchestration.cli import build_app
from cecatlas.orchestration.defs.ingest.downloads import FIELDS, locate
from cecatlas.transforms.errors import InputError
from cecatlas.transforms.readers.files import limits


@pytest.fixture
def command(home):
    def run(*arguments):
        arguments = [*map(str, arguments), "--home", str(home.root)]
        return CliRunner().invoke(build_app(), arguments, catch_exceptions=False).stdout

    return run


@pytest.fixture
def server():
    """A server on loopback, with `address` and the `bodies` that it serves by path."""

    class Handler(http.server.BaseHTTPRequestHandler):
        def do_GET(self):
            body = served.bodies.get(self.path)
            self.send_response(404 if body is None else 200)
            if "cut" in self.path:
                self.send_header("Content-Length", "1000")
            if "named" in self.path:
                self.send_header("Content-Disposition", 'attachment; filename="../C_1_10.txt"')
            self.end_headers()
            self.wfile.write(body or b"")

        def log_message(self, *_):
            pass

    served = http.server.HTTPServer(("127.0.0.1", 0), Handler)
    served.address, served.bodies = f"http://127.0.0.1:{served.server_port}", {}
    threading.Thread(target=served.serve_forever, args=[0.01], daemon=True).start()
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("no_proxy", "127.0.0.1")
        yield served
    served.shutdown()
    served.server_close()


def zipped(members):
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w") as archive:
        for name, content in members.items():
            archive.writestr(name, content)
    return packed.getvalue()


@pytest.mark.slow
def test_ingest_and_remove_keep_ranks_and_checks_current(tmp_path, put, command, home):
    for name, finals in {"A_1_10": [1.5, 2.5], "A_3_10": [1.5], "B_1_10": [3.5]}.items():
        put(tmp_path / f"in/{name}.txt", finals)
    assert "4 runs of 2 algorithms" in command("ingest", tmp_path / "in", "--suite", "CEC2017")
    read = home.open().read
    ranks = "SELECT collection, algorithm, rank FROM ranks WHERE problem LIKE '%f1_d10' ORDER BY 2"
    assert read(ranks).rows() == [("cec2017", "A", 1), ("cec2017", "B", 2)]
    gaps = read("SELECT algorithm, kind, count(*) FROM data_checks GROUP BY ALL ORDER BY ALL")
    # CEC 2017 scores 29 functions and asks for 51 runs.
    assert gaps.rows() == [
        ("A", "missing_problem", 27),
        ("A", "missing_runs", 2),
        ("B", "missing_problem", 28),
        ("B", "missing_runs", 1),
    ]

    command("remove", "cec2017", "--algorithm", "A")
    assert read(ranks).rows() == [("cec2017", "B", 1)]
    command("remove", "cec2017")
    assert all(read(f"FROM {table}").is_empty() for table in ("ranks", "scores", "data_checks"))


def test_one_faulty_file_stores_nothing(tmp_path, put, cli, errors):
    put(tmp_path / "in/A_1_10.txt", [1.5])
    put(tmp_path / "in/A_3_10.txt", [-1.5])
    message = cli.refusal("ingest", tmp_path / "in", "--suite", "cec2017")
    assert message.startswith("Error: in/A_3_10.txt, line 14:")
    assert errors() == {}


def test_a_dry_run_shows_each_file_and_makes_no_home(tmp_path, put, command, home):
    put(tmp_path / "in/A_50_3.txt", [1.5])
    put(tmp_path / "in/notes.txt", "Some notes")
    lines = command("ingest", tmp_path / "in", "--suite", "cec2017", "--dry-run").splitlines()
    assert lines[0].startswith("in/A_50_3.txt: run matrix, 1 run of A on cec2017_f3_d50")
    assert lines[1].startswith("in/notes.txt: skipped")
    assert not home.root.exists()


def test_a_url_and_a_published_field_are_fetched(tmp_path, put, command, server, errors):
    matrix = put(tmp_path / "matrix", [1.5]).read_bytes()
    field, inside = FIELDS["cec2017-official"], "repository/Collect_CEC2017_data"
    server.bodies[f"/{field.repository}/archive/{field.commit}.zip"] = zipped(
        {
            f"{inside}/A01/jSO_1_10.txt": matrix,
            f"{inside}/A07/1_10.txt": matrix,
            f"{inside}/A01/again.zip": "not opened",
            f"{inside}/A01_CEC2017_Dim_10.xlsx": "not opened",
            f"{inside}/A10/res_cec2012/MOS-CEC2012_1_10.csv": matrix,
        }
    )
    server.bodies["/get?id=1"] = zipped({"B_1_10.txt": matrix})
    server.bodies["/My%20DE_1_10.txt"] = matrix
    urls = [f"{server.address}/get?id=1", f"{server.address}/My%20DE_1_10.txt"]
    assert "N. H. Awad" in command("ingest", "cec2017-official", *urls, "--mirror", server.address)
    assert set(errors()) == {f"{name} f1_d10" for name in ("jSO", "LSHADE-cnEpSin", "B", "My DE")}


def test_a_download_takes_the_name_that_the_server_offers_and_drops_the_query(server):
    server.bodies["/named?token=secret"] = b"1.5"
    found = locate(f"{server.address}/named?token=secret")
    assert astuple(found)[:4] == (f"{server.address}/named", "C_1_10.txt", "C_1_10.txt", b"1.5")


def test_a_failed_download_is_refused_plainly(server, monkeypatch, tmp_path):
    monkeypatch.setattr(limits, "ARCHIVE_BYTES", 2000)
    server.bodies |= {"/cut.zip": b"PK", "/large.zip": bytes(3000)}
    for path, cause in {
        "/absent": "404",
        "/cut.zip": "2 bytes read, 998 more expected",
        "/large.zip": "limit",
    }.items():
        with pytest.raises(InputError, match=cause):
            locate(server.address + path)
    with pytest.raises(InputError, match="not an http or https address"):
        locate(tmp_path.as_uri())


STUDY = """
name = "mine"
[algorithms]
problems = ["cec2022_f1_d10", "cec2022_f4_d10", "cec2022_f4_d2", "cec2017_f5_d30"]
algorithms = ["DE", "search.py:sample"]
runs = 2
budget = 3000
"""
SEARCH = """
def sample(f, bounds, budget, rng):
    f(rng.uniform(-100, 100, (budget, len(bounds))))
"""


def test_submitted_files_read_back_unchanged(tmp_path, put, command, run_study, store, home):
    put(tmp_path / "search.py", SEARCH)
    run_study(home, STUDY, "runs")
    out = tmp_path / "out"
    report = command("submit", tmp_path / "study.toml", "--algorithm", "DE", "--out", out)
    assert "not the official budget" in report
    command("submit", "mine", "--algorithm", "search.py:sample", "--out", out, "--no-timing")
    with pytest.raises(InputError, match="not empty"):
        command("submit", "mine", "--out", out)

    assert len((out / "cec2022/DE/10-D/DE_4_10.txt").read_text().splitlines()) == 17
    titles, row = (out / "cec2022/DE/Algorithm_Complexity.txt").read_text().splitlines()
    assert titles.split() == ["dimension", "T0", "T1", "T2", "(T2-T1)/T0"]
    dimension, t0, t1, t2, ratio = map(float, row.split())
    assert (dimension, ratio) == (10, pytest.approx((t2 - t1) / t0, rel=0.01, abs=0.01))

    for suite in ("cec2022", "cec2017"):
        store(out / suite, suite=suite, collection="back")
    queries = (
        "SELECT algorithm, problem, run, error, budget, digits, "
        "if(problem LIKE 'cec2022%', fe_term, 0) FROM runs",
        "SELECT algorithm, problem, run, checkpoint, evaluations, error FROM checkpoints",
    )
    for query in queries:
        ours, back = (
            home.open().read(f"{query} WHERE collection = ? ORDER BY ALL", [name]).rows()
            for name in ("mine", "back")
        )
        assert ours == back != []
