-- Each row's `rank` by `mean_error`, among the rows of its field and problem.
CREATE OR REPLACE MACRO ranked_means(statistics) AS TABLE
WITH lists AS (
    SELECT field, problem, measure, tolerance, list(algorithm) AS names, list(mean_error) AS items
    FROM query_table(statistics)
    GROUP BY field, problem, measure, tolerance
)
SELECT field, unnest(names) AS algorithm, problem, measure, unnest(items) AS mean_error,
    unnest(ranks) AS rank
FROM with_ranks(lists);
