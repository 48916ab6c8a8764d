-- One row per budget, algorithm and rival, over a table, view or CTE like `results`: the `wins`,
-- `ties` and `losses` of their Mann-Whitney tests on single problems, with Holm's correction.
CREATE OR REPLACE MACRO wins_of(results, alpha := 0.05) AS TABLE
WITH entries AS (FROM fields_of(results)), statistics AS (FROM field_statistics(entries)),
    tests AS (FROM field_problem_tests(statistics, alpha))
SELECT * EXCLUDE (field), field AS budget_label FROM field_wins(tests)
ORDER BY budget_label, algorithm, rival;
