-- One row per study, kind of designs and correction: how often KS rejects a true null hypothesis.
--   test_rate: The share of the tests that reject.
--   instance_rate: The share of the copies on which any test rejects.
CREATE OR REPLACE VIEW false_rejection_rates AS
SELECT study, designs, correction, samples,
    sum(tests)::BIGINT AS tests,
    sum(rejected_tests) / nullif(sum(tests), 0) AS test_rate,
    sum(instances)::BIGINT AS instances,
    sum(rejected_instances) / sum(instances) AS instance_rate
FROM false_rejections
GROUP BY ALL
ORDER BY ALL;
