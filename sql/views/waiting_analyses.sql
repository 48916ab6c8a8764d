-- One row per collection and analysis that has not been asked for yet, so that its tables have no
-- rows of that collection. `cecatlas sql` computes it as soon as a query names one of them.
--   asset: The asset that computes it.
--   tables: The tables that it fills.
--   collection: The collection.
CREATE OR REPLACE VIEW waiting_analyses AS
SELECT scope AS collection, stage AS asset, string_split(fingerprint, ' ')[2:] AS tables
FROM units
WHERE fingerprint LIKE 'waiting %';
