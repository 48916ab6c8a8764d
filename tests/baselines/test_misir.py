"""The shipped runs of Mısır's protocol."""

from cecatlas import data
from cecatlas.models import reference
from cecatlas.orchestration.defs.runs.plan import RunPlan
from cecatlas.orchestration.defs.runs.shipped import shipped_units
from cecatlas.orchestration.study import load_study

STUDY = "baselines-misir"


def budgets(study):
    plans = RunPlan.of(load_study(study)).values()
    return {(plan.algorithm, plan.problem.key): plan.budget for plan in plans}


def test_they_have_the_papers_optimisers_problems_and_budgets():
    assert budgets(STUDY) == budgets("algorithms")


def test_a_copy_with_51_runs_finds_at_least_15_of_each_in_the_package(tmp_path):
    text = (data.STUDIES / f"{STUDY}.toml").read_text()
    copy = tmp_path / "full.toml"
    copy.write_text(text.replace(STUDY, "full").replace("runs = 15", "runs = 51"))
    plans = RunPlan.of(load_study(copy))
    assert {plan.runs for plan in plans.values()} == {51}
    found = shipped_units(plans)
    assert len(found) == 20 * 182
    assert set(found["runs"]) == {15, 30}


def test_they_stand_in_for_a_suite_that_has_no_study_of_its_own(atlas):
    assert list(reference.collections("cec2011")) == list(reference.collections("misir")) == [STUDY]
    assert STUDY not in reference.collections("cec2017")
    # This seed draws a problem in five dimensions, whose runs are short.
    rows = atlas.verify_baselines(1, "cec2020", seed=5).verification
    assert rows["problem"].str.starts_with("cec2020").all()
    assert rows["agrees"].all()
