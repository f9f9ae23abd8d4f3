-- What release 1.1 alone allowed, and the upgrade steps that keep its results.
CREATE TABLE letters AS SELECT i::"char" AS letter FROM generate_series(-128, 127) i;
CREATE TABLE old_meanings AS
SELECT xtc_hll_agg(letter) AS sketch, 'k,'::text || xtc_hll_agg(letter) AS joined FROM letters;

-- Its body is parsed at each call, so it gets the aggregate and the operator of that day.
CREATE FUNCTION keeps_old_meanings() RETURNS boolean LANGUAGE sql AS $$
    SELECT sketch = (SELECT xtc_hll_agg(letter::text COLLATE "C") FROM app.letters)
           AND joined = 'k,'::text || sketch::text
    FROM app.old_meanings
$$;

DO $$ BEGIN ASSERT keeps_old_meanings(); END $$;
CREATE VIEW of_this_release AS SELECT keeps_old_meanings();

CREATE VIEW column_precision AS
SELECT xtc_count_distinct(int2 % 10, 10 + day) AS count FROM visits GROUP BY day;
