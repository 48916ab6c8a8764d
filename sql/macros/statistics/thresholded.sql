-- An error, or 0 if it is at or below the threshold. A threshold of 0 keeps every error.
-- An error below -1e-6 stays too: its optimum is wrong, so the run does not count as solved.
CREATE OR REPLACE MACRO thresholded(error, threshold) AS
if(threshold > 0 AND error BETWEEN -1e-6 AND threshold, 0, error);
