-- One row per ranking of `ranking_history` and algorithm, beside its place in the collection's
-- ranking before. An algorithm that has left has a row too.
--   place_before: Its place in the ranking before; null if it had none.
--   problems_before: How many of the field's problems it had then.
--   was_present: Whether it was in the ranking before, with a place or listed apart.
--   is_present: Whether it is in this ranking.
--   change_before: The change that gave the ranking before; null for the collection's first.
CREATE OR REPLACE VIEW place_changes AS
WITH rankings AS (
    SELECT change, collection, lag(change) OVER (PARTITION BY collection ORDER BY change) AS change_before
    FROM (SELECT DISTINCT change, collection FROM ranking_history)
), earlier AS (
    SELECT rankings.change, algorithm, place AS place_before, problems AS problems_before
    FROM rankings JOIN ranking_history AS past ON past.change = change_before
)
SELECT change, rankings.collection, algorithm, mean_rank, place, place_before, problems,
    problems_before, later.collection IS NOT NULL AS is_present,
    earlier.change IS NOT NULL AS was_present, change_before
FROM ranking_history AS later
FULL JOIN earlier USING (change, algorithm)
JOIN rankings USING (change);
