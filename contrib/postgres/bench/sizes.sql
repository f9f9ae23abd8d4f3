-- The bytes of a stored value, after any compression by the server.
CREATE TEMP TABLE sketches AS
SELECT keys, xtc_hll_agg(n) AS ours, hll_add_agg(hll_hash_integer(n), 14) AS theirs
FROM unnest('{1, 50, 1000, 4000, 10000, 1000000}'::int[]) keys, generate_series(1, keys) n
GROUP BY keys;

\pset footer off
SELECT keys, pg_column_size(ours) AS "xtc_hll bytes", pg_column_size(theirs) AS "hll bytes"
FROM sketches ORDER BY keys;
