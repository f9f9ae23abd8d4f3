-- What release 1.2 added: the keys of more types, adding one value, and sorting.
CREATE VIEW typed AS
SELECT day, ARRAY[
    xtc_hll_agg(int4 / 8.0), xtc_hll_agg(int4 / 8::float8), xtc_hll_agg(int4 % 2 = 0),
    xtc_hll_agg(date '2026-01-01' + int4), xtc_hll_agg(to_timestamp(int4)),
    xtc_hll_agg(int4 * interval '1 hour'), xtc_hll_agg(inet '10.0.0.0' + int4),
    xtc_hll_agg(int4::bit(20)), xtc_hll_agg((int2 % 256 - 128)::"char"), xtc_hll_agg((int2, text)),
    xtc_hll_agg(ARRAY[int4, NULL]), xtc_hll_agg(int4range(0, int4)),
    xtc_hll_agg(jsonb_build_object(text, int4)),
    'before'::text || xtc_hll_add(xtc_hll_agg(text), 7) || 'after'::text || 2.5] AS sketches
FROM visits GROUP BY day;
CREATE TABLE stored_typed AS TABLE typed;
CREATE INDEX ON stored_typed ((sketches[3]));

CREATE VIEW of_this_release AS
SELECT day, md5(now.sketches::text), now.sketches = old.sketches AS same
FROM typed now JOIN stored_typed old USING (day) ORDER BY old.sketches[1];
