-- One row per field and algorithm, from `field_statistics`: its `mean_rank` and `place`, and how
-- many of the `field_problems` it has. An entrant that lacks some has neither. It gets the
-- `partial_mean_rank` that it would have on its problems, if it alone joined the field.
CREATE OR REPLACE MACRO field_mean_ranks(statistics) AS TABLE
WITH given AS (
    SELECT field, algorithm, problem, mean_error, measure, tolerance, withdrawn
    FROM query_table(statistics)
), ranks AS (
    FROM field_ranks(given)
), ranked AS (
    SELECT field, algorithm, avg(rank) AS mean_rank, count(*) AS problems,
        rank() OVER (PARTITION BY field ORDER BY mean_rank) AS place
    FROM ranks GROUP BY field, algorithm
), joined AS (
    SELECT field, own.algorithm, tolerance,
        list_prepend(own.mean_error, list(ranks.mean_error)) AS items
    FROM (FROM given ANTI JOIN ranked USING (field, algorithm)) AS own
    JOIN ranks USING (field, problem)
    GROUP BY field, own.algorithm, problem, own.mean_error, tolerance
), apart AS (
    SELECT field, algorithm, avg(ranks[1]) AS partial_mean_rank, count(*) AS problems
    FROM with_ranks(joined) GROUP BY field, algorithm
)
SELECT field, algorithm, mean_rank, coalesce(ranked.problems, apart.problems, 0) AS problems,
    coalesce(max(ranked.problems) OVER (PARTITION BY field), 0) AS field_problems,
    place, partial_mean_rank
FROM (SELECT DISTINCT field, algorithm FROM given)
LEFT JOIN ranked USING (field, algorithm)
LEFT JOIN apart USING (field, algorithm);
