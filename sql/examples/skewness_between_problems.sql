-- Does the skewness of y tell two problems apart? KS and EMD called from SQL.
WITH skewness AS (
    SELECT study, problem, list(value) AS sample
    FROM features
    WHERE instance = 'original' AND feature = 'ela_distr.skewness'
    GROUP BY ALL
)
SELECT
    study, a.problem, b.problem AS other_problem,
    ks_statistic(a.sample, b.sample) AS ks_statistic,
    ks_p_value(a.sample, b.sample) AS p_value,
    scaled_emd(a.sample, b.sample) AS emd
FROM skewness AS a JOIN skewness AS b USING (study)
WHERE a.problem < b.problem
ORDER BY study, ks_statistic, a.problem, other_problem;
