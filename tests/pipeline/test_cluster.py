"""The recipes of docs/cluster.md, with real schedulers and workers on 127.0.0.1."""

import asyncio
import http.client
import os
import re
import shutil
import signal
import socket
import ssl
import stat
import subprocess
import sys
import sysconfig
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, closing, contextmanager, suppress
from pathlib import Path

import dask
import psutil
import pytest
from distributed import Client, Security
from distributed.comm.core import CommClosedError
from distributed.core import rpc

from cecatlas import InputError
from cecatlas.orchestration.home import Home
from cecatlas.orchestration.runtime.dagster_home import open_instance
from cecatlas.orchestration.runtime.workers import Workers
from cecatlas.transforms.source_code import PACKAGE

pytestmark = pytest.mark.slow

BIN = Path(sys.executable).parent
PAGE = (PACKAGE / "docs/cluster.md").read_text("utf-8")
SCRIPTS = dict(re.findall(r'^```bash title="(.+?)"\n(.*?)^```', PAGE, re.M | re.S))
STUDY = """
name = "tiny"
[algorithms]
problems = ["cec2022_f1_d10"]
algorithms = ["DE"]
runs = 2
budget = 300
"""
STAND_INS = {
    "hostname": "echo 127.0.0.1",
    # Without a host, a worker takes TLS connections on every interface.
    "srun": 'while [[ $1 == --* ]]; do shift; done; exec "$@" --host 127.0.0.1',
    # The study is held back until the test has looked at the cluster.
    "cecatlas": f"""echo "$4" > address; until [ -e go ]; do sleep 0.1; done
        exec {BIN}/cecatlas "${{@/#algorithms/tiny.toml}}" """,
}


@contextmanager
def started(script, folder, **variables):
    """Run Bash in a process group of its own, which is killed afterwards."""
    variables |= {"HOME": str(folder), "PATH": f"{BIN}:{os.environ['PATH']}"}
    variables["DASK_TEMPORARY_DIRECTORY"] = str(folder)
    options = {"cwd": folder, "env": os.environ | variables, "start_new_session": True}
    with subprocess.Popen(["bash", "-c", script], **options) as process:
        try:
            yield process
        finally:
            with suppress(ProcessLookupError):
                os.killpg(process.pid, signal.SIGKILL)


def make_keys(folder):
    folder.mkdir(exist_ok=True)
    with started(SCRIPTS["make-keys.sh"], folder) as process:
        assert process.wait() == 0
    return folder / "cluster-keys"


def settings(keys, trusted=None):
    """Dask's configuration of a client that holds some keys and trusts these or others."""
    return {
        "distributed.comm.tls.ca-file": str((trusted or keys) / "cert.pem"),
        "distributed.comm.tls.client.cert": str(keys / "cert.pem"),
        "distributed.comm.tls.client.key": str(keys / "key.pem"),
    }


def context_of(keys, trusted=None):
    with dask.config.set(settings(keys, trusted)):
        return Security().get_connection_args("client")["ssl_context"]


def identify(address, context):
    """Ask a server of Dask what it is."""

    async def ask():
        async with rpc(address, connection_args={"ssl_context": context}, timeout=10) as server:
            return (await server.identity())["type"]

    return asyncio.run(ask())


def listening(processes):
    """The command behind each address on which the processes listen."""
    commands = {}
    for process in processes:
        with suppress(psutil.NoSuchProcess):
            for each in process.net_connections():
                if each.status == psutil.CONN_LISTEN:
                    commands[each.laddr] = " ".join(process.cmdline())
    return commands


