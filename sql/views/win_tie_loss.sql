-- One row per collection, algorithm and rival: the outcomes of their tests on single problems.
--   wins: The problems on which the algorithm is significantly better.
--   ties: Those on which neither is.
--   losses: Those on which the rival is.
CREATE OR REPLACE VIEW win_tie_loss AS
WITH tests AS (SELECT collection AS field, * FROM problem_tests)
SELECT field AS collection, algorithm, rival, wins, ties, losses FROM field_wins(tests);
