-- One row per transformed instance, from a study's `feature_shifts` joined to `instances`: the share
-- of its features whose effect size is above `effect`.
CREATE OR REPLACE MACRO moved_shares_of(shifts, effect) AS TABLE
SELECT problem, instance, transformation, avg((abs(effect_size) > effect)::INTEGER) AS feature_shift
FROM query_table(shifts) WHERE transformation <> 'official'
GROUP BY ALL;
