-- Do CEC 2022 F3 and F4 look alike as published, and more so than other pairs of problems?
-- Yin et al., who recentre them, find a high cosine for both ELA and DoE2Vec.
SELECT
    study, feature_set, cosine,
    rank() OVER (pairs ORDER BY cosine DESC) AS place,
    count(cosine) OVER pairs AS of_pairs,
    median(cosine) OVER pairs AS median_cosine
FROM similarity
WHERE problem < other_problem
WINDOW pairs AS (PARTITION BY study, feature_set)
QUALIFY problem = 'cec2022_f3_d10' AND other_problem = 'cec2022_f4_d10'
ORDER BY study, feature_set;
