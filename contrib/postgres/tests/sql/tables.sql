-- A table of sketches from xtc-prob loads with COPY, and merges with those of SQL. Some groups hold
-- characters that COPY escapes. In version 14, COPY has no HEADER for text.
SELECT current_setting('server_version_num')::int >= 150000 AS has_header \gset
CREATE TEMP TABLE visits AS
SELECT i, (ARRAY['/', E'a\tb', E'a\nb', '\N', 'é'])[1 + least(i % 50, 4)] AS page, i % 2 AS day,
       'user ' || i % 9001 AS visitor
FROM generate_series(1, 30000) i;
\copy (SELECT * FROM visits WHERE i <= 20000) TO 'visits.csv' (FORMAT csv, HEADER)
\! xtc-prob count --csv -f visitor --by page,day -o early.tsv visits.csv >/dev/null

CREATE TEMP TABLE pages (page text, day int, xtc_hll xtc_hll);
\if :has_header
\copy pages FROM 'early.tsv' (HEADER)
\else
\copy pages FROM PROGRAM 'tail -n +2 early.tsv'
\endif
CREATE TEMP VIEW whole AS SELECT page, day, xtc_hll_agg(visitor) AS sketch FROM visits GROUP BY page, day;
SELECT count(*) AS groups, bool_and(xtc_hll IS NOT DISTINCT FROM early) AS same,
       bool_and(xtc_hll || late = sketch) AS merged
FROM pages FULL JOIN whole USING (page, day) FULL JOIN (
    SELECT page, day, xtc_hll_agg(visitor) FILTER (WHERE i <= 20000) AS early,
           xtc_hll_agg(visitor) FILTER (WHERE i > 20000) AS late
    FROM visits GROUP BY page, day) halves USING (page, day);

-- xtc-prob reads what COPY writes, and merges it with its own table.
TRUNCATE pages;
INSERT INTO pages SELECT page, day, xtc_hll_agg(visitor) FROM visits WHERE i > 20000 GROUP BY page, day;
\if :has_header
\copy pages TO 'late.tsv' (HEADER)
\else
\copy pages TO PROGRAM '(head -n 1 early.tsv && cat) >late.tsv'
\endif
\! xtc-prob merge -o whole.tsv early.tsv late.tsv >/dev/null
TRUNCATE pages;
\copy pages FROM PROGRAM 'tail -n +2 whole.tsv'
SELECT count(*) AS groups, bool_and(xtc_hll IS NOT DISTINCT FROM sketch) AS merged
FROM pages FULL JOIN whole USING (page, day);
