-- ks_statistic(a, b): the two-sample Kolmogorov-Smirnov statistic of two lists.
-- A one-item list_transform names a value: it lets the arguments be aggregates such as list(value).
CREATE OR REPLACE MACRO ks_statistic(a, b) AS list_transform(
    [{'x': defined_values(a), 'y': defined_values(b)}],
    lambda s: list_max(list_transform(
        if(s.x IS NULL OR s.y IS NULL, NULL, s.x || s.y),
        lambda v: abs(
            len(list_filter(s.x, lambda w: w <= v)) * len(s.y)
            - len(list_filter(s.y, lambda w: w <= v)) * len(s.x)
        )
    )) / (len(s.x) * len(s.y))
)[1];
