-- Adds to each run `duplicate_of`: the other collection that holds the very same run, or null.
-- Of the collections that share a run, the one with the most runs on that problem is the original.
CREATE OR REPLACE MACRO with_duplicates(runs) AS TABLE
WITH given AS NOT MATERIALIZED (
    FROM query_table(runs)
), shared AS (
    SELECT algorithm, problem, source_hash FROM given
    GROUP BY ALL HAVING min(collection) <> max(collection)
), candidates AS (
    SELECT *, count(*) OVER (PARTITION BY collection, algorithm, problem) AS held
    FROM given SEMI JOIN shared USING (algorithm, problem, source_hash)
), copies AS (
    SELECT DISTINCT collection, algorithm, problem, run, first_value(collection) OVER (
        PARTITION BY algorithm, problem, run, source_hash, budget, error, value
        ORDER BY held DESC, collection
    ) AS duplicate_of
    FROM candidates
    QUALIFY duplicate_of <> collection
)
SELECT given.*, duplicate_of FROM given LEFT JOIN copies USING (collection, algorithm, problem, run);
