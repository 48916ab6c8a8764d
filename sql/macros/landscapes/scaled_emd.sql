-- scaled_emd(a, b): emd(a, b) after min-max scaling the two lists together, as in feature_shifts.
CREATE OR REPLACE MACRO scaled_emd(a, b) AS list_transform(
    [{'distance': emd(a, b), 'pooled': defined_values(a) || defined_values(b)}],
    lambda s: if(s.distance = 0, 0, s.distance / (list_max(s.pooled) - list_min(s.pooled)))
)[1];
