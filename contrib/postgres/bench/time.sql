-- Prints the best time in seconds of each query in :queries, which are separated by semicolons.
-- They take turns, so that a busy moment slows them alike. No round starts after eight seconds.
SET max_parallel_workers_per_gather = :workers;
SET jit = off;

CREATE FUNCTION pg_temp.seconds(queries text[], rounds int) RETURNS float8[] LANGUAGE plpgsql AS $$
DECLARE
    plan json;
    best float8[];
BEGIN
    FOR round IN 1 .. rounds LOOP
        FOR i IN 1 .. cardinality(queries) LOOP
            EXECUTE 'EXPLAIN (ANALYZE, TIMING OFF, FORMAT JSON) ' || queries[i] INTO plan;
            best[i] := least(best[i], (plan -> 0 ->> 'Execution Time')::float8 / 1000);
        END LOOP;
        EXIT WHEN clock_timestamp() - statement_timestamp() > '8 s';
    END LOOP;
    RETURN best;
END $$;
SELECT array_to_string(pg_temp.seconds(string_to_array(:'queries', ';'), :rounds), ' ');
