SELECT xtc_hll_agg(n)::bytea AS good FROM generate_series(1, 30) n \gset
\set export `client integer 1 30 export`

-- The error names the cause.
SELECT 'a line of text that is certainly not a sketch'::bytea::xtc_hll;
SELECT ''::bytea::xtc_hll;
SELECT substr(:'export'::bytea, 1, 100)::xtc_hll;
SELECT (:'export'::bytea || '\x00')::xtc_hll;
SELECT set_byte(:'export', 70, get_byte(:'export', 70) # 1)::xtc_hll;
SELECT set_byte(:'export', 8, 200)::xtc_hll;
SELECT set_byte(:'good', 40, get_byte(:'good', 40) # 1)::xtc_hll;
SELECT '\x00ff'::xtc_hll;
SELECT '\xzz'::xtc_hll;
\! echo fig | xtc-prob build -n 10 -o filter.xtc 2>/dev/null
\lo_import filter.xtc
SELECT lo_get(:LASTOID)::xtc_hll;

-- Sketches that do not match.
\set seeded `client integer 1 30 seed=7`
\set murmur `client integer 1 30 hash=3`
\set coarse `client integer 1 30 precision=12`
SELECT :'good'::xtc_hll || :'seeded';
SELECT :'good'::xtc_hll || :'murmur';
SELECT :'good'::xtc_hll || :'coarse';
SELECT xtc_hll_overlap(:'coarse', :'good');
SELECT xtc_hll_union(s) FROM (VALUES (:'seeded'::xtc_hll), (:'good')) t(s);
SELECT xtc_hll_count(xtc_hll_fold(:'good', 12) || :'coarse') AS after_the_hint;

-- Partial states that do not match, from one partition each.
CREATE TEMP TABLE mixed (part int, sketch xtc_hll) PARTITION BY LIST (part);
CREATE TEMP TABLE mixed1 PARTITION OF mixed FOR VALUES IN (1);
CREATE TEMP TABLE mixed2 PARTITION OF mixed FOR VALUES IN (2);
INSERT INTO mixed VALUES (1, :'good'), (2, :'coarse');
SET enable_partitionwise_aggregate = on;
EXPLAIN (COSTS OFF) SELECT xtc_hll_union(sketch) FROM mixed;
SELECT xtc_hll_union(sketch) FROM mixed;

-- Every changed byte and every cut is refused: on input, and by each function if the damage came
-- later, as on a disk. unchecked() makes such a value.
CREATE FUNCTION pg_temp.unchecked(bytea) RETURNS xtc_hll AS 'byteasend' LANGUAGE internal STRICT;
CREATE FUNCTION pg_temp.outcome(expression text, bad bytea, good bytea) RETURNS text
LANGUAGE plpgsql AS $$
BEGIN
    EXECUTE 'SELECT ' || expression USING bad, pg_temp.unchecked(bad), good::xtc_hll;
    RETURN 'accepted';
EXCEPTION WHEN invalid_binary_representation THEN
    RETURN 'refused';
END $$;
WITH sound AS (
    SELECT xtc_hll_agg(n, 8)::bytea AS good
    FROM unnest('{20, 5000}'::int[]) keys, generate_series(1, keys) n GROUP BY keys
), damaged AS (
    SELECT good, bad FROM sound, generate_series(0, length(good) - 1) at,
        unnest(ARRAY[set_byte(good, at, get_byte(good, at) # (1 << at % 8)), substr(good, 1, at)]) bad
)
SELECT expression, array_agg(DISTINCT pg_temp.outcome(expression, bad, good)) AS outcomes
FROM damaged, unnest(ARRAY['$1::xtc_hll', '$1::text::xtc_hll', 'xtc_hll_count($2)',
    'xtc_hll_estimate($2)', 'xtc_hll_overlap($3, $2)', 'xtc_hll_fold($2, 4)', '$3 || $2',
    'xtc_hll_union($2)']) expression
GROUP BY expression ORDER BY expression;

-- Binary input is checked too.
\copy (SELECT '\x00ff'::bytea) TO 'bad.copy' (FORMAT binary)
\copy mixed1 (sketch) FROM 'bad.copy' (FORMAT binary)
