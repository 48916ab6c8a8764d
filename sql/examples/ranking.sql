-- How do the algorithms of each collection rank, and what do they score officially?
SELECT collection, scheme, place, label AS algorithm, score, low, high, problems,
    nullif(concat_ws(
        '; ',
        if(problems < field_problems, printf('%d of %d problems', problems, field_problems), NULL),
        if(reconstruction, '† our reconstruction, not its authors'' code', NULL)
    ), '') AS note
FROM scores JOIN entrants USING (collection, algorithm)
ORDER BY collection, scheme, place, algorithm;
