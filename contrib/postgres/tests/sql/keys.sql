-- The keys of docs/postgres.md, byte by byte. Stored sketches depend on them, so no row may change.
BEGIN;
CREATE EXTENSION citext;
CREATE TYPE mood AS ENUM ('glad');
CREATE TABLE keys (value text, key bytea);
INSERT INTO keys VALUES
    ($$ -2::smallint $$, '\x feffffffffffffff'),
    ($$ -2 $$, '\x feffffffffffffff'),
    ($$ -2::bigint $$, '\x feffffffffffffff'),
    ($$ true $$, '\x 0100000000000000'),
    ($$ 4294967295::oid $$, '\x ffffffff00000000'),
    ($$ '1/2'::pg_lsn $$, '\x 0200000001000000'),
    ($$ '3'::xid8 $$, '\x 0300000000000000'),
    ($$ '(1,2)'::tid $$, '\x 0100000000000000 0200000000000000'),
    ($$ 0.05::money $$, '\x 0500000000000000'),
    ($$ 1.5::float4 $$, '\x 000000000000f83f'),
    ($$ 1.5::float8 $$, '\x 000000000000f83f'),
    ($$ '-0'::float8 $$, '\x 0000000000000000'),
    ($$ -'NaN'::float4 $$, '\x 000000000000f87f'),
    ($$ -12345.60 $$, '\x 0001 4000 0001 0929 1770'),
    ($$ 0.00001 $$, '\x fffe 0000 03e8'),
    ($$ 1e8 $$, '\x 0002 0000 0001'),
    ($$ 0.0 $$, '\x 0000 0000'),
    ($$ 'NaN'::numeric $$, '\x 0000 c000'),
    ($$ 'inf'::numeric $$, '\x 0000 d000'),
    ($$ '-inf'::numeric $$, '\x 0000 f000'),
    ($$ date '1999-12-31' $$, '\x ffffffffffffffff'),
    ($$ date 'infinity' $$, '\x ffffff7f00000000'),
    ($$ time '00:00:01' $$, '\x 40420f0000000000'),
    ($$ timetz '00:00:01-01' $$, '\x 40420f0000000000 100e000000000000'),
    ($$ timestamp '2000-01-01 00:00:01' $$, '\x 40420f0000000000'),
    ($$ timestamptz '2000-01-01 02:00:01+02' $$, '\x 40420f0000000000'),
    ($$ timestamptz '-infinity' $$, '\x 0000000000000080'),
    ($$ interval '1 month -23:59:59' $$, '\x 1d00000000000000 40420f0000000000'),
    ($$ inet '1.2.3.0/24' $$, '\x 18 01020300'),
    ($$ cidr '1.2.3.0/24' $$, '\x 18 01020300'),
    ($$ inet '::1' $$, '\x 80 00000000000000000000000000000001'),
    ($$ macaddr '01:02:03:04:05:06' $$, '\x 010203040506'),
    ($$ macaddr8 '01:02:03:04:05:06:07:08' $$, '\x 0102030405060708'),
    ($$ uuid '00010203-0405-0607-0809-0a0b0c0d0e0f' $$, '\x 000102030405060708090a0b0c0d0e0f'),
    ($$ B'101' $$, '\x 0300000000000000 a0'),
    ($$ 'É '::text $$, '\x c389 20'),
    ($$ 'É '::varchar $$, '\x c389 20'),
    ($$ 'É '::name $$, '\x c389 20'),
    ($$ 'É '::char(4) $$, '\x c389'),
    ($$ 'A'::"char" $$, '\x 41'),
    ($$ 'É '::citext $$, '\x c3a9 20'),
    ($$ 'glad'::mood $$, '\x 676c6164'),
    ($$ ('a', NULL, 1) $$, '\x 01000000 61 ffffffff 08000000 0100000000000000'),
    ($$ '{}'::text[] $$, '\x 0000000000000000'),
    ($$ '[0:1]={a,NULL}'::text[] $$,
        '\x 0100000000000000 0000000000000000 0200000000000000 01000000 61 ffffffff'),
    ($$ 'empty'::int4range $$, '\x'),
    ($$ '(0,)'::int4range $$, '\x 01 08000000 0100000000000000 00 ffffffff'),
    ($$ '{(,)}'::int4multirange $$, '\x 0a000000 00 ffffffff 00 ffffffff'),
    ($$ 'null'::jsonb $$, '\x 6e'),
    ($$ '{"aa": [true, false], "b": 1.0}'::jsonb $$,
        '\x 7b 73 01000000 62 64 06000000 000000000001 73 02000000 6161 5b 74 66 5d 7d');

CREATE FUNCTION sketch_of(value text) RETURNS xtc_hll LANGUAGE plpgsql AS $$
DECLARE
    sketch xtc_hll;
BEGIN
    EXECUTE format('SELECT xtc_hll_agg(%s)', value) INTO sketch;
    RETURN sketch;
END $$;
CREATE VIEW outcome AS
SELECT count(*) AS keys,
       array_agg(value) FILTER (WHERE sketch_of(value) IS DISTINCT FROM xtc_hll_add(NULL, key)) AS wrong
FROM keys;
TABLE outcome;

-- No setting changes them.
SET TimeZone = 'Asia/Kathmandu';
SET DateStyle = 'German';
SET IntervalStyle = 'iso_8601';
SET extra_float_digits = -15;
SET bytea_output = escape;
SET client_encoding = LATIN1;
TABLE outcome;
ROLLBACK;
