-- One row per field and problem, from runs and summaries: whether its `error` or its `value` is
-- compared. It is the value where more runs have only that. Summaries alone are values in a suite
-- that knows no optima, or if a mean is clearly negative.
CREATE OR REPLACE MACRO field_measures(entries) AS TABLE
SELECT field, problem,
    CASE
        WHEN count(value) > count(error) THEN 'value'
        WHEN count(error) = 0 AND (bool_or(no_optimum) OR min(mean) < -1e-6) THEN 'value'
        ELSE 'error'
    END AS measure,
    -- Where some runs have errors and others only values, a summary could be of either.
    measure = 'error' OR count(error) = 0 AS takes_summaries,
    bool_or(withdrawn) IS TRUE AS withdrawn,
    if(measure = 'error', any_value(threshold), 0) AS threshold,
    any_value(rank_digits) AS rank_digits,
    any_value(exact_ties OR given.threshold = 0) AS exact_ties
FROM query_table(entries) AS given
GROUP BY field, problem;
