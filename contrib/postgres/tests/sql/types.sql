-- Every type counts as count(DISTINCT) does: alone, and in a domain, an array and a row.
BEGIN;
\set compare `echo "$TESTS_FOLDER/compare.sql"`
\set ECHO none
\i :compare
\set ECHO all
CREATE EXTENSION citext;
CREATE TYPE mood AS ENUM ('', 'sad', 'Sad', 'glad');
CREATE TYPE pair AS (first text, gone int, second text);
ALTER TYPE pair DROP ATTRIBUTE gone;
CREATE TYPE floatrange AS RANGE (subtype = float8);
CREATE TYPE citextrange AS RANGE (subtype = citext);

SELECT result.* FROM unnest(ARRAY[
    $$ a > 5 $$,
    $$ (a * b - 20)::smallint $$,
    $$ (a - 6) * 65536 + b $$,
    $$ (a::bigint << 32) + b $$,
    $$ (a - 6)::oid $$,
    $$ (a - 6)::money / 100 $$,
    $$ round((a - 6) * 100.0 ^ (b - 3), 6 + 40 * c) $$,
    $$ pick(a, 'NaN', 'inf', '-inf', '0', '-0.00', '2.5', '2.50', '1e4', '10000.0', '1', '1e-300', '1e300')::numeric $$,
    $$ pick(a, 'NaN', '-NaN', 'inf', '-inf', '0', '-0', '1e-45', '0.1', '-0.1')::float4 $$,
    $$ pick(a, 'NaN', '-NaN', 'inf', '-inf', '0', '-0', '5e-324', '0.1')::float8 * (c - 1) $$,
    $$ pick(a, 'infinity', '-infinity', '2000-01-01', '0001-01-01 BC')::date + b $$,
    $$ pick(a, '00:00', '24:00', '12:00', '12:00:00.000001')::time $$,
    $$ format('%s:00+%s', a, b)::timetz $$,
    $$ pick(a, 'infinity', '-infinity', '1999-12-31 23:59:59.999999')::timestamp + b * interval '1 us' $$,
    $$ format('2026-03-29 %s:00+%s', a, b)::timestamptz $$,
    $$ make_interval(months => c - 1, days => (b - 3) * 15, hours => (a - 6) * 180) $$,
    $$ make_interval(months => 2147483646 * (c - 1), days => 2147483646 * (b % 3 - 1), secs => a - 6) $$,
    $$ set_masklen(pick(a, '1.2.3.4', '1.2.3.5', '::ffff:1.2.3.4', '102:304::', '::')::inet, 27 + b) $$,
    $$ set_masklen(pick(a, '1.2.3.4', '1.2.3.5', '102:304::')::inet, 27 + b)::cidr $$,
    $$ format('0%s:00:00:00:00:%s', b, 10 + a)::macaddr $$,
    $$ format('0%s:00:00:00:00:00:00:%s', b, 10 + a)::macaddr8 $$,
    $$ md5(a::text)::uuid $$,
    $$ decode(repeat('00', b) || repeat('ff', c), 'hex') $$,
    $$ (repeat('1', c) || repeat('0', a))::varbit $$,
    $$ a::bit(3) $$,
    $$ pick(a, '', 'Ann', 'ann', 'é', U&'e\0301') || repeat(' ', c) $$,
    $$ (pick(a, '', 'Ann', 'ann') || repeat(' ', c))::varchar $$,
    $$ (pick(a, '', 'Ann', ' Ann', E'Ann\t') || repeat(' ', c))::bpchar $$,
    $$ (pick(a, '', 'Ann', 'ann') || repeat(' ', c))::char(5) $$,
    $$ (pick(a, '', 'Ann', 'ann') || repeat(' ', c))::name $$,
    $$ (a * 20 - 120)::"char" $$,
    $$ pick(a, '', 'Ann', 'ann', 'ANN ', 'É', 'é', 'e', 'ß', 'SS')::citext $$,
    $$ pick(a, 'Ann', 'ann', 'É', 'é')::citext COLLATE "C" $$,
    $$ repeat(pick(a, 'ab', 'AB', 'ba'), 3000)::citext $$,
    $$ pick(a, '', 'sad', 'Sad', 'glad')::mood $$,
    $$ to_jsonb(round(a - 6, c)) $$,
    $$ format(pick(b, '%s', '[%s]', '[[%s]]', '[[], %s]', '{"a": %s, "b": 1}', '{"b": 1.0, "a": 0, "a": %s}'),
              pick(a, 'null', 'true', 'false', '1', '1.0', '"1"', '""', '"n"', '[]', '{}', '["a", "b"]', '{"a": "b"}'))::jsonb $$,
    $$ pick(a, '{}', '{NULL}', '{0}', '{1,2}', '[0:1]={1,2}', '[1:2]={1.0,2}', '{{1,2}}', '{{1},{2}}', '{1,NULL}', '{NULL,1}')::numeric[] $$,
    $$ ARRAY[pick(a, '', 'a', 'ab', NULL), pick(b, '', 'b', 'ab', NULL)] $$,
    $$ pick(a, '', '1', '1 2', '2 1')::int2vector $$,
    $$ (pick(a, '', 'a', 'ab', NULL), pick(b, '', 'b', 'ab', NULL))::pair $$,
    $$ int4range(nullif(c, 0), nullif(b, 5) + 2, pick(a, '[]', '[)', '(]', '()')) $$,
    $$ numrange(round(nullif(c, 0), a / 4), nullif(b, 5) + 2, pick(a, '[]', '[)', '(]', '()')) $$,
    $$ floatrange(pick(b, NULL, '-inf', '0', '-0')::float8, pick(a, NULL, 'inf', 'NaN', '0')::float8) $$,
    $$ citextrange(pick(b, 'a', 'A')::citext, pick(a, 'a', 'b', 'B')::citext) $$,
    $$ nummultirange(numrange(0, round(b, c)), numrange(3, greatest(a, 3))) $$,
    $$ format('(%s,%s)', a, b)::tid $$,
    $$ format('%s/%s', b, a)::pg_lsn $$,
    $$ ((a::bigint << 32) + b)::text::xid8 $$,
    $$ xtc_hll_add(NULL, a) || b $$
]) expression, pg_temp.compare(expression) result;

