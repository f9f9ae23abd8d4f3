-- Every plan gives the same bytes. The groups hold from 0 to 49,152 distinct values.
CREATE TABLE events AS
SELECT i, floor(log(2, 1 + i % 65535))::int / 2 AS grp, 'user ' || i % 65535 AS visitor
FROM generate_series(1, 100000) i;
INSERT INTO events VALUES (0, 0, NULL), (1, -1, NULL);
ANALYZE events;

CREATE VIEW grouped AS
SELECT grp, xtc_hll_agg(visitor) AS sketch, xtc_hll_agg(i, 10) AS coarse,
       xtc_count_distinct(visitor) AS count
FROM events GROUP BY grp;

SET max_parallel_workers_per_gather = 0;
EXPLAIN (COSTS OFF) TABLE grouped;
CREATE TABLE serial AS TABLE grouped;
CREATE TABLE whole AS
SELECT xtc_hll_agg(visitor) AS sketch, xtc_hll_agg((grp, visitor)) AS pairs FROM events;

CREATE FUNCTION pg_temp.compare(result regclass, OUT groups bigint, OUT differences bigint)
LANGUAGE plpgsql AS $$
BEGIN
    EXECUTE format('SELECT count(*), count(*) FILTER (WHERE r::text IS DISTINCT FROM s::text)
                    FROM %s r FULL JOIN serial s USING (grp)', result)
    INTO groups, differences;
END $$;

-- Sorted, not hashed.
SET enable_hashagg = off;
EXPLAIN (COSTS OFF) TABLE grouped;
SELECT * FROM pg_temp.compare('grouped');
RESET enable_hashagg;

-- Parallel. The leader takes no rows, so all of them go through the workers' partial states.
SET max_parallel_workers_per_gather = 3;
SET parallel_leader_participation = off;
SET parallel_setup_cost = 0;
SET parallel_tuple_cost = 0;
SET min_parallel_table_scan_size = 0;
EXPLAIN (COSTS OFF) CREATE TABLE parallel AS TABLE grouped;
CREATE TABLE parallel AS TABLE grouped;
SELECT * FROM pg_temp.compare('parallel');

EXPLAIN (COSTS OFF) SELECT xtc_hll_agg(visitor) FROM events;
SELECT xtc_hll_agg(visitor) AS sketch FROM events \gset
SELECT sketch = :'sketch' AS same FROM whole;
SELECT xtc_count_distinct(visitor) FROM events WHERE i < 0;
SELECT xtc_hll_agg((grp, visitor)) AS sketch FROM events \gset
SELECT pairs = :'sketch' AS same FROM whole;

CREATE TABLE pieces AS SELECT xtc_hll_agg(visitor) AS sketch FROM events GROUP BY i % 997;
EXPLAIN (COSTS OFF) SELECT xtc_hll_union(sketch) FROM pieces;
SELECT xtc_hll_union(sketch) AS sketch FROM pieces \gset
SELECT sketch = :'sketch' AS same FROM whole;

SELECT count(*) AS functions, count(*) FILTER (WHERE proparallel <> 's') AS not_parallel_safe
FROM pg_proc WHERE proname LIKE 'xtc\_%';
RESET ALL;

-- Sharded. Each foreign table reads a view over a connection of its own.
CREATE EXTENSION postgres_fdw;
CREATE TABLE shards (grp int, sketch xtc_hll, coarse xtc_hll, shard int) PARTITION BY LIST (shard);
SELECT format($$
    CREATE VIEW part%1$s AS
        SELECT grp, xtc_hll_agg(visitor) AS sketch, xtc_hll_agg(i, 10) AS coarse, %1$s AS shard
        FROM events WHERE i %% 2 = %1$s GROUP BY grp;
    CREATE SERVER server%1$s FOREIGN DATA WRAPPER postgres_fdw
        OPTIONS (host %2$L, dbname %3$L, async_capable 'true');
    CREATE USER MAPPING FOR CURRENT_USER SERVER server%1$s;
    CREATE FOREIGN TABLE shard%1$s PARTITION OF shards FOR VALUES IN (%1$s)
        SERVER server%1$s OPTIONS (table_name 'part%1$s');
    $$, shard, :'HOST', :'DBNAME') AS command
FROM generate_series(0, 1) shard
\set ECHO none
\gexec
\set ECHO all
CREATE VIEW sharded AS
SELECT grp, xtc_hll_union(sketch) AS sketch, xtc_hll_union(coarse) AS coarse,
       xtc_hll_count(xtc_hll_union(sketch)) AS count
FROM shards GROUP BY grp;
EXPLAIN (COSTS OFF) SELECT xtc_hll_union(sketch) FROM shards;
SELECT * FROM pg_temp.compare('sharded');
SELECT (SELECT xtc_hll_union(sketch) FROM shards) = sketch AS same FROM whole;

SET client_min_messages = warning;
DROP EXTENSION postgres_fdw CASCADE;
DROP TABLE events, serial, parallel, whole, pieces, shards CASCADE;
