-- The comparison with count(DISTINCT), for the tests that include this file.
SET jit = off;

-- A seeded choice of 0 to n - 1, which is the same in every version of the server.
CREATE FUNCTION pg_temp.choice(i int, salt int, n int) RETURNS int
    RETURN ('x' || left(md5(i || ' ' || salt), 7))::bit(28)::int % n;
CREATE FUNCTION pick(choice int, VARIADIC options text[]) RETURNS text
    RETURN options[1 + choice % cardinality(options)];
CREATE TEMP TABLE choices AS
SELECT pg_temp.choice(i, 1, 12) AS a, pg_temp.choice(i, 2, 6) AS b, pg_temp.choice(i, 3, 3) AS c
FROM generate_series(1, 200) i;

-- Makes values from the choices, and returns the forms in which their keys are wrong. A key is right
-- if values, sketches of one value, and pairs of the two all have the same number of distinct ones.
-- "respelled" says whether some equal values differ as text, and so would catch a cast.
CREATE FUNCTION pg_temp.compare(expression text, OUT type regtype, OUT count bigint,
                                OUT respelled bool, OUT wrong text)
LANGUAGE plpgsql AS $$
DECLARE
    form text;
    is_right bool;
BEGIN
    EXECUTE format('CREATE TEMP TABLE sample AS SELECT %s AS v, c FROM choices', expression);
    INSERT INTO sample (c) VALUES (0), (1);
    SELECT pg_typeof((array_agg(sample))[1].v), count(DISTINCT v),
           count(DISTINCT v::text COLLATE "C") > count(DISTINCT v)
    INTO type, count, respelled FROM sample;
    EXECUTE format('CREATE DOMAIN pg_temp.wrapped AS %s %s', format_type(type, -1),
                   (SELECT 'COLLATE ' || nullif(attcollation, 0)::regcollation FROM pg_attribute
                    WHERE attrelid = 'sample'::regclass AND attname = 'v'));
    FOREACH form IN ARRAY ARRAY['v', 'v::pg_temp.wrapped', '(v, c)', 'sample',
                                'ARRAY[v::pg_temp.wrapped, NULL::pg_temp.wrapped]',
                                'ARRAY[(c, ARRAY[v::pg_temp.wrapped])]']
    LOOP
        EXECUTE format($sql$
            SELECT count(DISTINCT x) = ALL (ARRAY[
                       xtc_count_distinct(x, 18), count(DISTINCT one),
                       count(DISTINCT (x, one)) FILTER (WHERE one IS NOT NULL)])
                   AND xtc_hll_union(one) = xtc_hll_agg(x)
            FROM (SELECT %1$s AS x, xtc_hll_add(NULL, %1$s) AS one FROM sample) keys
        $sql$, form) INTO is_right;
        IF is_right IS NOT TRUE THEN
            wrong := concat_ws('; ', wrong, form);
        END IF;
    END LOOP;
    DROP DOMAIN pg_temp.wrapped;
    DROP TABLE sample;
END $$;
