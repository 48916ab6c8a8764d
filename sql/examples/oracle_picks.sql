-- Which algorithms does the Oracle need, whatever their mean rank?
-- It needs those that are alone best somewhere. The others only share ties.
SELECT collection, label AS algorithm, score AS mean_rank, sole_picks, shared_picks, picks,
    if(reconstruction, '† our reconstruction, not its authors'' code', NULL) AS note
FROM oracle_picks
JOIN scores USING (collection, algorithm)
JOIN entrants USING (collection, algorithm)
WHERE scheme = 'mean_rank' AND shared_picks > 0
ORDER BY collection, sole_picks DESC, shared_picks DESC, algorithm;
