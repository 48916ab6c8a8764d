-- Does the stable subset that ships with cecatlas hold on a suite with instances of its own?
-- `stable_here` is null for a study that cannot say: one without transformations, or of one problem.
SELECT study, normalization, recommended, count(*) AS features,
    sum(stable::INTEGER) FILTER (power IS NOT NULL AND moved_by_transformations IS NOT NULL)::BIGINT
        AS stable_here,
    avg(power) AS power,
    avg(moved_by_transformations) AS moved_by_transformations,
    avg(moved) AS moved_between_instances,
    avg(rejected) AS rejected_between_instances,
    min(false_rate) AS false_rate
FROM instance_advice
GROUP BY ALL
ORDER BY ALL;
