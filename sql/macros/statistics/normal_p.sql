-- The two-sided p-value of a standard normal z of at least 0: by the series of the error function
-- below 3, and by Laplace's continued fraction from there on.
CREATE OR REPLACE MACRO normal_p(z) AS if(
    z < 3,
    1 - sqrt(2 / pi()) * exp(-z * z / 2) * z * list_reduce(
        range(40, 0, -1)::DOUBLE[], lambda total, k: 1 + total * z * z / (2 * k + 1), 1::DOUBLE
    ),
    sqrt(2 / pi()) * exp(-z * z / 2) / list_reduce(
        range(40, 0, -1)::DOUBLE[], lambda below, k: z + k / below, z::DOUBLE
    )
);
