-- One row per shipped run, as in `results`.
CREATE OR REPLACE VIEW reference.results AS
WITH runs AS (FROM reference.runs), problems AS (FROM reference.problems),
    collections AS (FROM reference.collections)
FROM results_of(runs, problems, collections);
