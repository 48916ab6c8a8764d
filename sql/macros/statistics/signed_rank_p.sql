-- The two-sided p-value of Wilcoxon's signed-rank test on two lists that are paired by position, as
-- by `list(mean_error ORDER BY problem)`. Differences up to the threshold, but at most 1e-8, are
-- ties, and a pair with a null or NaN is left out.
CREATE OR REPLACE MACRO signed_rank_p(a, b, threshold := 1e-8) AS (
    WITH given AS (
        SELECT a::DOUBLE[] AS firsts, b::DOUBLE[] AS seconds,
            nullif(least(threshold, 1e-8), 0) AS tolerance
    ), paired AS (
        SELECT tolerance, if(
            len(firsts) <> len(seconds),
            error('signed_rank_p needs lists of equal length, paired by position.'),
            list_filter(list_zip(firsts, seconds), lambda p: NOT isnan(abs(p[1]) + abs(p[2])))
        ) AS pairs
        FROM given
    ), samples AS (
        SELECT tolerance,
            list_transform(pairs, lambda p: p[1]) AS ours,
            list_transform(pairs, lambda p: p[2]) AS theirs
        FROM paired
    )
    SELECT p_value FROM with_signed_rank_test(samples)
);
