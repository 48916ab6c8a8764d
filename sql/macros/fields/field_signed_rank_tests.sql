-- The rows of `signed_rank_tests`, from ranked means that have a `scope`, a `dimension` and a
-- `tolerance`: for every algorithm, or for one `focus`.
CREATE OR REPLACE MACRO field_signed_rank_tests(means, alpha, focus := NULL) AS TABLE
WITH lists AS (
    SELECT field, algorithm, scope, dimension, list(mean_error ORDER BY problem) AS results,
        list(tolerance ORDER BY problem) AS tolerances
    FROM query_table(means)
    GROUP BY field, algorithm, scope, dimension
), pairs AS (
    SELECT field, own.algorithm, other.algorithm AS rival, scope, own.dimension,
        own.results AS ours, list_min(own.tolerances) AS tolerance,
        -- Errors and values differ in their tolerance, so each problem's own makes its tie.
        list_transform(
            other.results, lambda x, i: if(is_tie(x, ours[i], own.tolerances[i]), ours[i], x)
        ) AS theirs
    FROM lists AS own JOIN lists AS other USING (field, scope)
    WHERE own.algorithm <> other.algorithm AND own.algorithm = coalesce(focus, own.algorithm)
), tested AS (
    SELECT *, scope AS family, r_plus > r_minus AS is_ahead FROM with_signed_rank_test(pairs)
)
FROM with_outcomes(tested, alpha);