def require_closed(processes, keys, other_keys):
    """Try every listening socket of the processes, and return what answers a holder of the keys."""
    keyless = ssl.create_default_context(cafile=keys / "cert.pem")
    keyless.check_hostname = False
    keyless.verify_flags &= ~ssl.VERIFY_X509_STRICT
    servers = []
    for (host, port), command in listening(processes).items():
        assert host == "127.0.0.1", command
        try:
            with closing(http.client.HTTPConnection(host, port, timeout=10)) as connection:
                for route in ("/health", "/metrics", "/json/identity.json"):
                    connection.request("GET", route)
                    with connection.getresponse() as response:
                        assert response.status == 404, response.read()
                        response.read()
        except (ConnectionError, http.client.BadStatusLine):
            servers.append(identify(f"tls://{host}:{port}", context_of(keys)))
            # These clients trust the server, so it is the server that refuses.
            for scheme, context in [
                ("tcp", None),
                ("tls", keyless),
                ("tls", context_of(other_keys, trusted=keys)),
            ]:
                with pytest.raises(CommClosedError):
                    identify(f"{scheme}://{host}:{port}", context)
    return sorted(servers)


def family(process):
    parent = psutil.Process(process.pid)
    return [parent, *parent.children(recursive=True)]


def have_ended(processes):
    for process in processes:
        with suppress(psutil.NoSuchProcess):
            if process.status() != psutil.STATUS_ZOMBIE:
                return False
    return True


def results(workers, function=abs, tasks=(-1, -2)):
    return [result for _, result in sorted(workers.map(function, tasks))]


@pytest.fixture(scope="module")
def other_keys(tmp_path_factory):
    return make_keys(tmp_path_factory.mktemp("other"))


@pytest.fixture
def job(tmp_path, until):
    """The Slurm script, unchanged, as it is about to run the study; its address and its keys."""
    programs = tmp_path / ".venv/bin"
    programs.mkdir(parents=True)
    (programs / "activate").write_text(f"PATH={programs}:$PATH")
    for name, text in STAND_INS.items():
        (programs / name).write_text(f"#!/bin/bash\n{text}\n")
        (programs / name).chmod(0o700)
    (tmp_path / "job.sh").write_text(SCRIPTS["job.sh"])
    (tmp_path / "tiny.toml").write_text(STUDY)
    with started("exec bash job.sh", tmp_path) as process:
        file = tmp_path / "address"
        address = until(lambda: file.exists() and file.read_text().strip(), 60)
        (keys,) = tmp_path.glob("keys.*")
        yield process, address, keys


class HandMadeCluster:
    """The scheduler of the recipe by hand, on a free port, and workers on demand."""

    def __init__(self, folder):
        self.folder, self.keys = folder, make_keys(folder)
        with socket.create_server(("127.0.0.1", 0)) as free:
            self.port = free.getsockname()[1]
        self.address = f"tls://127.0.0.1:{self.port}"

    def command(self, start):
        line = re.search(f"^{start} .*", PAGE.partition("```console")[2], re.M)[0]
        line = line.replace("10.0.0.1", "127.0.0.1").replace("8786", str(self.port))
        return line.replace("--nworkers 32", "--nworkers 1")

    def start(self, command, **variables):
        return started(f"{SCRIPTS['use-keys.sh']}exec {command}", self.folder, **variables)

    @contextmanager
    def worker(self, name, python="python", **variables):
        command = f"{python} -m {self.command('dask worker')} --no-nanny --name {name}"
        with self.start(f"{command} --host 127.0.0.1", **variables) as process:
            self.client.wait_for_workers(1, timeout=60)
            try:
                yield process
            finally:
                self.client.retire_workers(names=[name])


@pytest.fixture(scope="module")
def scheduler(tmp_path_factory):
    made = HandMadeCluster(tmp_path_factory.mktemp("cluster"))
    with made.start(made.command("dask scheduler")) as made.process, ExitStack() as stack:
        with dask.config.set(settings(made.keys)):
            client = Client(made.address, timeout=60, set_as_default=False)
        made.client = stack.enter_context(client)
        yield made


@pytest.fixture
def cluster(scheduler):
    """A cluster without workers, whose keys this process holds."""
    with dask.config.set(settings(scheduler.keys)):
        yield scheduler


