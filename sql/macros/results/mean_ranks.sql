-- One row per budget and algorithm, over a table, view or CTE like `results`: its `mean_rank` and
-- `place` among the ranked `algorithms`, and the `problems` that it has of the `field_problems`. An
-- entrant that lacks some has a null mean rank, and a `partial_mean_rank` on its own problems.
-- `unranked_problems` counts the problems that were given and are not the field's.
CREATE OR REPLACE MACRO mean_ranks(results) AS TABLE
WITH entries AS (FROM fields_of(results)), statistics AS (FROM field_statistics(entries)),
    sizes AS (SELECT field, count(DISTINCT problem) AS size FROM entries GROUP BY field)
SELECT algorithm, mean_rank, coalesce(found.problems, 0) AS problems,
    coalesce(max(found.field_problems) OVER whole, 0) AS field_problems, place, partial_mean_rank,
    field AS budget_label, count(mean_rank) OVER whole AS algorithms,
    size - coalesce(max(found.field_problems) OVER whole, 0) AS unranked_problems
FROM (SELECT DISTINCT field, algorithm FROM entries)
JOIN sizes USING (field)
LEFT JOIN field_mean_ranks(statistics) AS found USING (field, algorithm)
WINDOW whole AS (PARTITION BY field)
ORDER BY budget_label, place, algorithm;
