-- What share of the features does the KS test reject under each transformation, problem by problem?
-- As in Yin et al., the shares are of all features, the four that ignore y included.
SELECT
    study, feature_set, problem,
    avg(rejected_share) FILTER (transformation = 'x_translation') AS x_translation,
    avg(rejected_share) FILTER (transformation = 'x_scaling') AS x_scaling,
    avg(rejected_share) FILTER (transformation = 'x_rotation') AS x_rotation,
    avg(rejected_share) FILTER (transformation = 'y_translation') AS y_translation,
    avg(rejected_share) FILTER (transformation = 'y_scaling') AS y_scaling
FROM shift_curves JOIN problems USING (problem)
GROUP BY study, feature_set, problem, suite, dimension, function
ORDER BY study, feature_set, suite, dimension, function;
