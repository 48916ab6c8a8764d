-- One row per study with landscapes: how many ELA values it holds, and of what.
--   problems: The problems that have ELA values.
--   instances: Their instances.
--   feature_values: The ELA values.
--   undefined_values: Those of them that are undefined.
CREATE OR REPLACE VIEW landscape_sizes AS
SELECT study, count(DISTINCT problem) AS problems, count(DISTINCT (problem, instance)) AS instances,
    count(*) AS feature_values, count(*) - count(value) AS undefined_values
FROM features WHERE feature_set = 'ela'
GROUP BY study;
