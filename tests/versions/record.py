"""Sample results of everything that has an explicit version. Run this file after raising one.

They are no evidence of being right. They only show when results change and a version does not.
"""

import json
import sys
from functools import partial
from pathlib import Path

import numpy as np

from cecatlas.orchestration.defs.landscapes import doe2vec, plan
from cecatlas.orchestration.defs.runs import plan as runs
from cecatlas.orchestration.defs.runs.work import compute_runs
from cecatlas.orchestration.study import load_study
from cecatlas.transforms import ela, suites
from cecatlas.transforms.doe2vec import find_encoder
from cecatlas.transforms.instances import InstanceSet
from cecatlas.transforms.optimizers import ALGORITHMS, minimize
from cecatlas.transforms.optimizers.auto.rule import PLANS, frozen_rule
from cecatlas.transforms.source_code import PACKAGE, hash_code
from cecatlas.transforms.suites.registry import built_in_suites

FILE = Path(__file__).with_name("results.json")
STUDY = {
    "name": "sample",
    "landscapes": {"problems": ["cec2022_f4_d10"], "samples": 1, "points_per_dimension": 20},
    "algorithms": {"problems": ["cec2022_f4_d10"], "algorithms": ["PSO"], "budget": 500},
}


def source_hash():
    folders = "transforms", "orchestration/defs/landscapes", "orchestration/defs/runs"
    return hash_code(file for folder in folders for file in (PACKAGE / folder).rglob("*.py"))


def versioned():
    """Map each name to its version, and to the function that samples its results."""
    evaluated = [suite for suite in built_in_suites().values() if not suite.results_only]
    return {
        **{name: (each.version, partial(optimise, name)) for name, each in ALGORITHMS.items()},
        **{suite.name: (suite.version, partial(evaluate, suite)) for suite in evaluated},
        "the rule of auto": (ALGORITHMS["auto"].version, learned_plans),
        "ela": (ela.VERSION, features),
        "instances and designs": (plan.VERSION, instance_values),
        "doe2vec": (doe2vec.VERSION, vectors),
        "seeds and checkpoints": (runs.VERSION, run_rows),
    }


def optimise(name):
    f = suites.problem("cec2022", 1, 10)
    return minimize(f, f.bounds, name, 3000, 1, checkpoints=[300, 1000, 3000]).trace


def learned_plans():
    return [list(PLANS).index(row["plan"]) for row in frozen_rule()["plans"]]


def evaluate(suite):
    firsts = {info.function: info for info in reversed(suite.standard.values())}
    functions = [suites.problem_from_key(info.key) for info in firsts.values()]
    shares = np.random.default_rng(0).random(max(len(f.lower) for f in functions))
    return [f([f.lower + shares[: len(f.lower)] * (f.upper - f.lower)]).item() for f in functions]


def features():
    X = np.random.default_rng(0).uniform(-5, 5, (300, 3))
    return list(ela.ela_features(X, (X**2 + np.cos(3 * X)).sum(axis=1) + X[:, 0]).values())


def landscape():
    (only,) = plan.LandscapePlan.of(load_study(STUDY)).values()
    return only


def instance_values():
    own = landscape()
    instances = InstanceSet(suites.problem_from_key(own.problem.key), own.compared()[::20])
    return instances.on_cec_box(own.designs()[0].points()).mean(axis=1)


def vectors():
    own, encoders = landscape(), dict.fromkeys(doe2vec.TRAINED, find_encoder(10))
    task = doe2vec.EncodingTask(own.problem, own.compared()[:2], encoders)
    return doe2vec.encode_instances(task)["value"][::8]


def run_rows():
    (only,) = runs.RunPlan.of(load_study(STUDY)).values()
    rows = compute_runs(only.tasks(done=only.runs - 1)[0])
    return [*rows["runs"]["seed"], *rows["checkpoints"]["evaluations"]]


def agree(found, recorded):
    return len(found) == len(recorded) and np.allclose(found, recorded, 1e-7, 1e-12, True)


def main():
    before = json.loads(FILE.read_text())["results"] if FILE.exists() else {}
    lines = []
    for name, (version, sample) in versioned().items():
        values = [float(f"{value:.10g}") for value in sample()]
        if name in before and before[name][0] == version and not agree(values, before[name][1]):
            sys.exit(f"The results of {name} have changed. Raise its version first.")
        lines.append(f"{json.dumps(name)}: {json.dumps([version, values])}")
    results = ",\n".join(lines)
    FILE.write_text(f'{{"source": "{source_hash()}", "results": {{\n{results}\n}}}}\n')


if __name__ == "__main__":
    main()
