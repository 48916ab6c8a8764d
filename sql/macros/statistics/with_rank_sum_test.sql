-- Adds to each row the Mann-Whitney test of its lists `ours` and `theirs`, within its `tolerance`.
-- `u_statistic` counts the pairs in which ours is lower, a tie being half. As in SciPy, `p_value`
-- is exact if nothing ties and a list has at most 8 items, and else normal with both corrections.
CREATE OR REPLACE MACRO with_rank_sum_test(samples) AS TABLE
WITH pooled AS (
    SELECT *, ours || theirs AS items, len(ours) AS n, len(theirs) AS m FROM query_table(samples)
), counted AS (
    SELECT * EXCLUDE (ours, theirs, items, ranks),
        list_sum(ranks[n + 1:]) - m * (m + 1) / 2 AS u_statistic,
        least(u_statistic, n * m - u_statistic) AS lower,
        list_dot_product(ranks, ranks) AS squares
    FROM with_ranks(pooled)
), spread AS (
    SELECT *, n + m AS size,
        n * m * (squares - size * (size + 1) ** 2 / 4) / (size * (size - 1)) AS variance,
        -- Ties lower the sum of the ranks' squares.
        least(n, m) <= 8 AND squares = size * (size + 1) * (2 * size + 1) / 6 AS is_exact
    FROM counted
), exact AS (
    -- The orders with each U are the coefficients of a Gaussian binomial. Step i multiplies by
    -- 1 - q^(greatest(n, m) + i), and divides by 1 - q^i. Step 0 sums them up.
    SELECT n, m, list_reduce(
        list_transform(generate_series(0, least(n, m)), lambda i: [i::HUGEINT]),
        lambda ways, step: list_transform(
            generate_series(1, len(ways)),
            lambda u: if(step[1] = 0, 1, every_nth_sum(ways, u, step[1]::BIGINT)
                - every_nth_sum(ways, u - greatest(n, m) - step[1]::BIGINT, step[1]::BIGINT))
        ),
        repeat([0::HUGEINT], n * m // 2 + 1)
    ) AS orders_up_to
    FROM (SELECT DISTINCT n, m FROM spread WHERE is_exact)
)
SELECT spread.* EXCLUDE (n, m, size, lower, squares, variance, is_exact),
    CASE
        WHEN least(n, m) = 0 THEN NULL
        WHEN is_exact THEN least(1, 2 * orders_up_to[lower::BIGINT + 1] / list_product(
            list_transform(generate_series(1, least(n, m)), lambda i: (greatest(n, m) + i) / i)
        ))
        WHEN variance > 0 THEN normal_p(greatest(n * m / 2 - lower - 0.5, 0) / sqrt(variance))
        WHEN variance = 0 THEN 1
    END AS p_value
FROM spread LEFT JOIN exact USING (n, m);
