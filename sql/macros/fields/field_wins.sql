-- One row per field, algorithm and rival, from `field_problem_tests`: how their tests came out.
CREATE OR REPLACE MACRO field_wins(tests) AS TABLE
SELECT field, algorithm, rival,
    count(*) FILTER (outcome = 'win') AS wins,
    count(*) FILTER (outcome = 'tie') AS ties,
    count(*) FILTER (outcome = 'loss') AS losses,
    avg(effect_size ORDER BY problem) AS effect_size
FROM query_table(tests)
GROUP BY field, algorithm, rival;
