-- The rows of `problem_tests`, from `field_statistics`: for every algorithm, or for one `focus`.
-- Both samples are first rounded to the fewer digits that either was printed with.
CREATE OR REPLACE MACRO field_problem_tests(statistics, alpha, focus := NULL) AS TABLE
WITH given AS (
    SELECT field, algorithm, problem, tolerance, sample, if(digits < 17, digits, 17) AS printed
    FROM query_table(statistics) WHERE sample IS NOT NULL
), rounded AS (
    SELECT given.* EXCLUDE (sample), digits,
        list_transform(sample, lambda result: rounded_to(result, greatest(digits, 1))) AS sample
    FROM given JOIN (SELECT DISTINCT field, problem, printed AS digits FROM given) USING (field, problem)
    WHERE digits <= printed
), pairs AS (
    SELECT field, problem, own.algorithm, other.algorithm AS rival, nullif(digits, 17) AS digits,
        own.tolerance, own.sample AS ours, other.sample AS theirs,
        len(own.sample) * len(other.sample) AS run_pairs
    FROM rounded AS own JOIN rounded AS other USING (field, problem, digits)
    WHERE digits = least(own.printed, other.printed) AND own.algorithm <> other.algorithm
        AND coalesce(own.algorithm = focus, own.algorithm < other.algorithm)
), tested AS (
    FROM with_rank_sum_test(pairs)
), both_ways AS (
    SELECT * EXCLUDE (run_pairs), problem AS family,
        u_statistic / run_pairs AS effect_size, effect_size > 0.5 AS is_ahead
    FROM (
        FROM tested
        UNION ALL
        SELECT * REPLACE (
            rival AS algorithm, algorithm AS rival, run_pairs - u_statistic AS u_statistic
        )
        FROM tested WHERE focus IS NULL
    )
)
FROM with_outcomes(both_ways, alpha);