@pytest.fixture
def workers(cluster):
    with closing(Workers(scheduler=cluster.address)) as workers:
        yield workers


@pytest.fixture
def copy(tmp_path):
    """A copy of the package's code, for a worker's PYTHONPATH."""
    root = tmp_path / "site/cecatlas"
    for folder in ("analytics", "models", "orchestration", "transforms"):
        unwanted = shutil.ignore_patterns("*.nb?")
        shutil.copytree(PACKAGE / folder, root / folder, ignore=unwanted)
    shutil.copy2(PACKAGE / "__init__.py", root)
    return root


def test_the_slurm_script_runs_a_study_on_a_closed_cluster_and_leaves_nothing(
    job, other_keys, tmp_path, until
):
    process, address, keys = job
    assert stat.S_IMODE(keys.stat().st_mode) == 0o700
    assert stat.S_IMODE((keys / "key.pem").stat().st_mode) == 0o600
    with dask.config.set(settings(keys)), Client(address, set_as_default=False) as client:
        client.wait_for_workers(1, timeout=60)
    processes = family(process)
    assert require_closed(processes, keys, other_keys) == ["Nanny", "Scheduler", "Worker"]
    (tmp_path / "go").touch()
    assert process.wait(300) == 0
    assert Home.locate(tmp_path / "atlas").open().read("FROM runs").height == 2
    assert not keys.exists()
    until(lambda: have_ended(processes), 10)


def test_the_slurm_script_leaves_nothing_when_its_time_is_up(job, until):
    process, _, keys = job
    processes = family(process)
    process.terminate()
    assert process.wait(60) != 0
    assert not keys.exists()
    until(lambda: have_ended(processes), 10)


def test_a_client_is_told_what_is_wrong_with_its_keys(scheduler, other_keys, tmp_path):
    tls, tcp = scheduler.address, scheduler.address.replace("tls", "tcp")
    for address, config, message in [
        (tls, {}, "needs keys"),
        (tls, settings(tmp_path), "cannot be read"),
        (tls, settings(other_keys), "does not have the same keys"),
        (tls, settings(other_keys, trusted=scheduler.keys), "does not have the same keys"),
        (tcp, {}, "its address starts with tls://"),
        (tcp, {"distributed.comm.require-encryption": True}, "Give a tls:// address"),
    ]:
        with dask.config.set(config), pytest.raises(InputError, match=message):
            results(Workers(scheduler=address))


def test_dagster_uses_the_keys_logs_why_it_waits_and_stores_nothing_of_a_refused_worker(
    cluster, other_keys, copy, home, warehouse, tmp_path, until
):
    (tmp_path / "tiny.toml").write_text(STUDY)
    config = {"study": str(tmp_path / "tiny.toml"), "scheduler": cluster.address}
    (tmp_path / "launch.py").write_text(f"""
import dagster as dg
from cecatlas.orchestration.defs.launch import STUDY_ASSETS, asset_definitions
from cecatlas.orchestration.home import Home
from cecatlas.orchestration.runtime.dagster_home import open_instance
from cecatlas.orchestration.runtime.resources import atlas
with open_instance(Home.locate()) as instance:
    instance.add_dynamic_partitions("study", ["tiny"])
    dg.materialize(
        asset_definitions(), {{"resources": {{"atlas": {{"config": {config!r}}}}}}}, instance,
        resources={{"atlas": atlas}}, partition_key="tiny",
        selection=dg.AssetSelection.assets("runs").upstream() & STUDY_ASSETS,
    )
""")
    with (copy / "transforms/optimizers/rng.py").open("a") as file:
        file.write("EDITED = True\n")
    errors = tmp_path / "errors"
    errors.touch()
    command = f"python {tmp_path}/launch.py 2> {errors}"
    with cluster.start(command, CECATLAS_HOME=str(home.root)) as run:
        until(lambda: run.poll() or "\nWaiting for a worker" in errors.read_text(), 120)
        with cluster.worker("edited", PYTHONPATH=str(copy.parent)) as worker:
            assert run.wait(60) != 0
            processes = family(cluster.process) + family(worker)
            assert require_closed(processes, cluster.keys, other_keys) == ["Scheduler", "Worker"]
    refusal = r"worker edited \(tls://.*\) was refused.* in transforms/optimizers/rng.py\. Stop"
    assert re.search(refusal, errors.read_text())
    assert warehouse.read("FROM runs").is_empty()
    with open_instance(home) as instance:
        log = [entry.user_message for entry in instance.all_logs(instance.get_run_ids()[0])]
    assert sum(line.startswith("Waiting for a worker") for line in log) == 1


