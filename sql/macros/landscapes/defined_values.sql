-- A list's values as the shift measures take them: without nulls and NaN, rounded to 12 significant
-- digits, and sorted. Null if none is left.
CREATE OR REPLACE MACRO defined_values(sample) AS nullif(
    list_sort(list_transform(
        list_filter(sample::DOUBLE[], lambda v: NOT isnan(v)),
        lambda v: printf('%.11e', v)::DOUBLE
    )),
    []
);
