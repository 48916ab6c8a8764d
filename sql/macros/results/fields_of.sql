-- Sorts rows of `results` into fields, the sets of runs that are ranked together, and returns what
-- `field_statistics` takes. Collections with the same budgets share a field, and a run that is given
-- twice counts once. If one algorithm has several budgets on a problem, each budget is a field.
CREATE OR REPLACE MACRO fields_of(results) AS TABLE
WITH given AS (
    -- Only algorithm, problem and error are needed.
    SELECT coalesce(collection, '') AS collection, algorithm::VARCHAR AS algorithm,
        problem::VARCHAR AS problem, run, source_hash, budget::BIGINT AS budget, dimension,
        nullif(error, 'nan') AS error, nullif(value::DOUBLE, 'nan') AS value, digits,
        coalesce(ranked_problem, problem::VARCHAR) AS ranked_problem, withdrawn,
        optimizer_of(method, algorithm_version, options) AS optimizer,
        if(json_valid(settings), settings, NULL) AS settings,
        nullif(coalesce(
            budget_label,
            if(budget IS NULL, regexp_replace(budget_per_dimension::VARCHAR, '\.0$', '') || 'D', NULL),
            budget_label(budget::BIGINT, dimension::INTEGER, official_budget)
        ), 'unknown') AS label
    FROM (
        SELECT * REPLACE (error::DOUBLE AS error) FROM query_table(results)
        UNION ALL BY NAME
        SELECT NULL::VARCHAR AS collection, NULL::INTEGER AS run, NULL::VARCHAR AS source_hash,
            NULL::BIGINT AS budget, NULL::DOUBLE AS value, NULL::INTEGER AS digits,
            NULL::VARCHAR AS ranked_problem, NULL::BOOLEAN AS withdrawn, NULL::VARCHAR AS settings,
            NULL::INTEGER AS dimension, NULL::BIGINT AS official_budget, NULL::INTEGER AS instance,
            NULL::VARCHAR AS budget_label, NULL::DOUBLE AS budget_per_dimension,
            NULL::VARCHAR AS method, NULL::INTEGER AS algorithm_version, NULL::VARCHAR AS options
        WHERE false
    ) AS own
    QUALIFY source_hash IS NULL OR run IS NULL OR row_number() OVER (PARTITION BY
        own.collection, own.algorithm, own.problem, instance, run, source_hash, own.budget, own.error
    ) = 1
), runs AS (
    SELECT * EXCLUDE (ranked_problem) REPLACE (ranked_problem AS problem)
    FROM with_duplicates(given) WHERE duplicate_of IS NULL
), pairs AS (
    SELECT collection, algorithm, problem, label, settings, min(optimizer) AS optimizer
    FROM runs GROUP BY ALL
), budgets AS (
    SELECT collection, string_agg(DISTINCT label, ', ' ORDER BY label) AS labels,
        count(DISTINCT (algorithm, problem, label)) FILTER (label IS NOT NULL)
        > count(DISTINCT (algorithm, problem)) FILTER (label IS NOT NULL) AS is_split
    FROM pairs GROUP BY collection
), stated AS (
    SELECT pairs.*, if(is_split, label, labels) AS field FROM pairs JOIN budgets USING (collection)
), fields AS (
    -- Runs that state no budget join the others, if it is clear which.
    SELECT * REPLACE (coalesce(
        field, (SELECT if(min(field) = max(field), min(field), 'unknown') FROM stated)
    ) AS field)
    FROM stated
    WHERE (
        SELECT coalesce(bool_and(if(is_one, true, error(
            'The problem ' || problem || ' has several dimensions. Make the dimension part of its name.'
        ))), true)
        FROM (SELECT problem, min(dimension) IS NOT DISTINCT FROM max(dimension) AS is_one FROM runs GROUP BY problem)
    )
), named AS (
    SELECT field, collection, collection AS position, algorithm, '' AS label, problem,
        min(optimizer) OVER (PARTITION BY collection, algorithm) AS optimizer
    FROM fields
), rules AS (
    -- Where the collections' settings differ, the one that makes more ties holds.
    SELECT field, max(coalesce((settings ->> 'threshold')::DOUBLE, 1e-8)) AS threshold,
        min((settings ->> 'digits')::INTEGER) AS rank_digits,
        bool_and(coalesce((settings ->> 'exact_ties')::BOOLEAN, false)) AS exact_ties
    FROM (SELECT DISTINCT field, settings FROM fields) GROUP BY field
)
SELECT field, name AS algorithm, problem, error, value, budget, digits, withdrawn,
    threshold, rank_digits, exact_ties, false AS no_optimum,
    NULL::DOUBLE AS best, best AS worst, best AS median, best AS mean, best AS std
FROM (SELECT *, coalesce(label, '') AS known FROM runs)
JOIN (SELECT DISTINCT collection, coalesce(label, '') AS known, field FROM fields) USING (collection, known)
JOIN entrant_names(named) USING (field, collection, algorithm)
JOIN rules USING (field);
