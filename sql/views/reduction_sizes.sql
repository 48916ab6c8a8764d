-- One row per collection: from how many problems on held-out algorithms keep a tau of 0.9.
--   problems: The ranked problems.
--   chosen_size: That number, for the chosen problems.
--   random_size: The same for random subsets.
CREATE OR REPLACE VIEW reduction_sizes AS
SELECT collection, held_out, max(size) AS problems,
    coalesce(max(size) FILTER (round(tau, 12) < 0.9), 0) + 1 AS chosen_size,
    coalesce(max(size) FILTER (round(random_tau, 12) < 0.9), 0) + 1 AS random_size
FROM reduction_curves
WHERE tau IS NOT NULL
GROUP BY ALL;
