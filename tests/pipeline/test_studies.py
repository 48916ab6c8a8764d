import polars as pl
import pytest

from cecatlas.models.change import Change
from cecatlas.orchestration.defs.landscapes.plan import LandscapePlan
from cecatlas.orchestration.defs.runs.plan import RunPlan
from cecatlas.orchestration.study import available_studies, find_study, load_study
from cecatlas.transforms.errors import InputError


def test_the_built_in_studies_have_the_papers_sizes(home):
    studies = {name: load_study(name, home) for name in available_studies(home)}
    plans = LandscapePlan.of(studies["transformations"]).values()
    assert sum(55 * len(plan.compared()) * len(plan.designs()) for plan in plans) == 22_506_000
    assert {len(plan.instances()) for plan in plans} == {341 + 1}
    runs = RunPlan.of(studies["algorithms"]).values()
    assert len(runs) == len(RunPlan.of(studies["algorithms-small"])) == 20 * 182
    assert sum(plan.runs * plan.budget for plan in runs) == pytest.approx(1.8e11, rel=0.05)
    assert len(studies["quick"].algorithms.algorithms) == 20


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("samples", "sampels", "unknown key `landscapes.sampels`. Did you mean `samples`"),
        ("f[1-4]_d2", "f13_d2", "No problem matches 'cec2022_f13_d2'"),
        ('"PSO"', '"PS0"', "Unknown algorithm 'PS0'"),
        ('"PSO"', '"DE"', "lists DE twice"),
        ("y_scaling", "z_scaling", "Unknown transformation 'z_scaling'"),
        ("y_scaling = [1]", "x_rotation = [5]", "has the trace 5"),
        ("y_scaling = [1]", "y_scaling = [nan]", "y_scaling` is nan"),
        ("runs = 2", 'runs = "2"', "`algorithms.runs` is '2'"),
        ("runs = 2", "runs = ", "line 11"),
        ("cec2022_f[1-4]_d2", "cec2011_f1_d6", "has no shift vector"),
        ("samples = 6", "points_per_dimension = 1000000", "the limit is"),
        ("samples = 6", 'safe_instances = {problems = ["*_d10"]}', "matches no problem"),
        ("samples = 6", 'rank_shifts = {algorithms = ["DE", "X"]}', "Unknown algorithm 'X'"),
        ("samples = 6", "rank_shifts = {run = 1}", "Did you mean `runs`"),
    ],
)
def test_a_fault_is_named(tmp_path, study_text, old, new, message):
    (tmp_path / "s.toml").write_text(study_text.replace(old, new))
    with pytest.raises(InputError) as refusal:
        load_study(tmp_path / "s.toml")
    assert message in str(refusal.value)


def test_a_bom_and_crlf_change_nothing(tmp_path, study_text):
    (tmp_path / "a.toml").write_text(study_text)
    (tmp_path / "b.toml").write_text(study_text, encoding="utf-8-sig", newline="\r\n")
    plain, marked = (load_study(tmp_path / name) for name in ("a.toml", "b.toml"))
    assert plain.model_dump() == marked.model_dump()


def test_a_refused_study_writes_nothing(cli, home, tmp_path, study_text):
    (tmp_path / "s.toml").write_text(study_text.replace("jSO", "jS0"))
    assert cli.refusal("run", "s.toml").count("\n") == 1
    assert not home.root.exists()


def test_a_stored_study_is_not_taken_for_a_built_in_one_of_its_name(home, warehouse):
    own = load_study(
        {"name": "quick", "algorithms": {"problems": ["*_f1_d10"], "algorithms": ["DE"]}}
    )
    row = {"study": "quick", "description": "", "seed": 1, "definition": own.model_dump_json()}
    assert find_study("quick", home, warehouse).landscapes
    warehouse.write(Change().insert("studies", pl.DataFrame([row])))
    assert find_study("quick", home, warehouse).model_dump() == own.model_dump()
