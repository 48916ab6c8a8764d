"""What the history says, and that nothing is replaced in silence. Counts are worked by hand."""

import re
import shutil

import pytest

from cecatlas import Atlas
from cecatlas.analytics.performance.field import Field
from cecatlas.transforms.errors import InputError

COUNTS = "SELECT cause, runs_added, runs_replaced FROM changes ORDER BY change"
LONG = 'problems = ["cec2022_f[1-4]_d10"]\nalgorithms = ["DE", "PSO"]\nruns = 3\nbudget = 200\n'
PROBE = 'problems = ["cec2022_f5_d10"]\nalgorithms = ["DE"]\nruns = 1\nbudget = 200\n'
TUNED = 'problems = ["cec2022_f{}_d10"]\nruns = 2\nbudget = 300\nvariants.tuned.algorithm = "{}"\n'


def entrant(first, second):
    return {1: {1: first}, 2: {1: second}}


def count(atlas):
    return atlas.sql("SELECT count(*) FROM runs").item()


@pytest.mark.slow
def test_the_history_says_who_entered_what_was_replaced_and_who_moved(atlas, ingest, cli):
    ingest("monday.csv", {"A": entrant(1, 1), "B": entrant(2, 2)})
    assert "C takes place 1 of 3. A fell from place 1 to 2." in ingest(
        "late.csv", {"C": entrant(0, 0)}
    )
    said = ingest("fixed.csv", {"A": entrant(1, 1), "B": entrant(0.5, 0.5)})
    assert "Replaced 2 runs of B on 2 problems" in said
    assert "`cecatlas restore 3`" in said
    assert "held these numbers already" in ingest(
        "fixed.csv", {"A": entrant(1, 1), "B": entrant(0.5, 0.5)}
    )
    assert atlas.sql(COUNTS).rows() == [
        ("ingest monday.csv", 4, 0),
        ("ingest late.csv", 2, 0),
        ("ingest fixed.csv", 2, 2),
    ]
    places = (
        "SELECT list(algorithm ORDER BY place) FROM ranking_history GROUP BY change ORDER BY change"
    )
    assert atlas.sql(places)[:, 0].to_list() == [["A", "B"], ["C", "A", "B"], ["C", "B", "A"]]
    told = cli("changes", "cec2022")
    page = atlas.report().with_name("collection-cec2022").joinpath("index.html").read_text()
    for sentence in ("C entered, with 2 runs on 2 problems.", "B rose from place 3 to 2."):
        assert sentence in told
        assert sentence in page
    assert "B fell from place 2 to 3" in cli("restore", 3)
    assert "No collection 'cec2020' has a history" in cli.refusal("changes", "cec2020")


def test_new_settings_are_a_change_of_their_own(atlas, ingest):
    ingest("results.csv", {"A": entrant(0.001, 0.001), "B": entrant(0.002, 0.002)})
    atlas.compare("cec2022", threshold=0.01, save=True)
    assert atlas.sql(COUNTS).rows()[1:] == [("settings or rules of the ranking", 0, 0)]
    assert "B rose from place 2 to 1" in atlas.changes().text


@pytest.mark.slow
def test_kept_runs_can_be_seen_and_freed(atlas, ingest, home, cli, tmp_path):
    for error in (1, 2, 3):
        ingest("results.csv", {"A": entrant(error, error)})
    folder = home.root / "warehouse.duckdb.replaced"
    sizes = atlas.changes().changes["kept_bytes"].to_list()
    assert sizes[0] == 0
    assert sum(sizes) == sum(file.stat().st_size for file in folder.rglob("*.parquet")) > 0
    assert "Replaced results take" in atlas.status().text
    copy = Atlas(shutil.copytree(home.root, tmp_path / "copy"))
    assert "These changes keep results: 2 (" in cli.refusal("purge")
    assert "with 2 runs" in cli("purge", 2)
    for change, why in {1: "replaced no runs", 2: "no longer kept", 9: "no change 9"}.items():
        with pytest.raises(InputError, match=why):
            atlas.restore(change)
    atlas.restore(3)
    atlas.purge(everything=True)
    assert "came later: change 3 (ingest results.csv)" in copy.restore(2).text
    assert not list(folder.iterdir())
    assert [each.sql("SELECT max(error) FROM runs").item() for each in (atlas, copy)] == [2, 1]


def test_a_statement_of_the_users_is_a_change_too(atlas, ingest, capsys):
    ingest("results.csv", {"A": entrant(1, 2), "B": entrant(3, 4)})
    atlas.sql("CREATE OR REPLACE TABLE mine AS FROM runs", write=True)
    atlas.sql("DELETE FROM runs WHERE error > 1", write=True)
    assert "`cecatlas restore 2`" in capsys.readouterr().err
    atlas.restore(2)
    assert atlas.sql("FROM mine EXCEPT FROM runs").is_empty()


@pytest.mark.slow
def test_a_copy_of_a_study_cannot_take_its_name(atlas, study, tmp_path):
    study(LONG, "long.toml")
    with pytest.raises(InputError, match=r"belongs to .*long\.toml.* its 24 runs"):
        study(PROBE, "probe.toml")
    with pytest.raises(InputError, match="belongs to"):
        atlas.run(tmp_path / "probe.toml", force=True)
    assert count(atlas) == 24
    assert "Stale: nothing" in atlas.status().text
    study(LONG.replace("runs = 3", "runs = 4"), "longer.toml")
    assert count(atlas) == 32


