-- One row per algorithm of a collection. A dagger in `label` marks our reconstruction of a method.
-- An entrant read from files is its authors' own code, even where we have a method of that name.
--   label: Its name as it is printed.
--   algorithm: Its name in this collection.
--   publication: The publication that describes its method.
--   optimizer: Its method, version and parameters, as `optimizer_of` gives them.
--   versions: How many versions made its runs. Only an earlier release can have stored several.
--   study_seeds: The seeds of the studies that made its runs.
CREATE OR REPLACE VIEW entrants AS
WITH made AS (
    SELECT DISTINCT collection, algorithm, method, algorithm_version, options, study_seed FROM runs
    UNION ALL BY NAME SELECT DISTINCT collection, algorithm FROM summaries
), present AS (
    SELECT collection, algorithm, min(method) AS method, min(options) AS options,
        min(optimizer_of(method, algorithm_version, options)) AS optimizer,
        count(DISTINCT coalesce(algorithm_version, 1)) AS versions,
        coalesce(list(DISTINCT study_seed ORDER BY study_seed) FILTER (study_seed IS NOT NULL), [])
            AS study_seeds
    FROM made GROUP BY collection, algorithm
)
SELECT
    present.collection,
    present.algorithm,
    coalesce(known.family, if(method IS NULL, NULL, 'user')) AS family,
    coalesce(known.reconstruction, false) AS reconstruction,
    present.algorithm || if(known.reconstruction, '†', '') AS label,
    method, options, known.source AS publication, optimizer, versions, study_seeds
FROM present
JOIN collections USING (collection)
LEFT JOIN algorithms AS known
    ON known.algorithm = coalesce(method, present.algorithm) AND collections.origin = 'study'
    -- Another study may have given this name to other code of the user's.
    AND (method IS NULL OR known.implementation <> 'user');
