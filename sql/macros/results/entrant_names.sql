-- One row per field, collection and algorithm: its `name` where collections are ranked together.
-- Collections share an algorithm if they have it on different problems. If an earlier one has it
-- on the same problem, with another `label` or from another `optimizer`, it is another entrant:
-- `name (collection)`.
CREATE OR REPLACE MACRO entrant_names(entries) AS TABLE
WITH held AS (
    SELECT field, collection, position, algorithm,
        position > min(position) OVER (PARTITION BY field, algorithm, problem)
        OR label <> arg_min(label, position) OVER (PARTITION BY field, algorithm)
        OR optimizer <> arg_min(optimizer, position) OVER (PARTITION BY field, algorithm) AS is_another
    FROM (
        SELECT DISTINCT field, collection, position, algorithm, label, optimizer, problem
        FROM query_table(entries)
    )
)
SELECT field, collection, algorithm,
    algorithm || if(bool_or(is_another), ' (' || collection || ')', '') AS name
FROM held
GROUP BY field, collection, algorithm;
