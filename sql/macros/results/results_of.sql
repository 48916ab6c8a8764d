-- The rows of the view `results`, from tables such as `runs`, `problems` and `collections`.
CREATE OR REPLACE MACRO results_of(runs, problems, collections) AS TABLE
SELECT own.* EXCLUDE (duplicate_of), known.suite, function, instance_number AS instance, dimension,
    problem_class, budget / dimension AS budget_per_dimension,
    -- The values of two instances have different optima, so only errors are pooled.
    coalesce(if(error IS NOT NULL OR value IS NULL, pooled_problem, NULL), problem) AS ranked_problem,
    budget_label(budget, dimension, official_budget) AS budget_label,
    official_budget, withdrawn IS TRUE AS withdrawn, duplicate_of, settings
FROM with_duplicates(runs) AS own
LEFT JOIN query_table(problems) AS known USING (problem)
LEFT JOIN query_table(collections) USING (collection);
