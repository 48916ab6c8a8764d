-- Which problems form their own clusters on the UMAP map, and with which do the others mix?
-- A purity of 1 is a cluster of one problem alone. Yin et al., who recentre the problems, find
-- that for all but F2 and F10.
SELECT study, problem, purity, feature_purity, nearest_problem
FROM map_clusters
WHERE transformation = 'original'
ORDER BY study, purity, problem;