@pytest.mark.slow
def test_an_edit_says_what_it_drops_and_the_restored_runs_are_not_made_again(atlas, study):
    study(LONG)
    said = study(PROBE)
    assert "Removed 12 runs of PSO on 4 problems" in said
    assert "Replaced 12 runs of DE on 4 problems, and stored 1 run." in said
    atlas.restore(2)
    study(LONG)
    assert atlas.sql(COUNTS).rows() == [
        ("study mine.toml", 24, 0),
        ("study mine.toml", 1, 24),
        ("restore 2", 24, 1),
    ]


@pytest.mark.slow
def test_runs_with_another_seed_pool(atlas, benchmark):
    benchmark(runs=3)
    first = atlas.sql("FROM runs")
    assert "keeps 36 runs with other seeds" in benchmark(runs=1, seed=2)
    benchmark(runs=4)
    benchmark(runs=1, seed=2)
    assert atlas.sql("FROM first EXCEPT FROM runs", first=first).is_empty()
    numbers = (
        "SELECT DISTINCT list(study_seed ORDER BY run), count(DISTINCT seed), max(run) FROM "
        "runs GROUP BY problem"
    )
    assert atlas.sql(numbers).rows() == [([1, 1, 1, 2, 1], 5, 5)]
    assert [row[1:] for row in atlas.sql(COUNTS).rows()] == [(36, 0), (12, 0), (12, 0)]


@pytest.mark.slow
def test_a_benchmark_is_placed_on_the_problems_that_it_asks_for(benchmark):
    benchmark(budget=200)
    assert re.search(r"mean rank of \S+ over 12 problems", benchmark(budget=200, dimension=20))


def test_a_label_belongs_to_its_collection(atlas, study):
    study(TUNED.format(1, "HARD-DE"), "first.toml", "first")
    study(TUNED.format(2, "jSO"), "second.toml", "second")
    query = (
        "SELECT label, publication, certificate FROM entrants JOIN certificates USING "
        "(collection, algorithm) ORDER BY collection"
    )
    built_in = (
        "SELECT source, certificate FROM algorithms WHERE algorithm IN ('HARD-DE', 'jSO') "
        "ORDER BY algorithm"
    )
    (hard_de, jso) = atlas.sql(built_in).rows()
    assert atlas.sql(query).rows() == [("tuned†", *hard_de), ("tuned", *jso)]
    assert atlas.sql("SELECT family FROM algorithms WHERE algorithm = 'tuned'").item() == "several"


@pytest.mark.slow
def test_collections_share_a_label_only_for_one_optimiser(atlas, study):
    for name, function, method in (("a", 1, "DE"), ("b", 2, "DE"), ("c", 2, "PSO")):
        study(TUNED.format(function, method) + 'algorithms = ["jSO"]', f"{name}.toml", name)
    for other, expected in {"b": {"jSO", "tuned"}, "c": {"jSO", "tuned", "tuned (c)"}}.items():
        query = "WITH two AS (FROM results WHERE collection IN ('a', ?)) FROM statistics_of(two)"
        assert set(atlas.sql(query, [other])["algorithm"]) == expected
        assert set(Field.load(atlas.home.open(), ["a", other], False, False).labels) == expected


@pytest.mark.slow
@pytest.mark.parametrize("edit", [False, True])
def test_two_versions_are_never_ranked_as_one(atlas, benchmark, tmp_path, edit):
    dimensions = "SELECT DISTINCT dimension FROM results"
    benchmark()
    if edit:
        (file := tmp_path / "opt.py").write_text(file.read_text().replace("f(rng", "f(-rng"))
    said = benchmark("search" if edit else "other", dimension=20)
    assert "its 24 runs on other problems go too" in said
    assert atlas.sql(dimensions).rows() == [(20,)]
    assert atlas.changes().changes["cause"][-1] == "benchmark A (seed 1, budget 100D)"
    benchmark("search" if edit else "other", dimension=2, budget=50, against="random-search")
    atlas.restore(2)
    assert atlas.sql(f"{dimensions} WHERE algorithm = 'A'").rows() == [(10,)]


@pytest.mark.slow
def test_a_study_that_fails_halfway_holds_one_version_and_says_what_went(
    atlas, study, tmp_path, capsys
):
    section = (
        'problems = ["cec2022_f1_d10", "cec2022_f1_d20"]\nalgorithms = ["own.py:search"]\n'
        "runs = 2\nbudget = 50\n"
    )
    code = (
        "def search(f, bounds, budget, rng):\n    assert len(bounds) < {}\n"
        "    f(rng.uniform(*bounds.T) / {})\n"
    )
    (tmp_path / "own.py").write_text(code.format(99, 1))
    study(section)
    (tmp_path / "own.py").write_text(code.format(20, 2.5))
    with pytest.raises(InputError):
        study(section)
    assert "Replaced 4 runs" in capsys.readouterr().err
    assert atlas.sql("SELECT versions FROM entrants").item() == 1
    atlas.restore(2)
    assert count(atlas) == 4
