-- One row per run, with the facts of its problem. Start here. Choose a budget or a collection before
-- you average errors, or use `mean_ranks` and its kin, which keep budgets apart.
--   problem: The problem that was run. Join `ranks` and the features on `ranked_problem` instead.
--   suite: The problem's suite, such as `cec2022`.
--   instance: The problem's instance, in a suite whose functions have several.
--   budget_per_dimension: The evaluations allowed, divided by the dimension.
--   ranked_problem: The key that `ranks` uses. It pools a function's instances, as `bbob_f8_d10`.
--   budget_label: The budget as `official`, as a multiple of the dimension such as `1000D`, or as a number.
--   duplicate_of: The other collection that holds the very same run. Keep the nulls to count each run once.
--   settings: How its collection is analysed, as JSON. The macros follow it.
CREATE OR REPLACE VIEW results AS
FROM results_of(runs, problems, collections);
