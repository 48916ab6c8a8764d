import dagster as dg
import pytest

from cecatlas import Atlas
from cecatlas.orchestration.defs.launch import STUDY_ASSETS
from launching import materialize

OPTIMIZERS = """
def search(f, bounds, budget, rng):
    f(rng.uniform(*bounds.T, (budget, len(bounds))))


def other(f, bounds, budget, rng):
    f(rng.uniform(*bounds.T, (budget, len(bounds))) / 2)
"""


@pytest.fixture
def atlas(home, warehouse):
    return Atlas(home.root, workers=1)


@pytest.fixture
def ingest(atlas, tmp_path):
    """Ingest a table of {algorithm: {function: {run: error}}}, and return what is said."""

    def run(name, errors):
        rows = [
            f"{algorithm},{function},10,{run},{error}\n"
            for algorithm, functions in errors.items()
            for function, runs in functions.items()
            for run, error in runs.items()
        ]
        (file := tmp_path / name).write_text(
            "algorithm,function,dimension,run,error\n" + "".join(rows)
        )
        return atlas.ingest(file, "cec2022").text

    return run


@pytest.fixture
def study(home, warehouse, tmp_path):
    """Write a study's `[algorithms]` to a file, make and rank its runs, and return the notes."""

    def run(section, file="mine.toml", name="mine", seed=1):
        (path := tmp_path / file).write_text(
            f'name = "{name}"\nseed = {seed}\n[algorithms]\n{section}'
        )
        ranked = dg.AssetSelection.assets("studies", "scores", "oracle").upstream() & STUDY_ASSETS
        return "\n".join(materialize(ranked, home, study=path, workers=1))

    return run


@pytest.fixture
def benchmark(atlas, tmp_path):
    """Benchmark one of two optimisers under the label A, and return what is said."""
    (file := tmp_path / "opt.py").write_text(OPTIMIZERS)

    def run(function="search", **options):
        settings = {"dimension": 10, "budget": "100D", "runs": 2, "against": "DE"} | options
        result = atlas.benchmark(
            {"A": f"{file}:{function}"}, "cec2022", centre_bias=False, **settings
        )
        return " ".join(result.text.split())

    return run
