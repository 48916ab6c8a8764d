-- One row per ranked problem that has features: a column for each ELA feature of the problem as
-- published. A problem that pools instances has the features of its first instance.
--   problem: The problem, as `ranks` names it.
--   ranked_problem: The same key, under the name by which `results` joins it.
--   others: The ELA feature of this name; null where it is undefined.
CREATE OR REPLACE VIEW wide_features AS
FROM wide_features_of(problem_features);
