import json
import re

import altair as alt
import duckdb
import polars as pl
import pytest

from cecatlas.analytics.report.build import build_report, stale_pages
from cecatlas.analytics.report.export import try_export
from cecatlas.analytics.report.page import Page
from cecatlas.analytics.report.parts import Figure
from cecatlas.analytics.report.sections import sections_of
from cecatlas.models.errors import WarehouseError
from cecatlas.orchestration.home import Home

STUDY = """
name = "both"
[landscapes]
problems = ["cec2022_f[146]_d10"]
samples = 5
points_per_dimension = 30
[landscapes.levels]
x_translation = [1, 50]
x_rotation = [0]
y_scaling = [-1, 1]
[landscapes.trust]
normalizations = ["minmax"]
[landscapes.safe_instances]
problems = ["*_f4_*"]
count = 2
designs = 5
max_shift = 4.0
[landscapes.rank_shifts]
algorithms = ["DE", "PSO", "TAPSO"]
runs = 1
budget = 200
[algorithms]
problems = ["cec2022_f[146]_d10", "cec2014_f[25]_d10"]
algorithms = ["DE", "SADE", "HARD-DE", "PSO", "CLPSO", "TAPSO"]
runs = 3
budget = 500
"""
FIGURES = {
    "study": "landscapes transformed_example random_traces rotation_traces umap cosine_matrix "
    "ks_curves emd_curves doe2vec_curves doe2vec_raw_curves sensitivity stability_and_power "
    "normalizations instance_freedom rank_shifts",
    "collection": "rank_distributions mean_ranks oracle_picks critical_difference pairwise_tests "
    "budget_ranks aocc rank_map_cec2014_d10 rank_map_cec2022_d10 "
    "ecdf convergence_cec2014_d10 convergence_cec2022_d10 algorithm_dendrogram problem_dendrogram "
    "problem_map cluster_shares set_correlations selector_scores portfolio_curve contributions "
    "wins_cec2014_d10 wins_cec2022_d10 reduction_curve score_cec2022",
}
ODD_NAMES = ["<b>x</b>", '</script><img src=x> "it\'s" $name {{7*7}} \\']


@pytest.fixture(scope="module")
def reported(tmp_path_factory, run_study):
    home = Home.locate(tmp_path_factory.mktemp("report") / "atlas")
    run_study(home, STUDY)
    return home


@pytest.mark.parametrize("kind", FIGURES)
def test_every_figure_is_drawn_offline_without_a_complaint_or_a_spoilt_label(
    reported, reader, kind
):
    folder = reported.report / f"{kind}-both"
    names = reader.read(folder / "index.html")
    # Running times are drawn only where the runs happen to give fine enough checkpoints.
    certain = {name for name in names if not name.startswith("running_times_")}
    assert (certain, reader.faults) == (set(FIGURES[kind].split()), [])
    for name in names:
        assert reader.label_faults(folder / f"{name}.svg") == [], name
        assert (folder / f"{name}.pdf").read_bytes().startswith(b"%PDF")


@pytest.mark.parametrize("kind", FIGURES)
def test_the_code_under_an_item_gives_its_rows_and_its_chart_is_valid(reported, kind):
    sections = sections_of(Page(reported.open(), kind, "both")).values()
    with duckdb.connect(reported.database, read_only=True) as connection:
        for item in (item for section in sections for item in section.items):
            names = {}
            if item.rows.language == "SQL":
                names["rows"] = connection.sql(item.rows.code).pl()
            else:
                exec(item.rows.code, names)
            assert names["rows"].equals(item.rows.frame), item.name
            if isinstance(item, Figure):
                alt.Root.validate(item.chart.to_dict(validate=False))


def test_the_filter_and_the_tooltips_work(reported, reader):
    reader.read(reported.report / "study-both/index.html")
    tab, chart = reader.tab, reader.tab.locator("#cosine_matrix .chart[data-drawn]")
    cells = chart.locator(".mark-rect.role-mark path")
    cells.first.hover(force=True)
    assert "cec2022_f" in tab.locator("#vg-tooltip-element.visible").inner_text()
    assert cells.count() == 3 * 2
    tab.locator("#filter label[title=cec2022_f4_d10]").click()
    chart.scroll_into_view_if_needed()
    chart.wait_for()
    assert (cells.count(), reader.faults) == (2, [])


def test_a_problem_keeps_its_colour(reported):
    text = (reported.report / "study-both/index.html").read_text()
    scales = re.findall(
        r'"field":"problem","legend":{[^}]*},"scale":({"domain":[^}]*"#[^}]*})', text
    )
    pairs = {
        pair for scale in map(json.loads, scales) for pair in zip(*scale.values(), strict=True)
    }
    assert len(scales) >= 6
    assert len(pairs) == len(dict(pairs)) == len({colour for _, colour in pairs}) == 3


