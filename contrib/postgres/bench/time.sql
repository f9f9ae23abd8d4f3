-- Prints the seconds that :query takes with :workers parallel workers: the best of five runs, or
-- of as many as start within three seconds.
SET max_parallel_workers_per_gather = :workers;
SET jit = off;

CREATE FUNCTION pg_temp.seconds(query text) RETURNS float8 LANGUAGE plpgsql AS $$
DECLARE
    plan json;
    best float8;
BEGIN
    FOR run IN 1 .. 5 LOOP
        EXECUTE 'EXPLAIN (ANALYZE, TIMING OFF, FORMAT JSON) ' || query INTO plan;
        best := least(best, (plan -> 0 ->> 'Execution Time')::float8 / 1000);
        EXIT WHEN clock_timestamp() - statement_timestamp() > '3 s';
    END LOOP;
    RETURN best;
END $$;
SELECT pg_temp.seconds(:'query');
