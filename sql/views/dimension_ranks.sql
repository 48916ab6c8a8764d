-- One row per collection, dimension and algorithm: its mean rank on that dimension's problems.
-- As in the tests by dimension, suites such as CEC 2011 are left out: few of their problems share one.
--   problems: The ranked problems of that dimension.
--   mean_rank: Its mean rank on them.
CREATE OR REPLACE VIEW dimension_ranks AS
SELECT collection, dimension, algorithm, count(*) AS problems, avg(rank) AS mean_rank
FROM ranks JOIN problems USING (problem)
WHERE own_dimension IS NOT TRUE AND dimension IS NOT NULL
GROUP BY ALL;
