-- One row per field, from `field_ranks`: the single best solver beside the Oracle.
CREATE OR REPLACE MACRO field_margins(ranks) AS TABLE
WITH means AS (
    SELECT field, algorithm, count(*) AS problems, avg(rank) AS mean_rank, avg(best) AS oracle_rank
    FROM (SELECT *, min(rank) OVER (PARTITION BY field, problem) AS best FROM query_table(ranks))
    GROUP BY field, algorithm
)
SELECT field, problems, count(*) OVER (PARTITION BY field) AS algorithms,
    algorithm AS single_best, mean_rank AS single_best_rank, oracle_rank
FROM means
QUALIFY row_number() OVER (PARTITION BY field ORDER BY mean_rank, algorithm) = 1;
