-- One row per ranked problem of the shipped runs, as in `wide_features`.
CREATE OR REPLACE VIEW reference.features AS
WITH features AS (FROM reference.problem_features)
SELECT * EXCLUDE (owner) FROM wide_features_of(features);
