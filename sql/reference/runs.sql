-- One row per shipped run, as in `runs`.
CREATE OR REPLACE VIEW reference.runs AS
SELECT collection, algorithm, units.problem, run::INTEGER AS run, value - optimum_value AS error,
    value, evaluations, units.budget, fe_term, NULL::INTEGER AS digits, seed,
    NULL::VARCHAR AS source, source_hash, algorithm_version, algorithm AS method,
    '{}' AS options, study_seed, NULL::VARCHAR AS source_run
FROM read_parquet(getvariable('shards'), filename = true, hive_partitioning = false) AS shards
JOIN read_parquet(getvariable('shipped') || '/index.parquet') AS units
    ON shards.filename = getvariable('shipped') || '/' || file AND shards.problem = units.problem;