def test_a_reconstruction_is_marked_and_explained_in_each_file(reported):
    svg = (reported.report / "collection-both/mean_ranks.svg").read_text()
    assert "TAPSO†" in svg
    assert "† Our reconstruction" in svg


def test_only_a_stale_page_is_built_again(reported):
    assert build_report(reported.open(), reported.report) == []
    (reported.report / "collection-both/ecdf.csv").unlink()
    assert build_report(reported.open(), reported.report) == ["collection-both"]


@pytest.mark.slow
def test_odd_names_on_one_problem_show_as_typed(cli, home, reader, tmp_path):
    rows = {"algorithm": ODD_NAMES * 2, "function": 1, "dimension": 10, "run": [1, 1, 2, 2]}
    pl.DataFrame(rows | {"error": [1.0, 2, 1.5, 3]}).write_csv(tmp_path / "runs.csv")
    cli("ingest", tmp_path / "runs.csv", "--suite", "cec2017", "--collection", "<i>two</i>")
    assert home.report.as_uri() in cli("report", "--workers", 1)
    [page] = home.report.glob("*/index.html")
    assert "critical_difference" in reader.read(page)
    labels = reader.tab.locator("#mean_ranks svg text").all_text_contents()
    assert set(ODD_NAMES) < set(labels)
    assert "Best algorithm: <b>x</b>" in reader.tab.locator("#findings").inner_text()
    assert (reader.tab.locator("main :is(b, i)").count(), reader.faults) == (0, [])


def test_an_empty_warehouse_says_what_to_do(warehouse, home, reader):
    build_report(warehouse, home.report)
    assert (reader.read(home.report / "index.html"), reader.faults) == ([], [])
    assert "cecatlas run" in reader.tab.locator("main").inner_text()


def test_one_original_on_one_design_gives_a_page(home, run_study, reader):
    run_study(home, '[landscapes]\nproblems = ["cec2022_f1_d2"]\nsamples = 1\nlevels = {}')
    assert "landscapes" in reader.read(home.report / "study-study/index.html")
    assert reader.faults == []


# What reaches beyond the window, outside the boxes that scroll.
CUT_OFF = """() => [...document.querySelectorAll("main *")]
  .filter((e) => !e.closest(".scroll table, pre code, svg *") && e.checkVisibility())
  .filter((e) => e.getBoundingClientRect().right > innerWidth + 1)
  .map((e) => e.closest("[id]")?.id + " " + e.tagName)"""


@pytest.mark.parametrize(
    ("kind", "width"),
    [
        ("collection", 390),
        *(pytest.param("collection", width, marks=pytest.mark.slow) for width in (1024, 1280)),
        *(pytest.param("study", width, marks=pytest.mark.slow) for width in (390, 1024, 1280)),
    ],
)
def test_nothing_is_cut_off_or_overlaps_at_any_width(reported, reader, kind, width):
    reader.tab.set_viewport_size({"width": width, "height": 900})
    reader.read(reported.report / f"{kind}-both/index.html")
    assert (reader.tab.evaluate(CUT_OFF), reader.faults) == ([], [])
    assert reader.drawn_label_faults() == []
    for page in ("index.html", "leaderboards.html"):
        reader.read(reported.report / page)
        assert (reader.tab.evaluate(CUT_OFF), reader.faults) == ([], [])


def test_a_chosen_algorithm_is_highlighted_and_back_restores_each_choice(reported, reader):
    tab = reader.tab
    tab.goto((reported.report / "collection-both/index.html").as_uri())
    tab.locator("#by-problem tbody button", has_text="CLPSO").click()
    assert tab.locator("#by-problem tr.chosen th").inner_text() == "CLPSO"
    assert reader.settled("#mean_ranks .chart").locator("text.chosen").text_content() == "CLPSO"
    query = "SELECT problem FROM ranks WHERE algorithm = 'CLPSO' QUALIFY rank = max(rank) OVER ()"
    worst = tab.locator("#chosen-algorithm .worst button").first
    problem = worst.inner_text()
    assert problem in reported.open().read(query)["problem"]
    worst.click()
    assert tab.locator("#chosen-problem h3").inner_text() == problem
    lines = reader.settled("[data-kind=curves]").locator(".mark-line.role-mark path")
    widths = lines.evaluate_all("lines => lines.map((line) => line.getAttribute('stroke-width'))")
    assert sorted(widths) == ["1"] * 5 + ["3"]
    assert reader.settled("[data-kind=boxes]").locator(".mark-rect.role-mark path").count() >= 6

    box = tab.locator("#filter input[value=cec2022_f4_d10]")
    tab.locator("#filter label[title=cec2022_f4_d10]").click()
    tab.locator("nav a.home").click()
    tab.go_back()
    assert not box.is_checked()
    assert tab.locator("nav select").input_value() == "CLPSO"
    tab.go_back()
    assert (box.is_checked(), reader.faults) == (True, [])


