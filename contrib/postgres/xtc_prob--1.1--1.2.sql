\echo Use "ALTER EXTENSION xtc_prob UPDATE" to load this file. \quit

-- A new installation runs xtc_prob--1.1.sql and then each update, so it equals an updated one.
--
-- The extension is trusted: an ordinary user may have put objects in its schema, and these scripts
-- run as a superuser. So they replace nothing, name each function by its exact argument types,
-- and call only functions that are qualified with pg_catalog.

-- The aggregates of 1.1 take four types. They cannot be dropped, since views refer to them. Nor can
-- they keep their names: the one for text would still be chosen for citext, and miscount it.
DO $$
DECLARE
    arguments text;
BEGIN
    FOREACH arguments IN ARRAY ARRAY['text', 'bytea', 'uuid', 'bigint', 'text, integer',
                                     'bytea, integer', 'uuid, integer', 'bigint, integer']
    LOOP
        EXECUTE pg_catalog.format($sql$
            ALTER AGGREGATE xtc_count_distinct(%1$s) RENAME TO xtc_count_distinct_1_1;
            ALTER AGGREGATE xtc_hll_agg(%1$s) RENAME TO xtc_hll_agg_1_1;
            ALTER FUNCTION xtc_hll_add(internal, %1$s) RENAME TO xtc_hll_step_1_1;
        $sql$, arguments);
    END LOOP;
END
$$;
ALTER FUNCTION xtc_hll_add(internal, xtc_hll) RENAME TO xtc_hll_union_step;

-- The aggregates. Unlike anyelement, anycompatible takes an untyped literal or parameter as text.
-- Functions of values are only stable, since the label of an enum can be renamed.
-- xtc_prob--1.1.sql explains SSPACE.

CREATE FUNCTION xtc_hll_step(internal, anycompatible) RETURNS internal
    AS 'MODULE_PATHNAME', 'pg_xtc_hll_add_value' LANGUAGE c STABLE PARALLEL SAFE;
CREATE FUNCTION xtc_hll_step(internal, anycompatible, integer) RETURNS internal
    AS 'MODULE_PATHNAME', 'pg_xtc_hll_add_value' LANGUAGE c STABLE PARALLEL SAFE;

DO $$
DECLARE
    form record;
BEGIN
    FOR form IN
        SELECT *
        FROM (VALUES ('xtc_count_distinct', 'xtc_hll_final_count'),
                     ('xtc_hll_agg', 'xtc_hll_final_sketch')) AS results(name, final),
             (VALUES ('anycompatible', 38000), ('anycompatible, integer', 346000))
                 AS inputs(arguments, space)
    LOOP
        EXECUTE pg_catalog.format($sql$
            CREATE AGGREGATE %I(%s) (
                STYPE = internal, SSPACE = %s, SFUNC = xtc_hll_step, FINALFUNC = %I,
                COMBINEFUNC = xtc_hll_combine, SERIALFUNC = xtc_hll_serialize,
                DESERIALFUNC = xtc_hll_deserialize, PARALLEL = SAFE
            )
        $sql$, form.name, form.arguments, form.space, form.final);
    END LOOP;
END
$$;

-- Adding one value. The operators leave arrays alone, so that || still extends an xtc_hll[].

CREATE FUNCTION xtc_hll_add(xtc_hll, anycompatible) RETURNS xtc_hll
    AS 'MODULE_PATHNAME', 'pg_xtc_hll_append' LANGUAGE c STABLE PARALLEL SAFE COST 100;
COMMENT ON FUNCTION xtc_hll_add(xtc_hll, anycompatible) IS 'the sketch with one more value';

CREATE FUNCTION xtc_hll_append(xtc_hll, anynonarray) RETURNS xtc_hll
    AS 'MODULE_PATHNAME', 'pg_xtc_hll_append' LANGUAGE c STABLE PARALLEL SAFE COST 100;
CREATE FUNCTION xtc_hll_prepend(anynonarray, xtc_hll) RETURNS xtc_hll
    AS 'MODULE_PATHNAME', 'pg_xtc_hll_prepend' LANGUAGE c STABLE PARALLEL SAFE COST 100;
CREATE OPERATOR || (LEFTARG = xtc_hll, RIGHTARG = anynonarray, FUNCTION = xtc_hll_append);
CREATE OPERATOR || (LEFTARG = anynonarray, RIGHTARG = xtc_hll, FUNCTION = xtc_hll_prepend);

