-- One row per algorithm and kind of scaling, from a study's `instance_runs` joined to `instances`:
-- how many `runs` with scaled y end with the very error of the run on the recentred problem.
CREATE OR REPLACE MACRO scaling_controls_of(runs) AS TABLE
SELECT algorithm, scaled.level = round(scaled.level) AS exact, count(*) AS runs,
    count(*) FILTER (scaled.error = base.error) AS identical_runs
FROM query_table(runs) AS scaled JOIN query_table(runs) AS base USING (problem, algorithm, seed_set, run)
WHERE scaled.transformation = 'y_scaling' AND base.transformation = 'recentred'
GROUP BY ALL;
