-- The two-sided p-value of the Mann-Whitney test on two lists of runs' errors. Errors up to the
-- threshold count as 0, and those within it of each other, but at most 1e-8, tie. Nulls and NaN
-- are left out.
CREATE OR REPLACE MACRO rank_sum_p(a, b, threshold := 1e-8) AS (
    WITH given AS (
        SELECT [a::DOUBLE[], b::DOUBLE[]] AS lists, threshold::DOUBLE AS cut
    ), cleaned AS (
        SELECT nullif(least(cut, 1e-8), 0) AS tolerance, list_transform(lists, lambda errors: list_transform(
            list_filter(errors, lambda error: NOT isnan(error)),
            lambda error: thresholded(error, cut)
        )) AS lists
        FROM given
    ), samples AS (
        SELECT tolerance, lists[1] AS ours, lists[2] AS theirs FROM cleaned
    )
    SELECT p_value FROM with_rank_sum_test(samples)
);
