-- One row per shipped collection, problem set and optimiser: its mean rank and its place. Mısır's
-- protocol, `baselines-misir`, has some problems of other collections too, with fewer runs.
CREATE OR REPLACE VIEW reference.leaderboard AS
SELECT known.suite, collection,
    definition ->> '$.algorithms.budget' AS budget,
    if(own_dimension, NULL, dimension) AS dimension,
    known.suite || if(own_dimension, '', '_d' || known.dimension) AS problem_set,
    algorithm, avg(rank) AS mean_rank, reconstruction,
    rank() OVER (PARTITION BY collection, problem_set ORDER BY mean_rank) AS place,
    count(*) AS problems
FROM reference.ranks
JOIN reference.problems AS known USING (problem)
JOIN reference.algorithms USING (algorithm)
JOIN reference.studies ON study = collection
GROUP BY 1, 2, 3, 4, 5, algorithm, reconstruction
ORDER BY split_part(collection, '-', 2), budget = 'official', len(budget), 1, 4, place, algorithm;
