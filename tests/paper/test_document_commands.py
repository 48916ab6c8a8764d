"""`--out` writes a document that pdflatex compiles, with nothing beyond its pages."""

import re
import subprocess

import pytest

SEARCH = """
def search(f, bounds, budget, rng):
    while True:
        f(rng.uniform(*bounds.T, (500, len(bounds))))
"""


def compiled(folder):
    """The PDF's text, after the four usual passes."""
    latex = ["pdflatex", "-halt-on-error", "-interaction=nonstopmode", "comparison"]
    for command in (latex, ["bibtex", "comparison"], latex, latex):
        log = subprocess.run(command, cwd=folder, capture_output=True, text=True, errors="replace")
        assert log.returncode == 0, log.stdout[-2000:]
    assert re.findall(r"Overfull.*|Float too large.*|.*undefined.*", log.stdout) == []
    reading = ["pdftotext", "-layout", "comparison.pdf", "-"]
    return subprocess.run(reading, cwd=folder, capture_output=True, text=True, check=True).stdout


@pytest.mark.slow
@pytest.mark.usefixtures("latex")
def test_the_field_of_2022_compiles_and_names_the_repair_that_decides_it(cli, shared, tmp_path):
    cli("ingest", shared / "results/cec2022-official", "--suite", "cec2022")
    cli("compare", "cec2022", "--out", tmp_path / "paper", "--with-clusters")
    text = compiled(tmp_path / "paper")
    assert all(words in text for words in ("186394.0", "173,463.5", "Nearest pairs"))
    assert "complexity" not in text


@pytest.mark.slow
@pytest.mark.usefixtures("latex")
def test_an_odd_name_among_the_shipped_runs_compiles_in_both_sizes(cli, tmp_path):
    (tmp_path / "mine.py").write_text(SEARCH)
    mine, folder = f"My_100%&Co={tmp_path}/mine.py:search", tmp_path / "paper"
    cli("benchmark", mine, "--suite", "cec2022", "--budget", "100D", "--out", folder)
    narrow = "".join(rf"\input{{figures/{f.stem}}}" for f in folder.glob("figures/*one_column.tex"))
    document = folder / "comparison.tex"
    document.write_text(document.read_text().replace(r"\clearpage", narrow + r"\clearpage"))
    text = compiled(folder)
    assert all(words in text for words in ("100%&Co", "Algorithm complexity", "Storn"))
    header = re.findall(
        r"^problem & (.*) \\\\$", (folder / "tables/means_cec2022_d10.tex").read_text(), re.M
    )
    assert len({name for line in header for name in line.split(" & ")}) == 21