-- For text, those operators tie with the server's own anynonarray || text. An operator on
-- (xtc_hll, text) would settle that, but would also take citext as text. An operator on a preferred
-- twin of xtc_hll wins the tie, and loses for every other type, where xtc_hll matches exactly.

CREATE TYPE xtc_hll_operand;
CREATE FUNCTION xtc_hll_operand_in(cstring) RETURNS xtc_hll_operand
    AS 'MODULE_PATHNAME', 'pg_xtc_hll_in' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE;
CREATE FUNCTION xtc_hll_operand_out(xtc_hll_operand) RETURNS cstring
    AS 'byteaout' LANGUAGE internal IMMUTABLE STRICT PARALLEL SAFE;
CREATE TYPE xtc_hll_operand (
    INPUT = xtc_hll_operand_in, OUTPUT = xtc_hll_operand_out, LIKE = xtc_hll, PREFERRED = true
);
COMMENT ON TYPE xtc_hll_operand IS 'internal: selects the operator for xtc_hll || text';
CREATE CAST (xtc_hll AS xtc_hll_operand) WITHOUT FUNCTION AS IMPLICIT;

CREATE FUNCTION xtc_hll_append(xtc_hll_operand, text) RETURNS xtc_hll
    AS 'MODULE_PATHNAME', 'pg_xtc_hll_append' LANGUAGE c IMMUTABLE PARALLEL SAFE COST 100;
CREATE FUNCTION xtc_hll_prepend(text, xtc_hll_operand) RETURNS xtc_hll
    AS 'MODULE_PATHNAME', 'pg_xtc_hll_prepend' LANGUAGE c IMMUTABLE PARALLEL SAFE COST 100;
CREATE OPERATOR || (LEFTARG = xtc_hll_operand, RIGHTARG = text, FUNCTION = xtc_hll_append);
CREATE OPERATOR || (LEFTARG = text, RIGHTARG = xtc_hll_operand, FUNCTION = xtc_hll_prepend);

-- Sketches sort by their bytes. The order means nothing, but DISTINCT and PARTITION BY need one.

CREATE FUNCTION xtc_hll_cmp(xtc_hll, xtc_hll) RETURNS integer
    AS 'byteacmp' LANGUAGE internal IMMUTABLE STRICT PARALLEL SAFE;
CREATE FUNCTION xtc_hll_lt(xtc_hll, xtc_hll) RETURNS boolean
    AS 'bytealt' LANGUAGE internal IMMUTABLE STRICT PARALLEL SAFE;
CREATE FUNCTION xtc_hll_le(xtc_hll, xtc_hll) RETURNS boolean
    AS 'byteale' LANGUAGE internal IMMUTABLE STRICT PARALLEL SAFE;
CREATE FUNCTION xtc_hll_ge(xtc_hll, xtc_hll) RETURNS boolean
    AS 'byteage' LANGUAGE internal IMMUTABLE STRICT PARALLEL SAFE;
CREATE FUNCTION xtc_hll_gt(xtc_hll, xtc_hll) RETURNS boolean
    AS 'byteagt' LANGUAGE internal IMMUTABLE STRICT PARALLEL SAFE;

CREATE OPERATOR < (
    LEFTARG = xtc_hll, RIGHTARG = xtc_hll, FUNCTION = xtc_hll_lt,
    COMMUTATOR = >, NEGATOR = >=, RESTRICT = scalarltsel, JOIN = scalarltjoinsel
);
CREATE OPERATOR <= (
    LEFTARG = xtc_hll, RIGHTARG = xtc_hll, FUNCTION = xtc_hll_le,
    COMMUTATOR = >=, NEGATOR = >, RESTRICT = scalarlesel, JOIN = scalarlejoinsel
);
CREATE OPERATOR >= (
    LEFTARG = xtc_hll, RIGHTARG = xtc_hll, FUNCTION = xtc_hll_ge,
    COMMUTATOR = <=, NEGATOR = <, RESTRICT = scalargesel, JOIN = scalargejoinsel
);
CREATE OPERATOR > (
    LEFTARG = xtc_hll, RIGHTARG = xtc_hll, FUNCTION = xtc_hll_gt,
    COMMUTATOR = <, NEGATOR = <=, RESTRICT = scalargtsel, JOIN = scalargtjoinsel
);
CREATE OPERATOR CLASS xtc_hll_ops DEFAULT FOR TYPE xtc_hll USING btree AS
    OPERATOR 1 <, OPERATOR 2 <=, OPERATOR 3 =, OPERATOR 4 >=, OPERATOR 5 >,
    FUNCTION 1 xtc_hll_cmp(xtc_hll, xtc_hll);
