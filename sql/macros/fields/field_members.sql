-- The rows of `field_statistics` that are ranked: the field's algorithms on the problems that all
-- of them have. An entrant that lacks some of the field's usual problems does not belong to it.
CREATE OR REPLACE MACRO field_members(statistics) AS TABLE
WITH given AS (
    FROM query_table(statistics)
), weighted AS (
    -- Nobody is expected to have a problem that its competition withdrew.
    SELECT field, algorithm, problem,
        count(*) OVER (PARTITION BY field, algorithm) AS weight,
        count(*) OVER (PARTITION BY field) AS total,
        count(DISTINCT algorithm) OVER (PARTITION BY field) AS entrants
    FROM given WHERE NOT withdrawn
), usual AS (
    -- A problem is usual if those who have it hold more than half of all results.
    SELECT field, problem FROM weighted
    GROUP BY field, problem, total, entrants
    HAVING 2 * sum(weight) > total AND count(*) >= least(2, entrants)
), coverage AS (
    SELECT field, algorithm, count(usual.problem) AS held,
        (SELECT count(*) FROM usual AS every WHERE every.field = given.field) AS wanted
    FROM given LEFT JOIN usual USING (field, problem)
    GROUP BY field, algorithm
), members AS (
    -- If gaps are so scattered that few have all usual problems, half of them is enough.
    SELECT field, algorithm FROM coverage
    WINDOW everyone AS (PARTITION BY field)
    QUALIFY held = wanted OR 2 * held >= wanted AND (
        count_if(held = wanted) OVER everyone < 2
        OR 2 * wanted * count_if(held = wanted) OVER everyone < sum(held) OVER everyone
    )
)
SELECT given.*
FROM given JOIN (SELECT *, count(*) OVER (PARTITION BY field) AS size FROM members) USING (field, algorithm)
QUALIFY count(*) OVER (PARTITION BY field, problem) = size;
