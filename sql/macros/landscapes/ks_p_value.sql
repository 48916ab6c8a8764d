-- ks_p_value(a, b): the exact two-sided p-value of ks_statistic(a, b).
-- It is the share of lattice paths from (0, 0) to (n, m) that reach |i m - j n| >= gap. After k
-- steps, left[i + 1] is that share among the paths to (i, k - i).
CREATE OR REPLACE MACRO ks_p_value(a, b) AS list_transform(
    [{'n': len(defined_values(a)), 'm': len(defined_values(b)), 'd': ks_statistic(a, b)}],
    lambda s: list_reduce(
        list_transform(range(1, s.n + s.m + 1), lambda k: [k::DOUBLE]),
        lambda "left", k: list_transform(range(s.n + 1), lambda i: CASE
            WHEN abs(i * s.m - (k[1] - i) * s.n) >= round(s.d * s.n * s.m) THEN 1
            ELSE (i * coalesce("left"[i], 0) + greatest(k[1] - i, 0) * "left"[i + 1]) / k[1]
        END),
        list_transform(range(s.n + 1), lambda i: 0::DOUBLE)
    )[s.n + 1]
)[1];
