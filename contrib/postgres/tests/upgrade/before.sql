-- A database of any release, which uses each aggregate in each place that can refer to one.
CREATE EXTENSION xtc_prob;
CREATE SCHEMA app;
SET search_path = app, public;

CREATE TABLE visits AS
SELECT i % 3 AS day, (i % 999)::smallint AS int2, i AS int4, -i::bigint << 32 AS int8,
       'é ' || i AS text, i::varchar AS varchar, i::char(9) AS padded, int4send(i) AS bytea,
       md5(i::text)::uuid AS uuid
FROM generate_series(1, 15000) i;

CREATE VIEW sketches AS
SELECT day, ARRAY[
    xtc_hll_agg(int2), xtc_hll_agg(int4), xtc_hll_agg(int8, 12), xtc_hll_agg(text),
    xtc_hll_agg(varchar, 12), xtc_hll_agg(padded), xtc_hll_agg(bytea), xtc_hll_agg(bytea, 12),
    xtc_hll_agg(uuid), xtc_hll_agg(uuid, 12), xtc_hll_agg('literal')] AS sketches
FROM visits GROUP BY day;
CREATE TABLE stored AS TABLE sketches;
CREATE INDEX ON stored USING hash ((sketches[1]));

CREATE MATERIALIZED VIEW daily AS
SELECT day, xtc_count_distinct(text) AS text, xtc_count_distinct(int4, 10) AS int4,
       xtc_count_distinct(uuid) AS uuid, xtc_count_distinct(bytea) AS bytea
FROM visits GROUP BY day;
CREATE FUNCTION parsed() RETURNS bigint RETURN (SELECT xtc_count_distinct(int8) FROM visits);
CREATE FUNCTION unparsed(bits int) RETURNS bigint LANGUAGE sql
    AS 'SELECT public.xtc_count_distinct(varchar, bits) FROM app.visits';

CREATE VIEW results AS
SELECT daily.*, parsed(), unparsed(11), md5(now.sketches::text), now.sketches = old.sketches AS same,
       xtc_hll_count(xtc_hll_union(old.sketches[2] || now.sketches[4]) OVER (ORDER BY day))
FROM daily JOIN sketches now USING (day) JOIN stored old USING (day) ORDER BY day;
