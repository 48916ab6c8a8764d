-- One row per budget, algorithm and problem, over a table, view or CTE like `results`: the columns
-- of `run_statistics`.
CREATE OR REPLACE MACRO statistics_of(results) AS TABLE
WITH entries AS (FROM fields_of(results))
SELECT field AS budget_label, algorithm, problem, measure, runs, best, worst, median, mean, std
FROM field_statistics(entries)
ORDER BY field, problem, algorithm;
