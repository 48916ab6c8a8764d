-- One row per kind of transformation and feature of a table, view or CTE of one problem's shifts,
-- which has the columns `transformation`, `feature`, `rejected` and `effect_size`. A feature has
-- moved where its effect size exceeds `noticeable`.
CREATE OR REPLACE MACRO sensitivity_of(shifts, noticeable) AS TABLE
SELECT transformation, feature,
    avg(rejected::INTEGER) AS sensitivity,
    avg((abs(effect_size) > noticeable)::INTEGER) AS moved,
    quantile_disc(abs(effect_size), 0.5) AS effect_size,
    count(rejected) AS instances
FROM query_table(shifts)
WHERE transformation <> 'official'
GROUP BY transformation, feature
ORDER BY transformation, feature;
