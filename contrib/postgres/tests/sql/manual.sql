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
