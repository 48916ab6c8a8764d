-- Which algorithm is best on unimodal, multimodal, hybrid and composition functions?
SELECT collection, problem_class, label AS algorithm, count(*) AS problems, avg(rank) AS mean_rank,
    if(reconstruction, '† our reconstruction, not its authors'' code', NULL) AS note
FROM ranks JOIN problems USING (problem) JOIN entrants USING (collection, algorithm)
WHERE problem_class IS NOT NULL
GROUP BY collection, problem_class, label, reconstruction
QUALIFY mean_rank = min(mean_rank) OVER (PARTITION BY collection, problem_class)
ORDER BY collection, problem_class, label;
