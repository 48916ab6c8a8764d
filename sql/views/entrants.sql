-- One row per algorithm of a collection. A dagger in `label` marks our reconstruction of a method.
-- An entrant read from files is its authors' own code, even where we have a method of that name.
--   label: Its name as it is printed.
CREATE OR REPLACE VIEW entrants AS
SELECT
    present.collection,
    present.algorithm,
    known.family,
    coalesce(known.reconstruction, false) AS reconstruction,
    present.algorithm || if(known.reconstruction, '†', '') AS label
FROM (
    SELECT collection, algorithm FROM runs UNION SELECT collection, algorithm FROM summaries
) AS present
JOIN collections USING (collection)
LEFT JOIN algorithms AS known
    ON known.algorithm = present.algorithm AND collections.origin = 'study';
