-- A text that two runs share only if the same version of an optimiser made them, with the same
-- parameters. It is null for runs from files. Runs without a version were made by version 1.
CREATE OR REPLACE MACRO optimizer_of(method, algorithm_version, options) AS
method::VARCHAR || ' ' || coalesce(algorithm_version::VARCHAR, '1') || ' ' || options::VARCHAR;
