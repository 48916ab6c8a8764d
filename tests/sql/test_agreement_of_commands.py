"""On random collections with ties and gaps, the macros, the tables, `compare` and SciPy agree.

Errors are multiples of 1/8, and there are 4, 8 or 16 runs, so SciPy's means are exact. cecatlas
gets them with noise below the threshold, which must change nothing.
"""

import itertools

import numpy as np
import polars as pl
import pytest
from scipy import stats

from cecatlas.analytics.performance.arithmetic import average_ranks
from cecatlas.models.memory import evaluate

PAIR = ["algorithm", "problem"]


def random_collection(rng):
    """The exact errors by algorithm and problem, and the algorithms and problems of the field."""
    problems = [(f, d) for d in (10, 20) for f in range(1, rng.integers(4, 10))]
    field = [f"A{number}" for number in range(rng.integers(3, 7))]
    held = {name: list(problems) for name in field}
    held["Late"] = [problems[at] for at in rng.permutation(len(problems))[:2]]
    held["A0"].append((12, 10))
    levels, errors = rng.choice([2, 6, 4000]), {}
    for name, own in held.items():
        runs = rng.choice([4, 8, 16])
        for function, dimension in own:
            spread = rng.choice([1, levels], p=[0.2, 0.8])
            errors[name, f"cec2022_f{function}_d{dimension}"] = rng.integers(spread, size=runs) / 8
    return errors, field, sorted(f"cec2022_f{f}_d{d}" for f, d in problems)


def with_noise(errors, rng):
    rows = [
        (name, int(problem.split("_")[1][1:]), int(problem[-2:]), run, error + 2e-9 * rng.random())
        for (name, problem), sample in errors.items()
        for run, error in enumerate(sample, start=1)
    ]
    return pl.DataFrame(rows, ["algorithm", "function", "dimension", "run", "error"], orient="row")


def by_key(frame, *columns):
    return {row[:-1]: row[-1] for row in frame.select(columns).iter_rows()}


def wilcoxon_p(ours, theirs):
    if (ours == theirs).all():
        return 1
    if len(ours) > 13 or len(set(np.abs(ours - theirs)) - {0}) == len(ours):
        return stats.wilcoxon(ours, theirs).pvalue
    # SciPy's default tries every choice of signs here, and takes seconds for it.
    gains = (ours - theirs)[ours != theirs]
    ranks = stats.rankdata(np.abs(gains))
    sums = np.array(list(itertools.product([0, 1], repeat=len(ranks)))) @ ranks
    observed = ranks[gains > 0].sum()
    return min(1, 2 * min((sums <= observed).mean(), (sums >= observed).mean()))


def holm(p_values):
    order = np.argsort(p_values)
    adjusted = np.maximum.accumulate(np.array(p_values)[order] * np.arange(len(order), 0, -1))
    return np.minimum(adjusted, 1)[np.argsort(order)]


