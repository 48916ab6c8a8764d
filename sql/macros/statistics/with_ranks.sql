-- Adds to each row the `ranks` of its list `items`, in their order, from 1 for the lowest.
-- Neighbours that tie within the row's `tolerance` form a group, which shares its mean rank.
CREATE OR REPLACE MACRO with_ranks(lists) AS TABLE
WITH ordered AS (
    SELECT *, list_grade_up(items) AS places, list_select(items, places) AS ascending
    FROM query_table(lists)
), grouped AS (
    -- The last place of each group.
    SELECT *, list_filter(
        generate_series(1, len(items)),
        lambda i: i = len(items) OR NOT is_tie(ascending[i], ascending[i + 1], tolerance)
    ) AS ends
    FROM ordered
), averaged AS (
    SELECT *, flatten(list_transform(
        ends,
        lambda last, g: repeat(
            [(coalesce(ends[g - 1], 0) + 1 + last) / 2], last - coalesce(ends[g - 1], 0)
        )
    )) AS ascending_ranks
    FROM grouped
)
SELECT * EXCLUDE (places, ascending, ends, ascending_ranks),
    list_select(ascending_ranks, list_grade_up(places)) AS ranks
FROM averaged;
