-- One row per transformed instance and feature set: the share that KS rejects, and the summed EMD.
--   rejected_features: The features on which KS rejects.
--   rejected_share: Their share of the tested features.
--   emd: The sum of the features' scaled earth mover's distances.
CREATE OR REPLACE VIEW shift_curves AS
SELECT
    study, problem, instance, transformation, level,
    count(*) FILTER (rejected) AS rejected_features,
    avg(rejected::INTEGER) AS rejected_share,
    sum(emd ORDER BY feature) AS emd,
    feature_set
FROM feature_shifts JOIN instances USING (study, problem, instance)
GROUP BY ALL;
