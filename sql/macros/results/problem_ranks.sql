-- One row per budget, ranked algorithm and ranked problem, over a table, view or CTE like `results`:
-- the `mean_error` and its `rank`, as in the table `ranks`.
CREATE OR REPLACE MACRO problem_ranks(results) AS TABLE
WITH entries AS (FROM fields_of(results)), statistics AS (FROM field_statistics(entries))
SELECT * EXCLUDE (field), field AS budget_label FROM field_ranks(statistics)
ORDER BY budget_label, problem, rank, algorithm;
