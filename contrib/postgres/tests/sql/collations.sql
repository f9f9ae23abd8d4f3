-- Collations that take different strings as equal. This test needs a server with ICU.
BEGIN;
\set compare `echo "$TESTS_FOLDER/compare.sql"`
\set ECHO none
\i :compare
\set ECHO all
CREATE COLLATION any_case (provider = icu, locale = 'und-u-ks-level2', deterministic = false);
CREATE COLLATION any_accent (provider = icu, locale = 'und-u-ks-level1', deterministic = false);
CREATE COLLATION any_form (provider = icu, locale = 'und', deterministic = false);
CREATE COLLATION turkish (provider = icu, locale = 'tr-u-ks-level2', deterministic = false);
CREATE COLLATION loose (provider = icu, locale = 'und-u-ka-shifted-kn', deterministic = false);
CREATE FUNCTION word(a int, c int) RETURNS text
    RETURN pick(a, '', 'Ann', 'ann', 'an-n', 'é', U&'e\0301', 'E', 'I', 'i', 'ı', '7', '007')
           || repeat(' ', c);

SELECT name, result.*
FROM unnest('{any_case, any_accent, any_form, turkish, loose, und-x-icu}'::text[]) name,
     pg_temp.compare(format('word(a, c) COLLATE %I', name)) result;

CREATE TYPE person AS (name text COLLATE any_case, code text);
CREATE TYPE names AS RANGE (subtype = text, collation = any_case);
SELECT result.* FROM unnest(ARRAY[
    $$ word(a, c)::varchar COLLATE any_case $$,
    $$ word(a, c)::bpchar COLLATE any_case $$,
    $$ word(a, c)::name COLLATE any_case $$,
    $$ repeat(word(a, 0), 1 + 400 * c) COLLATE any_case $$,
    $$ (word(a, 0), word(b, 0))::person $$,
    $$ names(word(a, 0), NULL) $$
]) expression, pg_temp.compare(expression) result;

SELECT xtc_count_distinct(name COLLATE any_case) AS any_case, xtc_count_distinct(name) AS ordinary,
       xtc_hll_agg(name COLLATE "und-x-icu") = xtc_hll_agg(name::bytea) AS deterministic_is_bytes,
       xtc_hll_add(NULL, 'ANN' COLLATE any_case) || ('ann'::text COLLATE any_case)
           = xtc_hll_agg(name COLLATE any_case) AS operator
FROM unnest('{Ann, ann}'::text[]) name;

-- The key is ICU's sort key without its final NUL: here, three letters of the same weight.
SELECT count(*) FROM generate_series(1, 255) weight
WHERE xtc_hll_add(NULL, 'aAá' COLLATE any_accent)
      = xtc_hll_add(NULL, decode(repeat(lpad(to_hex(weight), 2, '0'), 3), 'hex'));
ROLLBACK;
