-- One row per study, normalisation and feature: `feature_trust`, and the share moved by each kind.
--   x_translation: The share of the instances of `x_translation` that move it.
--   x_scaling: The share of the instances of `x_scaling` that move it.
--   x_rotation: The share of the instances of `x_rotation` that move it.
--   y_translation: The share of the instances of `y_translation` that move it.
--   y_scaling: The share of the instances of `y_scaling` that move it.
CREATE OR REPLACE VIEW feature_advice AS
SELECT study, normalization, feature, rank, stable,
    round(power, 4) AS power,
    round(trust.moved, 4) AS moved,
    round(avg(kinds.moved ORDER BY problem) FILTER (transformation = 'x_translation'), 4) AS x_translation,
    round(avg(kinds.moved ORDER BY problem) FILTER (transformation = 'x_scaling'), 4) AS x_scaling,
    round(avg(kinds.moved ORDER BY problem) FILTER (transformation = 'x_rotation'), 4) AS x_rotation,
    round(avg(kinds.moved ORDER BY problem) FILTER (transformation = 'y_translation'), 4) AS y_translation,
    round(avg(kinds.moved ORDER BY problem) FILTER (transformation = 'y_scaling'), 4) AS y_scaling
FROM feature_trust AS trust
LEFT JOIN normalized_sensitivity AS kinds USING (study, normalization, feature)
GROUP BY study, normalization, feature, rank, stable, power, trust.moved
ORDER BY study, normalization, rank, feature;
