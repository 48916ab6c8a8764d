-- Adds to each test `p_holm`, Holm's correction over an algorithm's tests in one `family`, and the
-- `outcome` at the level alpha: `win` if it `is_ahead`, `loss` or `tie`.
CREATE OR REPLACE MACRO with_outcomes(tests, alpha) AS TABLE
WITH scaled AS (
    SELECT *, p_value * count(*) OVER (
        PARTITION BY field, algorithm, family ORDER BY p_value DESC
    ) AS scaled_p
    FROM query_table(tests)
)
SELECT * EXCLUDE (scaled_p, family, is_ahead, tolerance),
    least(1, max(scaled_p) OVER (PARTITION BY field, algorithm, family ORDER BY p_value)) AS p_holm,
    CASE WHEN p_holm > alpha THEN 'tie' WHEN is_ahead THEN 'win' ELSE 'loss' END AS outcome
FROM scaled;
