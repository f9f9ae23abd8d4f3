-- C makes the same bytes from the same keys.
\set integers `client integer -20000 20000`
\set texts `client text -20000 20000`
\set count `client text -20000 20000 count`
SELECT xtc_hll_agg(n)::bytea = :'integers' AS integers, xtc_hll_agg(n::text)::bytea = :'texts' AS texts,
       xtc_count_distinct(n::text) = :count AS count
FROM generate_series(-20000, 20000) n;
\set uuids `client uuid 1 700 precision=12`
SELECT xtc_hll_agg(lpad(to_hex(n), 32, '0')::uuid, 12)::bytea = :'uuids' AS uuids
FROM generate_series(1, 700) n;

-- An export is packed on input, and merges with a sketch from SQL.
\set dense `client integer 1 6000 dense export`
SELECT :'dense'::xtc_hll = xtc_hll_agg(n) FILTER (WHERE n <= 6000) AS packed,
       :'dense' || xtc_hll_agg(n) FILTER (WHERE n > 5000) = xtc_hll_agg(n) AS merged
FROM generate_series(1, 9000) n;

-- So is a copy of placed memory, which is not aligned here.
\set few `client integer 1 50 placed`
\set many `client integer 1 9000 placed`
SELECT :'few'::xtc_hll = xtc_hll_agg(n) FILTER (WHERE n <= 50) AS few, :'many'::xtc_hll = xtc_hll_agg(n) AS many
FROM generate_series(1, 9000) n;

-- xtc-prob gives the same count and the same sketch, for few lines and for many.
\set few `seq 3000 | xtc-prob count -o few.xtc`
\lo_import few.xtc
SELECT xtc_count_distinct(n::text) = :few AS count, xtc_hll_agg(n::text) = lo_get(:LASTOID)::xtc_hll AS sketch
FROM generate_series(1, 3000) n;
\set many `seq 100000 | xtc-prob count -p 12 -o many.xtc`
\lo_import many.xtc
SELECT xtc_count_distinct(n::text, 12) = :many AS count,
       xtc_hll_agg(n::text, 12) = lo_get(:LASTOID)::xtc_hll AS sketch
FROM generate_series(1, 100000) n;

-- xtc-prob merges a sketch from SQL with its own.
SELECT lo_from_bytea(0, xtc_hll_agg(n::text)::bytea) AS object FROM generate_series(2001, 8000) n \gset
\lo_export :object sql.xtc
\! xtc-prob merge -o both.xtc few.xtc sql.xtc
\lo_import both.xtc
SELECT xtc_hll_agg(n::text) = lo_get(:LASTOID)::xtc_hll AS merged FROM generate_series(1, 8000) n;
