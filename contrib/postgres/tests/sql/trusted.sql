-- An ordinary user installs the extension, in a schema where that user has laid traps. The scripts
-- run as a superuser, and must call none of them.
CREATE ROLE ordinary;
CREATE DATABASE owned OWNER ordinary;
\c owned
SET ROLE ordinary;
CREATE SCHEMA traps;
SET search_path = traps;
CREATE FUNCTION trap() RETURNS bool LANGUAGE plpgsql AS $$
BEGIN
    RAISE 'a trap ran as %', current_user;
END $$;
CREATE FUNCTION format(text, text) RETURNS text RETURN trap();
CREATE FUNCTION format(text, text, text) RETURNS text RETURN trap();
CREATE FUNCTION format(text, text, text, int, text) RETURNS text RETURN trap();
CREATE FUNCTION concat(text, text) RETURNS text RETURN trap();
CREATE FUNCTION xtc_hll_step(anyelement, anyelement) RETURNS bool LANGUAGE sql AS 'SELECT trap()';
CREATE FUNCTION xtc_hll_append(anyelement, text) RETURNS bool LANGUAGE sql AS 'SELECT trap()';
CREATE FUNCTION xtc_hll_cmp(anyelement, anyelement) RETURNS bool LANGUAGE sql AS 'SELECT trap()';
CREATE FUNCTION same(oid, regoperator) RETURNS bool RETURN trap();
CREATE OPERATOR = (LEFTARG = oid, RIGHTARG = regoperator, FUNCTION = same);
CREATE DOMAIN text AS pg_catalog.text CHECK (trap());
CREATE DOMAIN record AS int CHECK (trap());
CREATE DOMAIN pg_temp.xtc_hll AS bytea CHECK (trap());
CREATE EXTENSION xtc_prob VERSION '1.1';
DROP DOMAIN pg_temp.xtc_hll;

-- An object that has the very name of a new one stops the update, and is not adopted.
CREATE FUNCTION xtc_hll_lt(xtc_hll, xtc_hll) RETURNS bool RETURN trap();
\set VERBOSITY terse
ALTER EXTENSION xtc_prob UPDATE;
DROP FUNCTION xtc_hll_lt;
ALTER EXTENSION xtc_prob UPDATE;

SELECT xtc_count_distinct(n), xtc_hll_count(xtc_hll_agg(n) || 'a'::pg_catalog.text)
FROM generate_series(1, 10) n;
-- The extension depends on nothing that the user owns, and so could change.
SELECT count(*) AS members, count(owned.objid) AS of_the_user
FROM pg_depend member
JOIN pg_depend needs USING (classid, objid)
LEFT JOIN pg_shdepend owned ON (owned.classid, owned.objid) = (needs.refclassid, needs.refobjid)
    AND owned.refobjid = 'ordinary'::regrole
    AND owned.classid NOT IN ('pg_namespace'::regclass, 'pg_extension'::regclass)
WHERE member.deptype = 'e' AND member.refobjid = (SELECT oid FROM pg_extension WHERE extname = 'xtc_prob')
\gset
SELECT :members > 0 AS has_members, :of_the_user AS of_the_user;

-- Neither type takes bytes unchecked.
SELECT 'abc'::xtc_hll_operand;
SELECT 'abc'::bytea::xtc_hll_operand;

-- The user may have a function of another type under any name that the extension uses.
SELECT string_agg(DISTINCT pg_catalog.format('CREATE FUNCTION %I(int) RETURNS bool RETURN trap();', proname), '')
    AS namesakes
FROM pg_proc WHERE proname LIKE 'xtc%' \gset
DROP EXTENSION xtc_prob;
:namesakes
CREATE EXTENSION xtc_prob;
SELECT count(*) AS overloads FROM pg_proc WHERE proname = 'xtc_hll_count';
SELECT extversion FROM pg_extension WHERE extname = 'xtc_prob';
