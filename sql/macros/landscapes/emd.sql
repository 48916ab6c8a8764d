-- emd(a, b): the earth mover's distance between two lists, in their own units.
-- It integrates the gap between the quantile functions, which step at multiples of 1 / (n m).
CREATE OR REPLACE MACRO emd(a, b) AS list_transform(
    [{'x': defined_values(a), 'y': defined_values(b)}],
    lambda s: list_transform(
        [list_sort(
            generate_series(0, len(s.x) * len(s.y), len(s.y))
            || generate_series(0, len(s.x) * len(s.y), len(s.x))
        )],
        lambda steps: list_sum(list_transform(
            range(1, len(steps)),
            lambda k: (steps[k + 1] - steps[k])
                * abs(s.x[steps[k] // len(s.y) + 1] - s.y[steps[k] // len(s.x) + 1])
        )) / (len(s.x) * len(s.y))
    )[1]
)[1];
