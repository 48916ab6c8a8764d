-- Adds to each row Wilcoxon's test of its paired lists `ours` and `theirs`, without the pairs that
-- tie within its `tolerance`. `better` and `r_plus` count where ours is lower. As in SciPy,
-- `p_value` is exact up to 50 pairs, or 13 if anything ties, and else normal.
CREATE OR REPLACE MACRO with_signed_rank_test(samples) AS TABLE
WITH differences AS (
    SELECT * EXCLUDE (ours, theirs), len(ours) AS pairs,
        list_transform(
            list_filter(list_zip(ours, theirs), lambda p: NOT is_tie(p[1], p[2], tolerance)),
            lambda p: p[2] - p[1]
        ) AS gains,
        list_transform(gains, lambda gain: abs(gain)) AS items
    FROM query_table(samples)
), counted AS (
    SELECT * EXCLUDE (gains, items, ranks),
        len(list_filter(gains, lambda gain: gain > 0)) AS better,
        pairs - len(gains) AS equal,
        len(gains) - better AS worse,
        coalesce(list_sum(list_filter(ranks, lambda rank, i: gains[i] > 0)), 0) AS r_plus,
        len(gains) * (len(gains) + 1) / 2 - r_plus AS r_minus,
        list_dot_product(ranks, ranks) / 4 AS variance,
        if(
            pairs <= 13 OR (pairs <= 50 AND list_unique(ranks) = pairs),
            list_sort(list_transform(ranks, lambda rank: 2 * rank)),
            NULL
        ) AS doubled_ranks
    FROM with_ranks(differences)
), exact AS (
    -- Each rank counts with probability one half. Item s + 1 is the chance of a sum up to s.
    SELECT doubled_ranks, list_reduce(
        list_transform(doubled_ranks, lambda weight: [weight]),
        lambda chances, weight: list_transform(
            chances,
            lambda chance, s: (chance + if(s > weight[1], chances[s - weight[1]::BIGINT], 0)) / 2
        ),
        repeat([1::DOUBLE], (2 * max(least(r_plus, r_minus)))::BIGINT + 1)
    ) AS chances
    FROM counted WHERE len(doubled_ranks) > 0 GROUP BY doubled_ranks
)
SELECT counted.* EXCLUDE (pairs, variance, doubled_ranks),
    CASE
        WHEN better + worse = 0 THEN if(pairs > 0, 1, NULL)
        WHEN chances IS NULL THEN normal_p(abs(r_plus - r_minus) / 2 / sqrt(variance))
        ELSE least(1, 2 * chances[(2 * least(r_plus, r_minus))::BIGINT + 1])
    END AS p_value
FROM counted LEFT JOIN exact USING (doubled_ranks);