def test_a_run_says_so_when_its_last_worker_leaves_and_goes_on_with_the_next(
    cluster, workers, tmp_path, capsys, until
):
    def task(value):
        (tmp_path / "began").touch()
        while not (tmp_path / "go").exists():
            time.sleep(0.05)
        return value

    with ThreadPoolExecutor(1) as thread, closing(workers):
        with cluster.worker("first"):
            answer = thread.submit(results, workers, task, [7])
            until((tmp_path / "began").exists, 60)
            assert "Waiting" not in capsys.readouterr().err
        until(lambda: "Waiting for a worker" in capsys.readouterr().err, 30)
        (tmp_path / "go").touch()
        with cluster.worker("second"):
            assert answer.result(60) == [7]
    assert "A worker has joined" in capsys.readouterr().err


def test_a_worker_that_joins_later_without_cecatlas_and_with_another_python_is_refused(
    cluster, workers
):
    with cluster.worker("sound"):
        assert results(workers) == [1, 2]
        with pytest.raises(ZeroDivisionError):
            results(workers, lambda value: value / 0)
    # Without `site`, Python does not find an editable installation.
    with cluster.worker("bare", "python -S", PYTHONPATH=sysconfig.get_path("purelib")):
        with pytest.raises(InputError, match=r"worker bare .* refused\. It has no cecatlas\."):
            results(workers)
        cluster.client.run(exec, "import sys; sys.version_info = (3, 99, 0)")
        with pytest.raises(InputError, match=r"It has Python 3\.99, and this run has Python 3\."):
            results(workers)


def test_a_worker_is_refused_while_its_files_or_its_imported_code_differ(cluster, workers, copy):
    def edit_and_import(_):
        with (copy / "transforms/wording.py").open("a") as file:
            file.write("EDITED = True\n")
        __import__("cecatlas.transforms.wording")

    check = copy / "orchestration/runtime/worker_check.py"
    check.unlink()
    with cluster.worker("older", PYTHONPATH=str(copy.parent)):
        with pytest.raises(InputError, match=r"differs .* in orchestration/runtime/worker_check"):
            results(workers)
        shutil.copy2(PACKAGE / check.relative_to(copy), check)
        assert results(workers) == [1, 2]
        with pytest.raises(InputError, match=r"differs .* in transforms/wording\.py"):
            results(workers, edit_and_import, [None])
        time.sleep(1)  # A file from the worker's first second is taken to be older than it.
        shutil.copy(PACKAGE / "transforms/wording.py", copy / "transforms")
        with pytest.raises(InputError, match=r"since it started, in cecatlas\.transforms\.wording"):
            results(workers)


def test_a_plain_address_works_and_a_lost_scheduler_is_reported():
    from distributed import LocalCluster

    options = {"host": "127.0.0.1", "dashboard_address": "127.0.0.1:0", "protocol": "tcp"}
    options |= {"worker_dashboard_address": "127.0.0.1:0", "threads_per_worker": 1}
    with (
        LocalCluster(n_workers=1, processes=False, **options) as plain,
        closing(Workers(scheduler=plain.scheduler_address)) as workers,
    ):
        assert results(workers) == [1, 2]
        plain.close()
        with pytest.raises(InputError, match="was lost"):
            results(workers)
