-- One row per study, normalisation and feature that depends on y: `instance_differences` over all functions, beside the test's false rate and `feature_trust`.
--   moved_by_transformations: The share of transformed instances that move it.
--   false_rate: How often the KS test rejects where nothing differs.
CREATE OR REPLACE VIEW instance_advice AS
SELECT study, normalization, feature, recommended, stable, power,
    trust.moved AS moved_by_transformations,
    avg(own.moved ORDER BY problem) AS moved,
    avg(rejected ORDER BY problem) AS rejected,
    test_rate AS false_rate
FROM instance_differences AS own
JOIN feature_trust AS trust USING (study, normalization, feature)
LEFT JOIN (FROM false_rejection_rates WHERE designs = 'shared' AND correction = 'none') USING (study)
GROUP BY study, normalization, feature, recommended, stable, power, trust.moved, test_rate
ORDER BY study, normalization, feature;
