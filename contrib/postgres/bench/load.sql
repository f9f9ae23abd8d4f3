-- :rows rows, of which about 63% are distinct, in groups of 50 that are spread over the table.
CREATE EXTENSION xtc_prob;
CREATE EXTENSION hll;

CREATE UNLOGGED TABLE events AS
SELECT (i % (:rows / 50))::int AS grp, id, md5(id::text) AS name
FROM (SELECT generate_series(1, :rows) AS i) numbers,
     LATERAL (SELECT abs(hashint8extended(i, 0) % :rows) AS id) ids;
CREATE UNLOGGED TABLE orders AS
SELECT (id / 100.0)::numeric(12, 2) AS price, timestamptz '2026-01-01Z' + id * interval '1 s' AS at,
       (id / 1000)::int AS customer, (id % 1000)::int AS product
FROM events;
VACUUM (FREEZE, ANALYZE) events, orders;

-- postgresql-hll gets the same 2^14 registers, and its defaults otherwise.
CREATE UNLOGGED TABLE xtc_sketches AS
SELECT xtc_hll_agg(id) AS sketch FROM events GROUP BY grp % 200;
CREATE UNLOGGED TABLE hll_sketches AS
SELECT hll_add_agg(hll_hash_bigint(id), 14) AS sketch FROM events GROUP BY grp % 200;
