-- One row per field, algorithm and problem: the statistics of its final results, and the `sample`
-- of them in ascending order. The threshold applies to each run before anything is averaged, and
-- never to values. A run without a number is missing, and a summary stands in only without runs.
-- `mean_error` is what is ranked, with ties within `tolerance`.
CREATE OR REPLACE MACRO field_statistics(entries) AS TABLE
WITH given AS NOT MATERIALIZED (
    FROM query_table(entries)
), measures AS (
    FROM field_measures(given)
), samples AS (
    SELECT field, algorithm, problem, max(budget) AS budget,
        -- A round number prints short, so the longest entry shows the precision.
        if(count(digits) = count(*), max(digits), NULL) AS digits,
        list_sort(list(result)) AS sample
    FROM (
        SELECT *, thresholded(if(measure = 'error', error, value), measures.threshold) AS result
        FROM given JOIN measures USING (field, problem)
    )
    WHERE result IS NOT NULL
    GROUP BY field, algorithm, problem
), ends AS (
    SELECT *, len(sample) AS runs, sample[1] AS best, sample[-1] AS worst,
        greatest(abs(best), abs(worst), 1e-290) AS size,
        2 ** (floor(log2(size)) - 100) AS unit
    FROM samples
), means AS (
    -- Whole multiples of a tiny unit add up exactly, so neither order nor count changes a mean.
    SELECT *, if(
        isfinite(size),
        (list_sum(list_transform(sample, lambda x: (x / unit)::HUGEINT)) // runs) * unit,
        best + worst
    ) AS mean
    FROM ends
), described AS (
    SELECT * EXCLUDE (size, unit),
        sample[(runs + 1) // 2] / 2 + sample[runs // 2 + 1] / 2 AS median,
        -- Scaled first, because the square of a diverged run's error overflows.
        if(runs > 1 AND isfinite(size), unit * sqrt(
            list_sum(list_transform(sample, lambda x: (x / unit - mean / unit) ** 2)) / (runs - 1)
        ), NULL) AS std
    FROM means
    UNION ALL BY NAME
    SELECT field, algorithm, problem, digits,
        thresholded(COLUMNS('^(best|worst|median|mean)$'), measures.threshold) AS '\1',
        if(measures.threshold > 0 AND given.worst <= measures.threshold, 0, std) AS std
    FROM given JOIN measures USING (field, problem) ANTI JOIN samples USING (field, algorithm, problem)
    WHERE takes_summaries AND given.mean IS NOT NULL
)
SELECT field, algorithm, problem, measure, runs, best, worst, median, mean, std, budget, digits,
    sample, withdrawn,
    rounded_to(mean, rank_digits) AS mean_error,
    if(exact_ties, NULL, least(threshold, 1e-8)) AS tolerance
FROM described JOIN measures USING (field, problem)
WHERE NOT isnan(mean);
