-- One row per study and problem: the instance with which the transformed ones are compared. That is
-- `recentred`, or `original` for a user's function and in a study without transformations.
CREATE OR REPLACE VIEW base_instances AS
SELECT study, problem, first(instance ORDER BY transformation = 'original') AS instance
FROM instances
WHERE transformation IN ('recentred', 'original')
GROUP BY study, problem;
