-- Which features tell problems apart, and move least under the transformations?
-- `rank` goes by power minus moved, under the study's own normalisation of y. The four features
-- that ignore y never move and say nothing, so they are left out.
SELECT study, normalization, rank, feature, stable, power, moved
FROM feature_advice JOIN studies USING (study)
WHERE normalization = (definition ->> '$.landscapes.normalize')
ORDER BY study, rank, moved, feature;
