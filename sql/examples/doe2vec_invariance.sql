-- How far does each transformation turn a DoE2Vec vector, trained or untrained?
-- Yin et al., on raw y: y-translation keeps the cosine above 0.99, and y-scaling above 0.9999.
SELECT
    study, transformation, feature_set,
    min(cosine) AS lowest_cosine,
    median(cosine) AS median_cosine,
    first(problem ORDER BY cosine, problem) AS lowest_on
FROM instance_similarity JOIN instances USING (study, problem, instance)
WHERE starts_with(feature_set, 'doe2vec') AND transformation <> 'official'
GROUP BY ALL
ORDER BY study, transformation, feature_set;
