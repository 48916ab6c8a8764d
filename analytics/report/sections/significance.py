"""Which differences between algorithms are significant."""

from ....transforms.wording import counted
from .. import diagrams
from ..page import Page
from ..parts import Figure, QueryResult, Section
from ..specs import LEADERS
from ..style import STEP, matrix

KIND, ORDER = "collection", 20

_WIDTH, _BAR = 480, 6
_FRIEDMAN = "FROM friedman_tests WHERE collection = $name AND scope = 'all'"
# A group is drawn unless the one that starts before it reaches just as far.
_GROUPS = """
WITH reach AS (
    SELECT label AS algorithm, score AS mean_rank, critical_difference,
        row_number() OVER (ORDER BY score, label) AS place,
        max(score) OVER (
            ORDER BY score RANGE BETWEEN CURRENT ROW AND critical_difference FOLLOWING
        ) AS furthest
    FROM scores JOIN entrants USING (collection, algorithm) JOIN friedman_tests USING (collection)
    WHERE collection = $name AND scheme = 'mean_rank' AND score IS NOT NULL AND scope = 'all'
), groups AS (
    SELECT *, furthest > greatest(mean_rank, lag(furthest, 1, 0) OVER (ORDER BY place)) AS opens
    FROM reach
)
SELECT place, algorithm, mean_rank, critical_difference, if(opens, furthest, NULL) AS group_end,
    if(opens, count(*) FILTER (opens) OVER (ORDER BY place), NULL) AS group_number
FROM groups ORDER BY place
"""
_PAIRS = """
SELECT own.label AS algorithm, other.label AS rival, wins, ties, losses, wins - losses AS lead
FROM win_tie_loss JOIN entrants AS own USING (collection, algorithm)
    JOIN entrants AS other ON other.collection = own.collection AND other.algorithm = rival
WHERE own.collection = $name
ORDER BY ALL
"""


def section(page: Page) -> Section:
    groups, findings = page.query(_GROUPS), []
    for test in page.read(_FRIEDMAN).to_dicts():
        ranks = groups.frame["mean_rank"]
        near = int((ranks <= ranks[0] + test["critical_difference"]).sum()) - 1
        findings.append(
            f"Friedman's test gives p = {test['p_value']:.2g}. The critical difference is "
            f"{test['critical_difference']:.2f} ranks, so the leader is not significantly "
            f"better than {counted(near, 'algorithm')}."
        )
    return Section("Significance", findings, [_critical_difference(groups), _pairs(page)])


def _critical_difference(rows: QueryResult) -> Figure:
    drawn = rows.frame.head(LEADERS)
    layers = diagrams.critical_difference(drawn, len(rows), _WIDTH, STEP, _BAR)
    return Figure(
        "critical_difference",
        "Critical-difference diagram",
        "Each name is linked to its mean rank, and left is better. A blue bar joins algorithms "
        "whose mean ranks Nemenyi's test cannot tell apart.",
        rows,
        layers,
    )


def _pairs(page: Page) -> Figure:
    rows = page.query(_PAIRS)
    names = [label for label in page.entrants["label"] if label in rows.frame["algorithm"]]
    extent = max([1, *rows.frame["lead"]])
    return Figure(
        "pairwise_tests",
        "Problems won minus problems lost, pair by pair",
        "Blue means that the row's algorithm beats the column's. A win is a Mann-Whitney test on "
        "one problem, Holm-corrected over the row's rivals, so the matrix need not be symmetric. "
        "Few runs allow no win at all.",
        rows,
        matrix(
            "algorithm",
            "rival",
            "lead",
            names,
            "Wins less losses",
            "d",
            extent,
            shown=min(len(names), LEADERS + 1),
            also=["wins:Q", "ties:Q", "losses:Q"],
        ),
    )
