-- Every type of value, with repeats and NULLs. Small counts are exact.
SELECT xtc_count_distinct(n::smallint) AS int2, xtc_count_distinct(n) AS int4,
       xtc_count_distinct(n::bigint) AS int8, xtc_count_distinct(n::text) AS text,
       xtc_count_distinct(n::varchar) AS varchar, xtc_count_distinct(int4send(n)) AS bytea,
       xtc_count_distinct(md5(n::text)::uuid) AS uuid, count(DISTINCT n) AS exact
FROM (SELECT nullif(i % 51, 0) AS n FROM generate_series(1, 500) i) numbers;

-- The integers are one kind of key: their 8 little-endian bytes.
SELECT xtc_hll_agg(n::smallint) = xtc_hll_agg(n::bigint) AS int2,
       xtc_hll_agg(n) = xtc_hll_agg(n::bigint) AS int4,
       xtc_hll_agg(n) = xtc_hll_agg(n::text) AS text
FROM generate_series(-300, 300) n;
SELECT xtc_hll_agg(-2) = xtc_hll_agg('\xfeffffffffffffff'::bytea) AS integer,
       xtc_hll_agg('é'::text) = xtc_hll_agg('\xc3a9'::bytea) AS text;

-- The empty string is a value.
SELECT xtc_count_distinct(v) FROM (VALUES (''), (''), (NULL), (' ')) t(v);

-- A long value is the same key whether it is compressed, out of line or neither.
CREATE TEMP TABLE long_values (compressed text, outside text);
ALTER TABLE long_values ALTER outside SET STORAGE external;
INSERT INTO long_values VALUES (repeat('ab', 50000), repeat('ab', 50000));
SELECT xtc_hll_agg(compressed) = xtc_hll_agg(repeat('ab', 50000)) AS compressed,
       xtc_hll_agg(outside) = xtc_hll_agg(repeat('ab', 50000)) AS outside
FROM long_values;

-- No rows, and only NULLs, count 0.
SELECT xtc_count_distinct(n), xtc_hll_count(xtc_hll_agg(n, 12)), xtc_hll_agg(n) IS NULL AS is_null
FROM generate_series(1, 0) n;
SELECT xtc_count_distinct(NULL::uuid), xtc_hll_count(xtc_hll_agg(NULL::text)),
       xtc_hll_count(xtc_hll_union(NULL))
FROM generate_series(1, 3);

-- Each precision is within four standard errors, and the default is 14.
SELECT p, abs(xtc_count_distinct(n, p) / 1e5 - 1) < 4 * 0.76 / sqrt(2 ^ p) AS close,
       xtc_hll_agg(n, p) = xtc_hll_agg(n) AS is_default
FROM unnest('{4, 10, 14, 18}'::int[]) p, generate_series(1, 100000) n
GROUP BY p ORDER BY p;

SELECT xtc_count_distinct(1, 3);
SELECT xtc_hll_agg(1, 19);
SELECT xtc_hll_agg(1, NULL);
SELECT xtc_hll_agg(n, n) FROM generate_series(10, 11) n;
