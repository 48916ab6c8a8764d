-- One row per study, normalisation and kind of transformation, over the features that depend on y.
--   rejected: The share of instances on which KS rejects, averaged over problems and features.
CREATE OR REPLACE VIEW normalization_effects AS
SELECT study, normalization, transformation,
    avg(sensitivity ORDER BY problem, feature) AS rejected,
    avg(moved ORDER BY problem, feature) AS moved
FROM normalized_sensitivity
SEMI JOIN feature_trust USING (study, normalization, feature)
GROUP BY study, normalization, transformation
ORDER BY study, normalization, transformation;