def test_the_keyboard_reaches_every_control_and_sorts_the_results(reported, reader):
    tab = reader.tab
    tab.goto((reported.report / "collection-both/index.html").as_uri())
    unreachable = """() =>
      [...document.querySelectorAll("a, button, select, input, summary, .scroll")]
      .filter((e) => e.checkVisibility())
      .filter((e) => (e.focus(), document.activeElement !== e || e.tabIndex < 0))
      .map((e) => e.outerHTML)"""
    assert tab.evaluate(unreachable) == []
    tab.locator("#by-problem thead button", has_text="F5").focus()
    query = "SELECT label FROM run_statistics JOIN entrants USING (collection, algorithm) "
    query += "WHERE problem = 'cec2014_f5_d10' ORDER BY mean"
    by_mean = reported.open().read(query)["label"].to_list()
    for expected in (by_mean, by_mean[::-1]):
        tab.keyboard.press("Enter")
        assert tab.locator("#by-problem tbody th").all_inner_texts() == expected
    assert reader.faults == []


def test_the_verdict_comes_first_with_its_caution_and_terms_are_explained_once(reported, reader):
    leader = reported.open().read(
        "SELECT label FROM scores JOIN entrants USING (collection, algorithm) "
        "WHERE scheme = 'mean_rank' ORDER BY score, algorithm LIMIT 1"
    )
    for page in ("index.html", "collection-both/index.html"):
        reader.tab.goto((reported.report / page).as_uri())
        text = reader.tab.locator("main").inner_text()
        assert re.search(
            rf"{re.escape(leader.item())} (leads by|and .* share the lead by) mean", text
        )
        assert "Not comparable" in reader.tab.locator(".cautions").inner_text()
    assert text.count("The Oracle is an imagined selector") == 1
    reader.tab.goto((reported.report / "study-both/index.html").as_uri())
    terms = " ".join(reader.tab.locator(".terms").all_inner_texts())
    assert [terms.count(f"{term} ") for term in ("ELA is", "KS is", "EMD,")] == [1, 1, 1]


def test_each_share_in_the_findings_is_the_one_in_the_table(reported, reader):
    reader.tab.goto((reported.report / "study-both/index.html").as_uri())
    findings = reader.tab.locator("#findings").inner_text()
    rows = [
        r.locator("td").all_text_contents()
        for r in reader.tab.locator("#feature_advice tbody tr").all()
    ]
    table = {feature: (stable, moved) for feature, _, stable, _, moved, *_ in rows}
    most, least = (re.search(rf"{end} stable features.*", findings)[0] for end in ("Most", "Least"))
    for line in (most, least):
        named = re.findall(r"([\w.]+) \((\d+%)\)", line)
        assert len(named) == 3
        assert all(table[feature][1] == share for feature, share in named)
        assert line == least or all(table[feature][0] == "yes" for feature, _ in named)


def test_a_figure_that_fails_is_named_until_it_is_drawn(reported):
    def spoilt(pages):
        for page, specs in pages.items():
            broken = {"mark": "bar", "data": {"values": [{"y": "constructor", "x": 1}]}}
            broken["encoding"] = {"y": {"field": "y"}, "x": {"field": "x", "type": "quantitative"}}
            yield page, [try_export(json.dumps(broken)), *({} for _ in specs[1:])]

    folder = reported.root.parent / "spoilt"
    with pytest.raises(WarehouseError, match="collection-both/score_cec2022"):
        build_report(reported.open(), folder, spoilt, ["collection-both"])
    assert "could not be drawn" in (folder / "collection-both/index.html").read_text()
    assert "collection-both" in stale_pages(reported.open(), folder)


@pytest.mark.slow
def test_two_hundred_algorithms_show_as_their_leaders_and_the_chosen_one(
    cli, home, reader, tmp_path
):
    names = ["constructor", *(f"A{number:03}" for number in range(1, 200))]
    rows = [
        (name, function, 10, run, place + run / 10 + function)
        for place, name in enumerate(names)
        for function in range(1, 4)
        for run in range(3)
    ]
    table = pl.DataFrame(rows, ["algorithm", "function", "dimension", "run", "error"], orient="row")
    table.write_csv(tmp_path / "runs.csv")
    cli("ingest", tmp_path / "runs.csv", "--suite", "mine")
    cli("report", "--workers", 1)
    folder = home.report / "collection-mine"
    assert ">constructor<" in (folder / "mean_ranks.svg").read_text()
    assert "critical_difference" in reader.read(folder / "index.html")
    reader.tab.locator("nav select").select_option("A150")
    shown = reader.settled("#mean_ranks .chart").locator("text").all_text_contents()
    assert [name for name in names if name in shown] == [*names[:25], "A150"]
    assert "needs checkpoints" in reader.tab.locator("#on-curves .absent").first.inner_text()
    assert reader.faults == []