@pytest.mark.parametrize(
    "seed", [pytest.param(seed, marks=pytest.mark.slow if seed > 3 else ()) for seed in range(20)]
)
def test_the_macros_the_tables_and_compare_agree_with_scipy(atlas, seed):
    rng = np.random.default_rng(seed)
    errors, field, problems = random_collection(rng)
    atlas.ingest(with_noise(errors, rng), "cec2022")
    stored = atlas.compare("cec2022", focus="A1")
    # A change of a setting makes it compute what it otherwise reads.
    computed = atlas.compare("cec2022", focus="A1", seed=1)

    means = np.array([[errors[name, problem].mean() for name in field] for problem in problems])
    ranks = stats.rankdata(means, axis=1)
    expected = {(a, p): ranks[i, j] for i, p in enumerate(problems) for j, a in enumerate(field)}
    for found in (
        *map(atlas.sql, ("FROM ranks", "FROM problem_ranks('results')")),
        stored.ranks,
        computed.ranks,
    ):
        assert by_key(found, *PAIR, "rank") == expected

    overall = dict(zip(field, ranks.mean(axis=0), strict=True))
    expected = {(name, len(problems)): rank for name, rank in overall.items()} | {("Late", 2): None}
    for found in (
        atlas.sql("SELECT *, score AS mean_rank FROM scores WHERE scheme = 'mean_rank'"),
        atlas.sql("FROM mean_ranks('results')"),
        *(
            each.ranking.with_columns(mean_rank=pl.col("mean rank").cast(float))
            for each in (stored, computed)
        ),
    ):
        assert by_key(found, "algorithm", "problems", "mean_rank") == pytest.approx(
            expected, abs=5.1e-5
        )

    by_merit = sorted(field, key=overall.get)
    expected = {
        (problem,): [name for name in by_merit if row[field.index(name)] == row.min()]
        for problem, row in zip(problems, ranks, strict=True)
    }
    for found in map(atlas.sql, ("FROM oracle", "FROM oracle_of('results')")):
        assert by_key(found, "problem", "winners") == expected
        assert found["algorithm"].equals(found["winners"].list.first())

    expected, tally = {}, {}
    for problem in problems:
        rivals = [name for name, key in errors if key == problem and name != "A1"]
        tests = [
            stats.mannwhitneyu(errors[name, problem], errors["A1", problem]) for name in rivals
        ]
        p_values = np.nan_to_num([test.pvalue for test in tests], nan=1)
        expected |= {(name, problem): p for name, p in zip(rivals, p_values, strict=True)}
        for name, test, p in zip(rivals, tests, holm(p_values), strict=True):
            is_ahead = 2 * test.statistic > len(errors[name, problem]) * len(errors["A1", problem])
            tally.setdefault(name, [0, 0, 0])[1 if p > 0.05 else 0 if is_ahead else 2] += 1
    by_macro = """
        WITH lists AS (SELECT algorithm, problem, list(error) AS errors FROM results GROUP BY ALL)
        SELECT other.algorithm AS rival, problem, rank_sum_p(own.errors, other.errors) AS p_value
        FROM lists AS own JOIN lists AS other USING (problem)
        WHERE own.algorithm = 'A1' AND other.algorithm <> 'A1'
    """
    for found in map(atlas.sql, ("FROM problem_tests WHERE algorithm = 'A1'", by_macro)):
        assert by_key(found, "rival", "problem", "p_value") == pytest.approx(expected, rel=1e-9)
    queries = (
        f"FROM {rows} WHERE algorithm = 'A1'" for rows in ("win_tie_loss", "wins_of('results')")
    )
    for found in (*map(atlas.sql, queries), stored.wins, computed.wins):
        assert {r: list(n) for r, *n in found["rival", "wins", "ties", "losses"].rows()} == tally

    expected = {(a,): wilcoxon_p(means[:, 1], means[:, j]) for j, a in enumerate(field) if j != 1}
    by_macro = """
        SELECT other.algorithm AS rival, signed_rank_p(
            list(own.mean_error ORDER BY problem), list(other.mean_error ORDER BY problem)
        ) AS p_value
        FROM ranks AS own JOIN ranks AS other USING (problem)
        WHERE own.algorithm = 'A1' AND other.algorithm <> 'A1' GROUP BY other.algorithm
    """
    for found in (
        atlas.sql("FROM signed_rank_tests WHERE algorithm = 'A1' AND scope = 'all'"),
        atlas.sql(by_macro),
        *(
            each.signed_ranks.filter(problems="all").rename({"p": "p_value"})
            for each in (stored, computed)
        ),
    ):
        assert by_key(found, "rival", "p_value") == pytest.approx(expected, rel=1e-9)

    friedman = atlas.sql("SELECT p_value FROM friedman_tests WHERE scope = 'all'").item()
    assert friedman == pytest.approx(stats.friedmanchisquare(*means.T).pvalue)


@pytest.mark.parametrize("tolerance", [None, 0.0, 1e-8])
def test_resampled_means_are_ranked_by_the_rule_of_the_macro(tolerance):
    rng = np.random.default_rng(0)
    centres = rng.choice([-1e9, -3, 0, 2e-8, 44.9, 1e9, np.inf], (300, 9))
    noise = rng.choice([0, 1e-15, 5e-13, 3e-12], centres.shape)
    values = centres * (1 + noise) + rng.choice([0, 0, 6e-9, 1.5e-8], centres.shape)
    lists = pl.DataFrame({"items": values.tolist()}).with_row_index()
    lists = lists.with_columns(tolerance=pl.lit(tolerance, pl.Float64))
    found = evaluate("SELECT ranks FROM with_ranks(lists) ORDER BY index", lists=lists)
    assert found["ranks"].to_list() == average_ranks(values, tolerance).tolist()
