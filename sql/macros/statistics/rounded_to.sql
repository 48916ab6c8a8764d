-- A number rounded to significant digits, with halves away from zero: 344.005 to 344.01.
-- Null, or more digits than a double holds, changes nothing.
CREATE OR REPLACE MACRO rounded_to(number, digits) AS if(
    digits <= 15 AND abs(number) < 1e308,
    -- The double nearest to a decimal half can lie just below it.
    printf('%.' || (digits - 1) || 'e', number * (1 + 2.3e-16))::DOUBLE,
    number
);
