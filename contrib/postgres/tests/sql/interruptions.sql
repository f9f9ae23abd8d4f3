CREATE FUNCTION pg_temp.data_kilobytes() RETURNS bigint
    RETURN substring(pg_read_file('/proc/self/status') FROM 'VmData:\s*(\d+)')::bigint;
SET jit = off;
SET enable_sort = off;
SET work_mem = '1GB';

-- A cancelled query leaks nothing. Each of these holds over 1 MB of sketches at its last row.
CREATE FUNCTION pg_temp.cancel_queries(queries int) RETURNS int LANGUAGE plpgsql AS $$
DECLARE
    cancelled int := 0;
    stored xtc_hll := (SELECT xtc_hll_agg(n) FROM generate_series(1, 20) n);
BEGIN
    FOR attempt IN 1 .. queries LOOP
        BEGIN
            PERFORM xtc_hll_agg(i), xtc_hll_union(stored)
            FROM generate_series(1, 10001) i
            WHERE CASE WHEN i = 10000 THEN pg_cancel_backend(pg_backend_pid()) ELSE true END
            GROUP BY i % 3000;
        EXCEPTION WHEN query_canceled THEN
            cancelled := cancelled + 1;
        END;
    END LOOP;
    RETURN cancelled;
END $$;
SELECT pg_temp.cancel_queries(5);
SELECT pg_temp.data_kilobytes() AS before \gset
SELECT pg_temp.cancel_queries(30);
SELECT pg_temp.data_kilobytes() - :before < 1024 AS no_leak;

-- Running out of memory is an error, not a wrong count, and the session goes on.
SELECT format('prlimit --pid %s --data=%s:', pg_backend_pid(),
              (pg_temp.data_kilobytes() + 4096) * 1024) AS limit_memory \gset
COPY (SELECT WHERE false) TO PROGRAM :'limit_memory';
SELECT xtc_count_distinct(i, 18) FROM (SELECT generate_series(1, 4000000) AS i) numbers
GROUP BY i % 400;
SELECT xtc_count_distinct(i) FROM generate_series(1, 10) i;

-- Under the same limit: a small sketch takes only its own size, however high its precision, and
-- however many of them one row makes.
SELECT xtc_hll_agg(n, 18) AS small FROM generate_series(1, 3) n \gset
\set dense `client integer 1 200 precision=18 dense`
SELECT cardinality(array_fill(:'small'::bytea, '{5000}')::xtc_hll[]) AS cast,
       cardinality(array_fill(:'small'::bytea, '{5000}')::text::xtc_hll[]) AS input,
       cardinality(array_fill(:'dense'::bytea, '{300}')::xtc_hll[]) AS dense;
SELECT format('SELECT cardinality(ARRAY[%s]) AS calls FROM (SELECT %L::xtc_hll OFFSET 0) t(s)',
              string_agg(call, ', '), :'dense') AS query
FROM generate_series(1, 40), unnest(ARRAY['xtc_hll_count(s || s)', 'xtc_hll_count(s || 1)',
    'xtc_hll_count(xtc_hll_fold(s, 18))', '(xtc_hll_estimate(s)).low', '(xtc_hll_overlap(s, s)).low']) call
\gset
:query;

-- The parts of a value leave no memory behind, and nor do rows whose type keeps changing.
SELECT xtc_count_distinct(array_fill(1.5, '{30000}')) AS array,
       xtc_count_distinct(('[' || repeat('1.5, ', 5000) || '1]')::jsonb) AS jsonb;
SELECT xtc_count_distinct(CASE i % 2 WHEN 0 THEN ROW(1) ELSE ROW('a'::text, 2.5) END)
FROM (SELECT generate_series(1, 200000) AS i) numbers;
