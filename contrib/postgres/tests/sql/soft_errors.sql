-- Bad input that does not end the statement. Versions 14 and 15 have no such input.
SELECT xtc_hll_agg(n)::bytea AS good FROM generate_series(1, 30) n \gset
CREATE TEMP TABLE inputs AS
SELECT unnest(ARRAY[:'good', '\xzz', '\x00ff', set_byte(:'good', 40, 0)::text]) AS input;
CREATE TEMP TABLE loaded (sketch xtc_hll);
\copy inputs TO 'inputs.copy'
SELECT current_setting('server_version_num')::int >= 160000 AS has_validation,
       current_setting('server_version_num')::int >= 170000 AS has_on_error \gset

-- Each check prints nothing unless it fails, so that all versions have the same output.
\if :has_validation
DO $$
BEGIN
    ASSERT ARRAY(SELECT pg_input_is_valid(input, 'xtc_hll') FROM inputs) = '{t, f, f, f}';
    ASSERT ARRAY(SELECT (pg_input_error_info(input, 'xtc_hll')).sql_error_code FROM inputs)
           = '{NULL, 22023, 22P03, 22P03}';
    ASSERT NOT pg_input_is_valid('{abc}', 'xtc_hll[]');
END $$;
\endif
\if :has_on_error
SET client_min_messages = warning;
\copy loaded FROM 'inputs.copy' (ON_ERROR ignore)
DO $$
BEGIN
    ASSERT ARRAY(SELECT xtc_hll_count(sketch) FROM loaded) = '{30}';
END $$;
\endif