-- The operator and a window see citext too, although it casts to text implicitly.
SELECT xtc_hll_count(xtc_hll_add(NULL, 'ann') || name) AS on_right,
       xtc_hll_count(name || xtc_hll_add(NULL, 'ann')) AS on_left, xtc_count_distinct(name) OVER ()
FROM unnest('{Ann, ANN}'::citext[]) name;

-- A row that was stored before its type gained a field has NULL there.
CREATE TABLE pairs AS SELECT ('a', 'b')::pair AS p;
ALTER TYPE pair ADD ATTRIBUTE third int;
INSERT INTO pairs VALUES (('a', 'b', NULL)), (('a', 'b', 0));
SELECT xtc_count_distinct(p), count(DISTINCT p) FROM pairs;
ROLLBACK;

-- The values that the server's own hash functions confuse, within four standard errors.
SELECT xtc_count_distinct(n::numeric) AS numeric, xtc_count_distinct(to_jsonb(n)) AS jsonb
FROM generate_series(-500, 500) n;
SELECT abs(xtc_count_distinct(((a::bigint << 32) + b, 0)) / 9e4 - 1) < 4 * 0.76 / 128 AS close
FROM generate_series(1, 300) a, generate_series(1, 300) b;

-- A type without equality, or with one that is not known here, is an error at any depth.
SELECT xtc_count_distinct('{}'::json);
SELECT xtc_count_distinct('a'::tsvector);
\set VERBOSITY terse
SELECT xtc_count_distinct((1, point(0, 0)));
SELECT xtc_hll_agg('{}'::tsquery[]);
-- These two are equal, although as arrays they have different bounds.
SELECT xtc_count_distinct(v) FROM (VALUES ('1 2'), (ARRAY[1, 2]::oidvector)) t(v);
SELECT xtc_hll_add(NULL, (1, NULL::tsvector));
CREATE TYPE pg_temp.amount AS (value numeric);
CREATE TYPE pg_temp.by_image AS RANGE (subtype = pg_temp.amount, subtype_opclass = record_image_ops);
SELECT xtc_count_distinct('{}'::pg_temp.by_image_multirange);

-- So is a row with an equality of its own, although its function has the name of a known one.
CREATE TYPE pg_temp.parity AS (n int);
CREATE FUNCTION pg_temp.record_eq(a pg_temp.parity, b pg_temp.parity) RETURNS bool
    RETURN a.n % 2 = b.n % 2;
CREATE OPERATOR pg_temp.= (LEFTARG = pg_temp.parity, RIGHTARG = pg_temp.parity, FUNCTION = pg_temp.record_eq);
CREATE OPERATOR CLASS pg_temp.parity_ops DEFAULT FOR TYPE pg_temp.parity USING btree AS OPERATOR 3 pg_temp.=;
SELECT xtc_count_distinct(ROW(1)::pg_temp.parity);

-- Nesting that is too deep for the stack is an error, not a crash.
SET max_stack_depth = '100kB';
DO $$
DECLARE
    nested record := ROW(1);
BEGIN
    FOR depth IN 1 .. 2000 LOOP
        nested := ROW(nested);
    END LOOP;
    PERFORM xtc_hll_add(NULL, nested);
END $$;
