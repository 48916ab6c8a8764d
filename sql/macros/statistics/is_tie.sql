-- Whether two results tie: they differ by at most `tolerance`, or only by rounding, which is one
-- part in 1e12. With a null tolerance, only equal results tie.
CREATE OR REPLACE MACRO is_tie(a, b, tolerance) AS a = b OR (
    tolerance IS NOT NULL
    AND isfinite(a - b)
    AND abs(a - b) <= greatest(tolerance, 1e-12 * abs(a), 1e-12 * abs(b))
);
