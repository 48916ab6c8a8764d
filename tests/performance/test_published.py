"""The competitions' own files give the figures that their organisers published."""

import polars as pl
import pytest

from cecatlas.analytics.performance.results import Results
from cecatlas.transforms.readers import Options, frames, read_results

# In the official order. Co-PPSO's published 72288 is a slip: the scores then do not add up.
CEC2022 = {
    "EA4eigN100_10": 186378.5,
    "NL-SHADE-LBC": 181915.5,
    "NL-SHADE-RSP-MID": 155471.5,
    "S_LSHADE_DP": 144043,
    "jSObinexpEig": 142769,
    "MTT_SHADE": 141119,
    "IUMOEAII": 139529.5,
    "IMPML-SHADE": 122917,
    "NLSOMACLP": 113623.5,
    "ZOCMAES": 107714,
    "OMCSOMA": 100448.5,
    "Co-PPSO": 93796,
    "SPHH_Ensemble": 55075,
}


@pytest.fixture
def published(shared):
    def read(pattern, suite, **options):
        paths = sorted((shared / "results").glob(pattern))
        reading = read_results(paths, suite, Options(**options))
        found, conventions = reading.results, reading.suite
        return Results(
            frames.runs_frame(found, conventions),
            frames.checkpoints_frame(found, conventions) if suite == "cec2022" else pl.DataFrame(),
            frames.summaries_frame(found),
            frames.problems_frame(found, conventions),
        )

    return read


def ranking(tables, scheme):
    return dict(tables["scores"].filter(scheme=scheme).sort("place")["algorithm", "score"].rows())


def part(tables, name):
    return dict(tables["score_parts"].filter(part=name)["algorithm", "value"].rows())


def test_the_raw_2022_files_give_the_official_order_once_repaired(published, analyse):
    results = published("cec2022-official/*.zip", "cec2022")
    tables = analyse(results, "scores")
    order = list(CEC2022)
    assert list(ranking(tables, "cec2022")) == order
    assert sum(part(tables, "d10").values()) == 78 * 900 * 12
    notes = tables["analysis_notes"]
    assert set(notes["kind", "algorithm"].rows()) == {
        ("repaired", name) for name in ("Co-PPSO", "MTT_SHADE", "EA4eigN100_10", "NL-SHADE-LBC")
    }
    (runner_up,) = notes.filter(algorithm="NL-SHADE-LBC")["message"]
    assert runner_up.startswith("The repairs decide the winner.")
    order[3], order[5] = order[5], order[3]
    assert list(ranking(analyse(results, "scores", fe_term_base="D"), "cec2022")) == order


def test_the_organisers_2022_workbooks_give_the_published_scores(published, analyse):
    tables = analyse(published("cec2022-organiser-tables", "cec2022"), "scores")
    assert ranking(tables, "cec2022") == CEC2022
    assert tables["analysis_notes"].is_empty()


def test_the_2016_field_has_the_published_friedman_ranks(published, analyse):
    results = published("cec2014-suite-2016-entrants/*.zip", "cec2014")
    ranks = ranking(analyse(results, "scores", threshold=0, digits=5, resamples=100), "mean_rank")
    expected = {"UMOEASII": 2.8625, "LSHADE_EpSin": 3.2708, "iLSHADE": 3.4375, "SSEABC": 4.7833}
    expected |= {"AEPDJADE": 5.4625, "LSHADE44": 5.6042, "MC-SHADE": 5.6583, "SHADE4": 5.7458}
    assert ranks == pytest.approx(expected | {"SPMGTLO": 8.175}, abs=5e-5)


def test_the_2017_field_has_the_published_score1(published, analyse):
    results = published("cec2017-official/*.zip", "cec2017", algorithm="LSHADE-cnEpSin")
    expected = {"EBOwithCMAR": 50, "jSO": 49.689, "LSHADE-cnEpSin": 46.816, "DES": 45.935}
    expected |= {"LSHADE_SPACMA": 46.438, "MM_OED": 45.956, "IDEbestNsize": 29.850, "PPSO": 3.9254}
    expected |= {"RB-IPOP-CMA-ES": 3.7925, "MOS-CEC2013": 18.942, "MOS-SOCO2011": 11.085}
    expected |= {"DYYPO": 0.59337, "TLBO-FL": 0.028731}
    tables = analyse(results, "scores", resamples=100)
    assert part(tables, "score1") == pytest.approx(expected, rel=5e-5)


def test_the_2021_scores_equal_those_of_the_madde_paper(published, analyse):
    tables = analyse(published("cec2021-madde/*.zip", "cec2021"), "scores", resamples=100)
    names = ["AGSK", "LSHADE", "LSHADE_cnEpSin", "IMODE", "j2020", "MadDE"]
    first, second = (
        [round(part(tables, p)[name], 2) for name in names] for p in ("score1", "score2")
    )
    assert first == [33.93, 18.16, 16.94, 28.55, 28.16, 50]
    assert second == [42.70, 34.14, 30.22, 41.44, 33.68, 50]
    assert tables["analysis_notes"].is_empty()


def test_the_2020_top_three_score_as_recomputed_independently(published, analyse):
    scores = ranking(analyse(published("cec2020-top3", "cec2020"), "scores"), "cec2020")
    assert scores == pytest.approx({"j2020": 94.2961, "IMODE": 70.4547, "AGSK": 64.8314}, abs=5e-5)


@pytest.mark.parametrize("suite", ["cec2014", "cec2022"])
def test_a_long_table_gives_its_authors_mean_ranks(shared, published, analyse, suite):
    (table,) = (shared / "results").glob(f"tables-long-and-wide/**/{suite}_results.csv")
    expected = dict(pl.read_csv(table.parent / "appendix_figs" / "ranks.csv").rows())
    results = published(f"tables-long-and-wide/**/{table.name}", suite)
    assert ranking(analyse(results, "scores", threshold=0), "mean_rank") == pytest.approx(expected)
