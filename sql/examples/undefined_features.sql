-- Which features are undefined, how often, and why?
SELECT study, feature, reason, count(*) AS times,
    times / sum(times) OVER (PARTITION BY study, feature) AS share
FROM features
GROUP BY study, feature, reason
QUALIFY reason IS NOT NULL
ORDER BY study, times DESC, feature, reason;
