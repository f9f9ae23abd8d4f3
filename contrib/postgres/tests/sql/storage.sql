-- Sketches of every form, with other options too, and NULL.
CREATE TABLE stored (id serial, sketch xtc_hll);
INSERT INTO stored (sketch)
SELECT (SELECT xtc_hll_agg(n, p) FROM generate_series(1, keys) n)
FROM unnest('{4, 14, 18}'::int[]) p, unnest('{1, 100, 3000, 70000}'::int[]) keys;
\set empty `client integer 1 0`
\set seeded `client text 1 9000 seed=7 hash=3`
INSERT INTO stored (sketch) VALUES (:'empty'), (:'seeded'), (NULL);

SELECT count(sketch) AS sketches, bool_and(sketch::text::xtc_hll = sketch) AS through_text,
       bool_and(sketch::bytea::xtc_hll = sketch) AS through_bytea
FROM stored;
SET bytea_output = escape;
SELECT bool_and(sketch::text::xtc_hll = sketch) AS through_escaped_text FROM stored;
RESET bytea_output;

-- A value is packed: half the size of its 16,384 registers, or a few bytes for each key.
SELECT pg_column_size(xtc_hll_agg(n)) < 8700 AS large,
       pg_column_size(xtc_hll_agg(n) FILTER (WHERE n <= 50)) < 200 AS small
FROM generate_series(1, 200000) n;

\set contents 'SELECT count(*) AS rows, md5(string_agg(t::text, '''' ORDER BY id)) AS digest FROM stored t'
:contents \gset original_

\copy stored TO 'stored.copy' (FORMAT binary)
TRUNCATE stored;
\copy stored FROM 'stored.copy' (FORMAT binary)
SELECT rows, digest = :'original_digest' AS through_binary_copy FROM (:contents) c;

-- pg_dump and restore, as SQL and as an archive, with a view that uses the extension.
CREATE VIEW total AS SELECT xtc_hll_count(xtc_hll_union(sketch || sketch)) FROM stored WHERE id = 14;
SELECT xtc_hll_count AS total FROM total \gset original_
CREATE DATABASE from_sql;
CREATE DATABASE from_archive;
\! pg_dump regression | psql -Xq -v ON_ERROR_STOP=1 -o /dev/null from_sql
\! pg_dump --format=custom regression | pg_restore --exit-on-error --dbname=from_archive
\c from_sql
SELECT rows, digest = :'original_digest' AS same, (TABLE total) = :original_total AS view
FROM (:contents) c;
\c from_archive
SELECT rows, digest = :'original_digest' AS same, (TABLE total) = :original_total AS view
FROM (:contents) c;

-- The extension can move to another schema, and leaves nothing when it is dropped.
CREATE SCHEMA elsewhere;
ALTER EXTENSION xtc_prob SET SCHEMA elsewhere;
SELECT elsewhere.xtc_count_distinct(id) FROM stored;
DROP VIEW total;
DROP TABLE stored;
DROP EXTENSION xtc_prob;
DROP SCHEMA elsewhere;

\c regression
DROP VIEW total;
DROP TABLE stored;
