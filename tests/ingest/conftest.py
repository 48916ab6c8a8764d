import numpy as np
import pytest

from cecatlas.models.change import Cause
from cecatlas.orchestration.defs.ingest.storing import dimension_first, storing
from cecatlas.orchestration.defs.results import losses
from cecatlas.transforms.readers import Options, read_results


@pytest.fixture(scope="session")
def put():
    """Write a CEC 2017 run matrix that ends in the given errors, or else the given text."""

    def write(path, content):
        path.parent.mkdir(parents=True, exist_ok=True)
        if isinstance(content, str):
            path.write_text(content, encoding="utf-8")
        else:
            np.savetxt(path, np.add.outer(np.arange(14.0)[::-1], content))
        return path

    return write


@pytest.fixture
def store(warehouse):
    """Store files as the asset does, and return the report."""

    def run(*paths, suite="cec2017", collection="c", **options):
        known = dimension_first(warehouse, collection)
        reading = read_results(paths, suite, Options(**options), known)
        change, lines = storing(warehouse, reading, collection)
        change.cause = Cause("ingest")
        warehouse.write(change)
        return "\n".join([*lines, *losses(warehouse, change.cause)])

    return run


@pytest.fixture
def errors(home):
    """The stored final errors by algorithm and problem."""

    def read():
        query = "SELECT algorithm || ' ' || problem, list(error ORDER BY run) FROM runs GROUP BY 1"
        return {key.replace("cec2017_", ""): v for key, v in home.open().read(query).rows()}

    return read
