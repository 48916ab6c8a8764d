-- One row per built-in optimiser of a study's collection: how it compares with its authors' runs.
-- A certificate holds for one version. Runs without a version were made by version 1.
CREATE OR REPLACE VIEW certificates AS
SELECT
    collection,
    runs.algorithm,
    if(
        bool_and(coalesce(algorithm_version, 1) = known.version),
        known.certificate,
        'None: another version of the optimiser made these runs. Run the study again.'
    ) AS certificate
FROM runs
JOIN collections USING (collection)
JOIN algorithms AS known ON known.algorithm = coalesce(method, runs.algorithm)
WHERE origin = 'study' AND known.certificate IS NOT NULL
GROUP BY collection, runs.algorithm, known.certificate;
