"""The parts of a comparison section, on fields whose answers are known."""

import re

import numpy as np
import openpyxl
import polars as pl
import pytest

from cecatlas.analytics.paper import latex
from cecatlas.analytics.paper.comparison import Comparison, Origin
from cecatlas.analytics.paper.folder import write_section
from cecatlas.analytics.paper.references import algorithm_key, entries
from cecatlas.analytics.paper.tables import post_hoc
from cecatlas.analytics.performance.analysis import Analysis
from cecatlas.analytics.performance.results import Results
from cecatlas.analytics.performance.verdict import verdict_lines
from cecatlas.transforms.optimizers import ALGORITHMS
from cecatlas.transforms.suites.registry import built_in_suites

# Mine wins p1 and p2 in every run, and loses p3 in every run.
OFFSETS = {"=Mine": [0, 0, 20], "DE": [10, 10, 10]}


def comparison(offsets=OFFSETS):
    rows = [
        (name, f"p{problem + 1}", run, offset + run, 500)
        for name, own in offsets.items()
        for problem, offset in enumerate(own)
        for run in range(1, 6)
    ]
    runs = pl.DataFrame(rows, ["algorithm", "problem", "run", "error", "budget"], orient="row")
    origins = dict.fromkeys(offsets, Origin("files"))
    return Comparison(Analysis(Results(runs)), {n: n for n in offsets}, "=Mine", origins)


@pytest.fixture(scope="module")
def section(tmp_path_factory):
    folder = tmp_path_factory.mktemp("section")
    return folder, write_section(comparison(), folder)


def test_post_hoc_tests_give_demsars_example():
    # Section 3.2.2: C4.5 against its three variants, on 14 data sets.
    p, holm = post_hoc(np.array([3.143, 2.000, 2.893, 1.964]), 0, 14)
    assert p[1:] == pytest.approx([0.019, 0.607, 0.016], abs=0.002)
    assert holm[1:] == pytest.approx([3 * p[3], p[2], 3 * p[3]])


def test_the_table_of_means_has_bold_cells_marks_and_a_tally(section):
    rows = (section[0] / "tables/means_problems.tex").read_text().splitlines()
    assert r"p1 & \textbf{3.000e+00 $\pm$ 1.581e+00} & 1.300e+01 $\pm$ 1.581e+00 + \\" in rows
    assert r"p3 & 2.300e+01 $\pm$ 1.581e+00 & \textbf{1.300e+01 $\pm$ 1.581e+00 $-$} \\" in rows
    assert r"+/=/$-$ &  & 2/0/1 \\" in rows


def test_the_workbook_has_the_same_cells_as_text(section):
    sheet = openpyxl.load_workbook(section[0] / "tables.xlsx")["means_problems"]
    assert (sheet["B1"].value, sheet["B1"].data_type) == ("=Mine", "s")
    assert [sheet[cell].font.b for cell in ("B2", "C2", "B4", "C4")] == [True, False, False, True]


def test_the_set_up_states_the_facts_and_cites_what_the_bibliography_holds(section):
    folder, lines = section
    setup = (folder / "setup.tex").read_text()
    assert all(fact in setup for fact in ("3 problems", "5 runs", "500 evaluations", "0.05"))
    cited = set(re.findall(r"\\cite\{(.*?)\}", setup))
    assert cited == set(re.findall(r"@\w+\{(.*?),", (folder / "references.bib").read_text()))
    assert {"alg:de", "test:holm"} < cited
    assert any("Convergence curves are left out" in line for line in lines)
    assert not list(folder.glob("*/*cluster*"))


def test_a_second_call_keeps_what_the_user_wrote_and_removes_what_is_stale(tmp_path):
    write_section(comparison(), tmp_path)
    (tmp_path / "setup.tex").write_text("my words")
    (tmp_path / "notes.txt").write_text("mine")
    write_section(comparison({"=Mine": [0, 0, 20]}), tmp_path)
    assert (tmp_path / "setup.tex.bak").read_text() == "my words"
    assert (tmp_path / "notes.txt").exists()
    assert not list(tmp_path.glob("*/friedman*"))


def test_every_optimiser_and_suite_has_a_reference():
    keys = [*map(algorithm_key, ALGORITHMS), *(f"suite:{name}" for name in built_in_suites())]
    assert set(keys) <= set(entries())


def test_any_name_becomes_text_that_pdflatex_can_print():
    assert latex.text("(μ+λ)_é 迸%") == r"($\mu$+$\lambda$)\_é (U+8FF8)\%"


def test_the_verdict_gives_the_margin_and_says_that_three_problems_prove_nothing():
    field = comparison()
    lead, significance = verdict_lines(field.tables, field.labels)
    assert "=Mine leads by mean rank over 3 problems, with 1.33. That is 0.33 ahead of DE" in lead
    assert significance.startswith("The lead is not significant")
