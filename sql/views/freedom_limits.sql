-- One row per search and kind of move: the largest level up to which most directions stay within
-- the search's effect size (0 if none does), and the feature that most often gives way next.
--   limiting_feature: The feature that most often gives way at the next level.
CREATE OR REPLACE VIEW freedom_limits AS
WITH levels AS (
    SELECT instance_set, problem, transformation, level, mode(feature ORDER BY feature) AS feature,
        avg((effect_size <= max_shift)::INTEGER) > 0.5 AS holds
    FROM instance_freedom JOIN instance_searches USING (instance_set, problem)
    GROUP BY instance_set, problem, transformation, level
), climbed AS (
    SELECT *, bool_and(holds) OVER (
        PARTITION BY instance_set, problem, transformation ORDER BY level
    ) AS reached
    FROM levels
)
SELECT instance_set, problem, transformation,
    coalesce(max(level) FILTER (reached), 0) AS level,
    arg_min(feature, level) FILTER (NOT reached) AS limiting_feature
FROM climbed
GROUP BY ALL;
