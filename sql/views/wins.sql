-- One row per ranked problem and algorithm that is best on it. Tied winners share the problem.
--   share: 1 over the number of winners.
CREATE OR REPLACE VIEW wins AS
SELECT collection, problem, ranks.algorithm, 1 / tied AS share
FROM ranks JOIN oracle USING (collection, problem, rank);
