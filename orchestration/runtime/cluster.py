"""Sending tasks to a Dask cluster, whose workers must have this process's code."""

import inspect
from collections.abc import Callable, Collection
from concurrent.futures import FIRST_COMPLETED, Executor, Future, wait
from functools import cache, partial
from typing import Any

import cloudpickle
import dagster as dg
from distributed import Client, Security
from distributed.comm.core import CommClosedError

from ...transforms.errors import InputError
from ...transforms.wording import listing
from . import worker_check
from .progress import announce

_CONNECT_SECONDS = 15
_POLL_SECONDS = 1
_KEYS_ADVICE = (
    "Set the DASK_DISTRIBUTED__COMM__TLS__* variables to the keys that the scheduler was started "
    "with, as docs/cluster.md shows."
)
# Any Python can unpickle `eval` and text, whatever it has installed.
_CHECKED_CALL = "exec(source, scope := {}) or scope['run_checked'](expected, call)"


class Cluster(Executor):
    """A connection to a Dask scheduler. The keys for TLS come from Dask's own configuration."""

    def __init__(self, address: str) -> None:
        self._address = address
        self._source, self._files = _own_code()
        self._fingerprint = worker_check.fingerprint(self._files)
        self._client: Any = _connect(address)
        self._executor: Executor = self._client.get_executor(pure=False)
        self._is_waiting = False

    def count_threads(self) -> int:
        """Ask the scheduler how many tasks its workers can run at once."""
        if self._client.status != "running":
            raise self._lost()
        try:
            return sum(self._client.nthreads().values())
        except OSError:
            raise self._lost() from None

    def submit(self, fn: Callable[..., Any], /, *args: Any, **kwargs: Any) -> Future[Any]:
        """Send a call. Its future raises `InputError` if a worker with other code is given it."""
        # As bytes, the call is unpickled only by a worker that has passed the check.
        call = cloudpickle.dumps(partial(fn, *args, **kwargs))
        names = {"source": self._source, "expected": self._fingerprint, "call": call}
        checked: Future[Any] = Future()
        sent = self._executor.submit(partial(eval, _CHECKED_CALL, names))
        sent.add_done_callback(partial(self._settle, checked))
        return checked

    def finished(self, futures: Collection[Future[Any]]) -> set[Future[Any]]:
        """Wait a moment for some futures to finish, and say so if there is no worker for them."""
        done = wait(futures, _POLL_SECONDS, FIRST_COMPLETED).done
        is_waiting = not done and not self.count_threads()
        if is_waiting and not self._is_waiting:
            _tell(
                f"Waiting for a worker: the Dask scheduler at {self._address} has none. The run "
                "goes on when one joins."
            )
        elif self._is_waiting and not is_waiting:
            _tell("A worker has joined, and the run goes on.")
        self._is_waiting = is_waiting
        return done

    def shutdown(self, wait: bool = True, *, cancel_futures: bool = False) -> None:
        """Disconnect. The scheduler drops this run's tasks, and it and its workers stay."""
        self._client.close()

    def _settle(self, checked: Future[Any], sent: Future[Any]) -> None:
        if sent.cancelled():
            checked.set_exception(self._lost())
        elif (error := sent.exception()) is not None:
            checked.set_exception(error)
        else:
            mismatch, result = sent.result()
            if mismatch:
                checked.set_exception(_refusal(self._files, **mismatch))
            else:
                checked.set_result(result)

    def _lost(self) -> InputError:
        return InputError(
            f"The connection to the Dask scheduler at {self._address} was lost. What had finished "
            "is stored: run again when the scheduler is back."
        )


@cache
def _own_code() -> tuple[str, dict[str, str]]:
    """Read the check and the hashes once, so that a later edit is not taken for running code."""
    return inspect.getsource(worker_check), worker_check.hash_files()


def _connect(address: str) -> Client:
    security, is_tls = Security(), address.startswith("tls://")
    try:
        has_keys = security.get_connection_args("client")["ssl_context"] is not None
    except OSError as error:
        raise InputError(
            f"The keys for {address} cannot be read: {error}. {_KEYS_ADVICE}"
        ) from None
    if is_tls and not has_keys:
        raise InputError(f"The Dask scheduler at {address} needs keys. {_KEYS_ADVICE}")
    if security.require_encryption and address.startswith("tcp://"):
        raise InputError(
            f"Dask is set to require encryption, and {address} has none. Give a tls:// address, "
            "or unset DASK_DISTRIBUTED__COMM__REQUIRE_ENCRYPTION."
        )
    try:
        return Client(address, timeout=_CONNECT_SECONDS, set_as_default=False, security=security)
    except CommClosedError as error:
        if is_tls:
            raise InputError(
                f"The Dask scheduler at {address} does not have the same keys. {_KEYS_ADVICE}"
            ) from None
        raise InputError(
            f"The Dask scheduler at {address} closed the connection ({error}). If it has keys, "
            f"its address starts with tls://. {_KEYS_ADVICE}"
        ) from None
    except (OSError, RuntimeError, ValueError) as error:
        raise InputError(f"No Dask scheduler answers at {address}: {error}") from None


def _refusal(
    own: dict[str, str], worker: str, python: str, files: dict[str, str], replaced: list[str]
) -> InputError:
    """Say how a worker differs from this process, whose files have the hashes `own`."""
    reasons = []
    if python != (own_python := worker_check.python_version()):
        reasons.append(f"It has Python {python}, and this run has Python {own_python}.")
    different = sorted(name for name in own | files if own.get(name) != files.get(name))
    if not files:
        reasons.append("It has no cecatlas.")
    elif different:
        reasons.append(f"Its cecatlas differs from this run's in {listing(different)}.")
    elif replaced:
        reasons.append(f"Its cecatlas has changed since it started, in {listing(replaced)}.")
    return InputError(
        f"The worker {worker} was refused. {' '.join(reasons)} Stop that worker, or start it again "
        "with the same Python and cecatlas as this run, and then run again."
    )


def _tell(message: str) -> None:
    announce(message)
    dg.get_dagster_logger().info(message)
