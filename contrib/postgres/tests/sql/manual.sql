-- The SQL examples of docs/postgres.md run, and write the file that they promise.
CREATE DATABASE manual;
\! seq 500 | xtc-prob count -o lines.xtc
\! sed -n '/^```sql/,/^```$/{/^```/!p}' "$TESTS_FOLDER/../../../docs/postgres.md" >manual.sql
\! psql -Xq -v ON_ERROR_STOP=1 -o /dev/null -f manual.sql manual
\c manual
\lo_import merged.xtc
SELECT xtc_hll_agg(key) = lo_get(:LASTOID)::xtc_hll AS merged
FROM (SELECT visitor FROM visits UNION ALL SELECT generate_series(1, 500)::text
      UNION ALL VALUES ('a late visitor')) keys(key);

-- The upsert keeps the precision of the sketch that it finds.
UPDATE daily SET visitors = xtc_hll_fold(xtc_hll_add(NULL, 'ann'), 10);
\! sed -n '/^INSERT INTO daily/,/;$/p' manual.sql | psql -Xq -v ON_ERROR_STOP=1 manual
SELECT visitors = (SELECT xtc_hll_agg(name, 10) FROM unnest(ARRAY['ann', 'a late visitor']) name) AS added
FROM daily WHERE day = '2026-01-30';

-- Each expression in the table of the command's keys gives the command's own sketch.
CREATE TABLE fields AS
SELECT i - 50 AS id, CASE WHEN i % 2 = 0 THEN inet '10.0.0.0' ELSE '2001:db8::' END + i AS ip,
       'é' || i % 7 AS a, 'user ' || i AS b
FROM generate_series(1, 200) i;
\copy fields TO 'fields.csv' (FORMAT csv, HEADER)
\! "$TESTS_FOLDER/same_keys.sh" | psql -XAt -v ON_ERROR_STOP=1 manual
