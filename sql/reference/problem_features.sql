-- One row per shipped feature of a ranked problem, as in `problem_features`.
CREATE OR REPLACE VIEW reference.problem_features AS
SELECT * EXCLUDE (inputs), '' AS owner
FROM read_parquet(getvariable('shipped') || '/features.parquet');
