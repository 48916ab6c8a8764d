-- One row per field, ranked algorithm and ranked problem, from `field_statistics`: its `rank`.
CREATE OR REPLACE MACRO field_ranks(statistics) AS TABLE
WITH members AS (FROM field_members(statistics))
FROM ranked_means(members);
