CREATE FUNCTION pg_temp.sketch(first int, last int, bits int = 14) RETURNS xtc_hll
    RETURN (SELECT xtc_hll_agg(n, bits) FROM generate_series(first, last) n);

-- A union equals the sketch of all the values, on both sides of each change of form.
SELECT n, a || b = whole AS operator, b || a = whole AS reversed, whole || a = whole AS repeated,
       (SELECT xtc_hll_union(s) FROM unnest(ARRAY[a, NULL, b]) s) = whole AS aggregate,
       a <> whole AS part_differs
FROM unnest('{2, 100, 101, 4096, 4097, 9000, 50000}'::int[]) n,
     pg_temp.sketch(1, n / 2) a, pg_temp.sketch(n / 3 + 1, n) b, pg_temp.sketch(1, n) whole;

-- NULL is a sketch of no values.
SELECT s || NULL = s AS on_right, NULL || s = s AS on_left, NULL::xtc_hll || NULL IS NULL AS both,
       xtc_hll_count(NULL), xtc_hll_estimate(NULL), xtc_hll_overlap(s, NULL), xtc_hll_overlap(NULL, s)
FROM pg_temp.sketch(1, 10) s;

SELECT round(value) AS value, round(low) AS low, round(high) AS high
FROM xtc_hll_estimate(pg_temp.sketch(1, 42));
SELECT round(value) AS value FROM xtc_hll_overlap(pg_temp.sketch(1, 40), pg_temp.sketch(31, 60));

-- A 95% interval spans 1.96 standard errors on each side, and the truth is within four.
SELECT round(value) = xtc_hll_count(s) AS is_the_count, low < value AND value < high AS ordered,
       (high - low) / value / (2 * 1.96 * 0.76 / 128) BETWEEN 0.8 AND 1.2 AS width,
       abs(value - 200000) < high - low AS close
FROM pg_temp.sketch(1, 200000) s, xtc_hll_estimate(s);
SELECT low < value AND value < high AS ordered, high - low < 3000 AS narrow,
       abs(value - 40000) < high - low AS close
FROM xtc_hll_overlap(pg_temp.sketch(1, 100000), pg_temp.sketch(60001, 160000));

-- A fold equals the sketch that was built at the lower precision.
SELECT n, xtc_hll_fold(s, 10) = pg_temp.sketch(1, n, 10) AS lower, xtc_hll_fold(s, 14) = s AS same
FROM unnest('{50, 1000, 50000}'::int[]) n, pg_temp.sketch(1, n) s;
SELECT xtc_hll_fold(pg_temp.sketch(1, 10, 12), 13);

-- Sketches can be grouped.
SELECT xtc_hll_count(s), count(*)
FROM generate_series(1, 9) i, pg_temp.sketch(0, i % 2) s
GROUP BY s ORDER BY 1;

-- They can be sorted too, as their bytes are.
CREATE TEMP TABLE sketches AS SELECT pg_temp.sketch(0, i % 3) AS s FROM generate_series(1, 9) i;
SELECT count(DISTINCT s), xtc_count_distinct(s) FROM sketches;
SELECT DISTINCT count(*) OVER (PARTITION BY s) FROM sketches;
SELECT bool_and((a.s < b.s, a.s <= b.s, a.s >= b.s, a.s > b.s) = (x < y, x <= y, x >= y, x > y)) AS same
FROM sketches a, sketches b, CAST(a.s AS bytea) x, CAST(b.s AS bytea) y;
SELECT amvalidate(oid) FROM pg_opclass WHERE opcname = 'xtc_hll_ops';

-- So a join on them can be a merge join.
SET enable_hashjoin = off;
SET enable_nestloop = off;
EXPLAIN (COSTS OFF) SELECT * FROM sketches a JOIN sketches b USING (s);
SELECT count(*) FROM sketches a JOIN sketches b USING (s);
RESET enable_hashjoin;
RESET enable_nestloop;

-- Adding a value gives the sketch of all the values, on both sides of each change of form.
SELECT n, xtc_hll_add(s, n + 1) = pg_temp.sketch(1, n + 1) AS new, xtc_hll_add(s, n) = s AS repeated
FROM unnest('{1, 100, 4096, 50000}'::int[]) n, pg_temp.sketch(1, n) s;
SELECT xtc_hll_add(NULL, 1) = pg_temp.sketch(1, 1) AS to_null, xtc_hll_add(s, NULL) = s AS of_null,
       xtc_hll_add(NULL, NULL) IS NULL AS both, s || 6 = pg_temp.sketch(1, 6, 10) AS same_precision
FROM pg_temp.sketch(1, 5, 10) s;
\set five `client integer 1 5 seed=7`
\set six `client integer 1 6 seed=7`
SELECT xtc_hll_add(:'five', 6) = :'six' AS same_seed;

-- || adds a value on either side, and still joins text and extends arrays.
SELECT s || 'bob'::text = both_names AS text, 'bob'::text || s = both_names AS reversed,
       s || 'bob'::varchar = both_names AS varchar, xtc_hll_add(s, 'bob') = both_names AS literal,
       pg_typeof(s || 'bob'::text), pg_typeof(ARRAY[s] || s), pg_typeof(s || ARRAY[s])
FROM (SELECT xtc_hll_agg(name) FILTER (WHERE name = 'ann') AS s, xtc_hll_agg(name) AS both_names
      FROM unnest('{ann, bob}'::text[]) name) sketches;
SELECT 'a' || 'b', 'a' || 1, 1 || 'a', 'a'::varchar || 'b', 'a' || 'b'::name, 'a' || '\x62'::bytea,
       '[1]' || '2'::jsonb, '1' || B'0', NULL || NULL;

-- An upsert.
CREATE TEMP TABLE pages (page int PRIMARY KEY, visitors xtc_hll);
DO $$
BEGIN
    FOR visit IN 1 .. 60 LOOP
        INSERT INTO pages VALUES (visit % 2, xtc_hll_add(NULL, visit % 14))
        ON CONFLICT (page) DO UPDATE SET visitors = xtc_hll_add(pages.visitors, visit % 14);
    END LOOP;
END $$;
SELECT page, xtc_hll_count(visitors) FROM pages ORDER BY page;
