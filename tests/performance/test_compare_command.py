import csv
import json

import openpyxl
import polars as pl
import pytest
from typer.testing import CliRunner

from cecatlas.analytics.performance.loading import load_rank_matrix, load_settings
from cecatlas.models.change import Change
from cecatlas.orchestration.cli.commands.compare import app
from cecatlas.orchestration.home import Home
from cecatlas.transforms.errors import InputError

F1, F3, F4 = (f"cec2017_f{function}_d10" for function in (1, 3, 4))
LOW, HIGH = [1, 2, 3, 4, 5, 6], [11, 12, 13, 14, 15, 16]
ODD = "=SUM(A1)&[red]_50%|"


@pytest.fixture(scope="module")
def compare(tmp_path_factory, store, field):
    home = Home.locate(tmp_path_factory.mktemp("compare"))
    warehouse = home.open()
    official = {"jSO": {F1: LOW, F3: LOW, F4: LOW}, ODD: {F1: HIGH, F3: LOW, F4: HIGH}}
    store(warehouse, "field", field(official))
    store(warehouse, "mine", field({"jSO": {F1: HIGH, F3: [0] * 6}}), origin="study")
    store(warehouse, "apart", field({"problem": {"p": [1]}}))
    texts = dict.fromkeys(("family", "implementation", "source", "fidelity", "parameters"), "")
    ours = pl.DataFrame([{"algorithm": "jSO", "reconstruction": True, **texts}])
    warehouse.write(Change().insert("algorithms", ours))

    def run(*arguments):
        words = [*map(str, arguments), "--home", str(home.root)]
        return CliRunner().invoke(app, words, catch_exceptions=False).stdout

    return run


def test_the_ranking_and_tests_are_printed_with_names_as_typed(compare):
    text = compare("field", "--show", "all")
    lines = [" ".join(line.split()) for line in text.splitlines()]
    assert any(line.startswith("jSO 1 100.0000 1.1667") for line in lines)
    assert f"{ODD} 2 1 0 0.833" in lines
    assert lines[0] == "Ranking by mean rank; mean ranks over 3 problems"
    assert "Friedman: statistic 2.00" in text
    assert "†" not in text


def test_a_whole_competition_is_ordered_by_its_official_score(home, warehouse, store, field):
    """A wins more pairs of runs, while its one bad run makes its mean the worse."""
    keys = [f"cec2022_f{function}_d{size}" for function in range(1, 13) for size in (10, 20)]
    runs = {"A": [1] * 29 + [1000], "B": [2] * 30}
    store(warehouse, "all", field({name: dict.fromkeys(keys, runs[name]) for name in runs}))
    text = CliRunner().invoke(app, ["all", "--format", "csv", "--home", str(home.root)]).stdout
    assert text.splitlines()[1].startswith(f"A,1,{24 * 29 * 30}.0,2.0000")


def test_another_collection_joins_on_shared_problems_with_its_daggers(compare):
    text = compare("field", "--with", "mine", "--focus", "jso (mine)", "--show", "all")
    assert "mean ranks over 2 problems" in text
    assert "jSO† (mine) against each rival" in text
    assert text.startswith("jSO† (mine) has 2 of the field's 3 problems")
    assert all("† Our reconstruction" in table for table in text.split("\n\n") if "†" in table)


def test_flags_override_the_settings_and_skip_problems(compare):
    rows = json.loads(compare("field", "--threshold", 20, "--format", "json"))
    assert [row["mean rank"] for row in rows] == [1.5, 1.5]
    rows = json.loads(compare("field", "--skip", "*_f3_*", "--format", "json"))
    assert [row["mean rank"] for row in rows] == [1, 2]


def test_latex_and_markdown_keep_names_as_text(compare, tmp_path):
    compare("field", "--output", tmp_path / "new" / "tables.TEX")
    latex = (tmp_path / "new" / "tables.TEX").read_text(encoding="utf-8")
    assert r"problem & jSO & =SUM(A1)\&{[}red{]}\_50\%\textbar{} \\" in latex
    assert r"F1 & 3.500e+00 $\pm$ 1.871e+00 & 1.350e+01 $\pm$ 1.871e+00 + \\" in latex
    assert r"F1 & 1.000e+00 & 6.000e+00 & 3.500e+00 & 3.500e+00 & 1.871e+00 \\" in latex
    assert latex.isascii()
    markdown = compare("field", "--focus", ODD, "--format", "markdown")
    assert r"| problem | =SUM(A1)\&\[red\]\_50%\| | jSO |" in markdown
    assert "| losses (−) |  | 2 |" in markdown


def test_spreadsheets_hold_numbers_and_text_but_no_formula(compare, tmp_path):
    compare("field", "--with", "mine", "--focus", "jSO", "--output", tmp_path / "t.xlsx")
    workbook = openpyxl.load_workbook(tmp_path / "t.xlsx")
    cells = [cell for sheet in workbook for row in sheet.iter_rows() for cell in row]
    assert {cell.data_type for cell in cells if cell.value == ODD} == {"s"}
    assert "f" not in {cell.data_type for cell in cells}
    assert workbook["statistics_cec2017_d10"]["E2"].value == 3.5
    assert "n/a" in [cell.value for cell in workbook["means_cec2017_d10"][4]]

    compare("field", "--with", "mine", "--output", tmp_path / "t.csv")
    lines = (tmp_path / "t_ranking.csv").read_text(encoding="utf-8-sig").splitlines()
    names = [row[0] for row in csv.reader(lines)]
    assert f"'{ODD}" in names
    assert names[-1].startswith("† Our reconstruction")


def test_saved_settings_reach_the_stored_tables(home, warehouse, store, field):
    store(warehouse, "field", field({"A": {F1: LOW}, "B": {F1: HIGH}}))
    words = ["field", "--threshold", "20", "--save", "--home", str(home.root)]
    CliRunner().invoke(app, words, catch_exceptions=False)
    assert load_settings(warehouse, "field").threshold == 20
    assert load_rank_matrix(warehouse, "field").ranks.tolist() == [[1.5, 1.5]]


def test_a_lone_algorithm_gets_its_own_tables(compare):
    assert "| p | 1.000e+00 ± n/a |" in compare("apart", "--format", "markdown")


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["feld"], "no collection 'feld'. Choose from: apart, field, mine"),
        (["field", "--with", "x"], "no collection 'x'"),
        (["field", "--with", "field"], "named twice"),
        (["mine", "--with", "apart", "--skip", F1], "No problem has a result from every algorithm"),
        (["field", "--with", "apart", "--focus", "problem"], "none of the field's 3 problems"),
        (["field", "--algorithm", "DE"], "no algorithm 'DE'"),
        (["field", "--algorithm", "jSO", "--save"], "Drop --with"),
        (["field", "--show", "win"], "no table 'win'. Choose from: all, ranking, wins"),
        (["mine", "--save"], "is a study"),
        (["field", "--with", "mine", "--save"], "Drop --with"),
        (["field", "--focus", "DE"], "no algorithm 'DE'"),
        (["field", "--skip", "f2"], "No problem matches 'f2'"),
        (["field", "--skip", "*"], "Every problem"),
        (["field", "--svd-rank", "0"], "--svd-rank cannot be 0"),
        (["field", "--threshold", "nan"], "--threshold cannot be nan"),
        (["field", "--output", "tables.pdf"], "End its name in .tex, .md, .csv, .xlsx"),
    ],
)
def test_a_bad_request_is_refused_by_name(compare, arguments, message):
    with pytest.raises(InputError, match=message):
        compare(*arguments)
