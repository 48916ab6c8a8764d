-- A budget in words that hold across dimensions: `official`, `1000D`, a plain number or `unknown`.
CREATE OR REPLACE MACRO budget_label(budget, dimension, official_budget) AS CASE
    WHEN budget = official_budget THEN 'official'
    WHEN budget % dimension = 0 THEN (budget // dimension) || 'D'
    ELSE coalesce(budget::VARCHAR, 'unknown')
END;
