"""The published fields, from their zips as they are to their scores and their audits."""

import polars as pl
import pytest

import cecatlas

U_SCORES = {"L-SRTDE": 67876.5, "RDE": 62532.5, "BlockEA": 40623, "mLSHADE_LR": 42210}
U_SCORES |= {"jSOa": 33902.5, "IEACOP": 24730.5}
MEAN_RANKS = {"UMOEAS": 4.3389, "L-SHADE": 4.6889, "CMLSP": 5.4056, "FERDE": 7.8944}
MEAN_RANKS |= {"b3e3pbest": 15.1444}


def ingested(shared, home, suite):
    atlas = cecatlas.open(home)
    atlas.ingest(shared / "results" / f"{suite}-official", suite)
    return atlas


@pytest.mark.slow
def test_the_field_of_2014_has_its_mean_ranks_each_within_its_interval(shared, tmp_path):
    atlas = ingested(shared, tmp_path, "cec2014")
    assert atlas.sql("SELECT count(*) FROM runs").item() == 97_920
    # Four entrants have no runs at D100. The independent calculation is on the other problems.
    ranks = atlas.sql("FROM scores WHERE scheme = 'mean_rank'")
    apart = ranks.filter(pl.col("score").is_null(), problems=90)["algorithm"]
    assert sorted(apart) == ["CMLSP", "FCDE", "GaAPADE", "UMOEAS"]
    assert ranks.select(pl.col("score").is_between("low", "high").sum()).item() == 13
    shared = atlas.compare("cec2014", skip="*_d100", exact_ties=True, details=False).ranking
    found = {name: float(rank) for name, rank in shared["algorithm", "mean rank"].rows()}
    assert {name: found[name] for name in MEAN_RANKS} == pytest.approx(MEAN_RANKS, abs=5e-5)


@pytest.mark.slow
def test_the_field_of_2024_has_its_aligned_scores_and_blockeas_last_rows(shared, tmp_path):
    atlas = ingested(shared, tmp_path, "cec2024")
    assert atlas.sql("SELECT count(*) FROM runs").item() == 4350
    scores = atlas.sql("SELECT algorithm, score FROM scores WHERE scheme = 'cec2024'")
    assert dict(scores.rows()) == U_SCORES
    findings = atlas.audit("cec2024").audit_findings
    assert set(findings["algorithm"]) == {"BlockEA"}
    assert "BlockEA_F" in findings.filter(kind="last_row")["source"].item()


def test_the_audit_of_2022_names_the_counts_that_decide_the_winner(shared, tmp_path):
    atlas = ingested(shared, tmp_path, "cec2022")
    assert "EA4eigN100_10: evaluation counts are at odds" in str(atlas.audit("cec2022"))
    counts = atlas.sql("FROM audit_findings WHERE kind = 'evaluation_counts'")
    assert set(counts["algorithm"]) == {
        *("Co-PPSO", "MTT_SHADE", "EA4eigN100_10", "ZOCMAES", "SPHH_Ensemble")
    }
    assert (
        "from 186,394.0 (place 1) to" in counts.filter(algorithm="EA4eigN100_10")["effect"].item()
    )
