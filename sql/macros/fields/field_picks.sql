-- One row per field and algorithm, from `field_ranks`: the columns of `oracle_picks`.
CREATE OR REPLACE MACRO field_picks(ranks) AS TABLE
WITH given AS (FROM query_table(ranks))
SELECT field, own.algorithm,
    count(*) FILTER (own.algorithm = best.algorithm) AS picks,
    coalesce(sum(1 / tied ORDER BY tied) FILTER (own.rank = best.rank), 0) AS shared_picks,
    count(*) FILTER (own.rank = best.rank AND tied = 1) AS sole_picks,
    count(*) FILTER (own.algorithm = list_min(winners)) AS picks_by_name
FROM given AS own JOIN field_oracle(given) AS best USING (field, problem)
GROUP BY field, own.algorithm;
