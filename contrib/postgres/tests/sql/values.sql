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

-- An untyped literal or parameter is text.
PREPARE untyped AS SELECT xtc_hll_agg($1) = xtc_hll_agg('a'::text) AS parameter,
                          xtc_hll_agg('a', 12) = xtc_hll_agg('a'::text, 12) AS literal;
EXECUTE untyped('a');

-- Each precision is within four standard errors, and the default is 14.
SELECT p, abs(count / 1e5 - 1) < 4 * 0.76 / sqrt(2 ^ p) AS close, is_default
FROM unnest('{4, 10, 14, 18}'::int[]) p, LATERAL (
    SELECT xtc_count_distinct(n, p) AS count, xtc_hll_agg(n, p) = xtc_hll_agg(n) AS is_default
    FROM generate_series(1, 100000) n) counts;

SELECT xtc_count_distinct(1, 3);
SELECT xtc_hll_agg(1, 19);
SELECT xtc_hll_agg(1, NULL);
CREATE TEMP SEQUENCE precisions START 10;
SELECT xtc_hll_agg(n, nextval('precisions')::int) FROM generate_series(1, 2) n;

-- A second column is not taken for the precision, even if all its values would be valid ones.
CREATE TEMP TABLE visits AS SELECT i AS visitor, 4 + i % 2 AS site FROM generate_series(1, 2000) i;
SELECT xtc_count_distinct(visitor, site) FROM visits GROUP BY site;
\set VERBOSITY terse
SELECT xtc_hll_agg(visitor, site::smallint) FROM visits WHERE site = 4;
SELECT xtc_count_distinct(DISTINCT visitor, site + 1) FROM visits GROUP BY site;
SELECT xtc_count_distinct(visitor, site) OVER (PARTITION BY site) FROM visits;
\set VERBOSITY default
SELECT xtc_count_distinct((visitor, site)) FROM visits GROUP BY site;

-- A precision may be a parameter or a subquery, also beside another function of two columns.
SET plan_cache_mode = force_generic_plan;
PREPARE counts(int) AS
SELECT xtc_count_distinct(visitor, $1) AS parameter,
       xtc_count_distinct(visitor, (SELECT max(site) + 10 FROM visits)) AS subquery
FROM visits;
EXECUTE counts(15);
SELECT xtc_count_distinct(visitor, 15) OVER (), corr(visitor, site) OVER () IS NOT NULL AS corr,
       lag(visitor, site) OVER ()
FROM visits LIMIT 1;

-- A parameter remains one if the query also groups by it, in each shape of plan.
CREATE TEMP TABLE days (day int, visitor int) PARTITION BY HASH (visitor);
CREATE TEMP TABLE days0 PARTITION OF days FOR VALUES WITH (MODULUS 2, REMAINDER 0);
CREATE TEMP TABLE days1 PARTITION OF days FOR VALUES WITH (MODULUS 2, REMAINDER 1);
INSERT INTO days SELECT 1, generate_series(1, 10);
PREPARE grouped(int) AS SELECT day, $1, xtc_count_distinct(visitor, $1) FROM days GROUP BY 1, 2;
EXECUTE grouped(12);
CREATE INDEX ON days (day);
SET enable_hashagg = off;
SET enable_sort = off;
EXECUTE grouped(12);
PREPARE windowed(bigint) AS
SELECT xtc_count_distinct(visitor, $1::int) OVER (PARTITION BY $1) FROM days LIMIT 1;
EXECUTE windowed(12);

-- A column remains one if it starts with a parameter, or if the query groups by an expression of it.
\set VERBOSITY terse
PREPARE united(int) AS SELECT xtc_count_distinct(visitor, site)
FROM (SELECT visitor, $1 AS site FROM days UNION ALL TABLE visits) t GROUP BY site;
EXECUTE united(12);
SELECT xtc_count_distinct(visitor, day + 4) FROM days GROUP BY day + 4;
