-- One row per field and problem, from `field_ranks`: the `winners`, who tie for the lowest rank,
-- in the order of their mean ranks. The first is the Oracle's `algorithm`.
CREATE OR REPLACE MACRO field_oracle(ranks) AS TABLE
WITH best AS (
    SELECT *, avg(rank) OVER (PARTITION BY field, algorithm) AS mean_rank
    FROM query_table(ranks)
    QUALIFY rank = min(rank) OVER (PARTITION BY field, problem)
)
SELECT field, problem, first(algorithm ORDER BY mean_rank, algorithm) AS algorithm, rank,
    count(*) AS tied, list(best.algorithm ORDER BY mean_rank, best.algorithm) AS winners
FROM best
GROUP BY field, problem, rank;
