-- The sum of a list's items at `last`, `last - n`, `last - 2 n` and so on, or 0 if there are none.
CREATE OR REPLACE MACRO every_nth_sum(items, last, n) AS
if(last < 1, 0, list_sum(items[(last - 1) % n + 1:last:n]));
