-- Prints the median time in seconds of each query in :queries, which are separated by semicolons.
-- They take turns, so that a busy moment slows them alike. No round starts after eight seconds.
SET max_parallel_workers_per_gather = :workers;
SET jit = off;

CREATE FUNCTION pg_temp.times(queries text[], rounds int) RETURNS TABLE (query int, seconds float8)
LANGUAGE plpgsql AS $$
DECLARE
    plan json;
BEGIN
    FOR round IN 1 .. rounds LOOP
        FOR i IN 1 .. cardinality(queries) LOOP
            EXECUTE 'EXPLAIN (ANALYZE, TIMING OFF, FORMAT JSON) ' || queries[i] INTO plan;
            RETURN QUERY SELECT i, (plan -> 0 ->> 'Execution Time')::float8 / 1000;
        END LOOP;
        EXIT WHEN clock_timestamp() - statement_timestamp() > '8 s';
    END LOOP;
END $$;
SELECT array_to_string(ARRAY(
    SELECT percentile_cont(0.5) WITHIN GROUP (ORDER BY seconds)
    FROM pg_temp.times(string_to_array(:'queries', ';'), :rounds) GROUP BY query ORDER BY query), ' ');
