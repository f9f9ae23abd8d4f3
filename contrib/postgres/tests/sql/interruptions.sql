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
