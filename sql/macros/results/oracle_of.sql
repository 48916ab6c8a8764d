-- One row per budget and ranked problem, over a table, view or CTE like `results`: the `winners` who
-- tie for the lowest `rank`, and the `algorithm` among them with the best mean rank.
CREATE OR REPLACE MACRO oracle_of(results) AS TABLE
WITH entries AS (FROM fields_of(results)), statistics AS (FROM field_statistics(entries)),
    ranks AS (FROM field_ranks(statistics))
SELECT * EXCLUDE (field), field AS budget_label FROM field_oracle(ranks)
ORDER BY budget_label, problem;
