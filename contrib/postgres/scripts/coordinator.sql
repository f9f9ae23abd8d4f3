-- The coordinator of the cluster example. The variables shard0 and shard1 hold the shards' hosts.
CREATE EXTENSION xtc_prob;
CREATE EXTENSION postgres_fdw;

-- With async_capable, the shards work at the same time.
CREATE SERVER shard0 FOREIGN DATA WRAPPER postgres_fdw
    OPTIONS (host :'shard0', async_capable 'true', fetch_size '10000');
CREATE SERVER shard1 FOREIGN DATA WRAPPER postgres_fdw
    OPTIONS (host :'shard1', async_capable 'true', fetch_size '10000');
CREATE USER MAPPING FOR CURRENT_USER SERVER shard0;
CREATE USER MAPPING FOR CURRENT_USER SERVER shard1;

CREATE SCHEMA shard0;
CREATE SCHEMA shard1;
IMPORT FOREIGN SCHEMA public FROM SERVER shard0 INTO shard0;
IMPORT FOREIGN SCHEMA public FROM SERVER shard1 INTO shard1;

CREATE VIEW sketches AS TABLE shard0.sketches UNION ALL TABLE shard1.sketches;
CREATE VIEW lines AS TABLE shard0.lines UNION ALL TABLE shard1.lines;

CREATE TABLE results (
    method text, "distinct lines" bigint, "95% interval" text,
    "rows moved" bigint, "bytes moved" bigint, seconds numeric(9, 2)
);
CREATE FUNCTION elapsed() RETURNS numeric
    RETURN extract(epoch FROM clock_timestamp() - statement_timestamp());

-- postgres_fdw moves each value as text. The bytes leave out the protocol's own.
INSERT INTO results
SELECT 'sketches', xtc_hll_count(merged), round(low) || ' to ' || round(high), rows, bytes, elapsed()
FROM (SELECT xtc_hll_union(sketch) AS merged, count(*) AS rows,
             coalesce(sum(octet_length(sketch::text)), 0) AS bytes
      FROM sketches) AS fetched,
     xtc_hll_estimate(merged);

INSERT INTO results
SELECT 'exact', count(DISTINCT line), NULL, count(*), coalesce(sum(octet_length(line)), 0), elapsed()
FROM lines;

\pset footer off
TABLE results;
