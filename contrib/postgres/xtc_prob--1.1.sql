\echo Use "CREATE EXTENSION xtc_prob" to load this file. \quit

-- The type. A value is a packed sketch, and equal sketches have equal bytes, so output and
-- comparison are those of bytea.

CREATE TYPE xtc_hll;

CREATE FUNCTION xtc_hll_in(cstring) RETURNS xtc_hll
    AS 'MODULE_PATHNAME', 'pg_xtc_hll_in' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE;
CREATE FUNCTION xtc_hll_recv(internal) RETURNS xtc_hll
    AS 'MODULE_PATHNAME', 'pg_xtc_hll_recv' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE;
CREATE FUNCTION xtc_hll_out(xtc_hll) RETURNS cstring
    AS 'byteaout' LANGUAGE internal IMMUTABLE STRICT PARALLEL SAFE;
CREATE FUNCTION xtc_hll_send(xtc_hll) RETURNS bytea
    AS 'byteasend' LANGUAGE internal IMMUTABLE STRICT PARALLEL SAFE;

CREATE TYPE xtc_hll (
    INPUT = xtc_hll_in, OUTPUT = xtc_hll_out, RECEIVE = xtc_hll_recv, SEND = xtc_hll_send,
    STORAGE = external -- packed bytes do not compress
);
COMMENT ON TYPE xtc_hll IS 'a HyperLogLog sketch of a set of values';

CREATE FUNCTION xtc_hll(bytea) RETURNS xtc_hll
    AS 'MODULE_PATHNAME', 'pg_xtc_hll_from_bytea' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE;
CREATE CAST (bytea AS xtc_hll) WITH FUNCTION xtc_hll(bytea) AS ASSIGNMENT;
CREATE CAST (xtc_hll AS bytea) WITHOUT FUNCTION AS ASSIGNMENT;

CREATE FUNCTION xtc_hll_eq(xtc_hll, xtc_hll) RETURNS boolean
    AS 'byteaeq' LANGUAGE internal IMMUTABLE STRICT PARALLEL SAFE;
CREATE FUNCTION xtc_hll_ne(xtc_hll, xtc_hll) RETURNS boolean
    AS 'byteane' LANGUAGE internal IMMUTABLE STRICT PARALLEL SAFE;
CREATE FUNCTION xtc_hll_hash(xtc_hll) RETURNS integer
    AS 'hashvarlena' LANGUAGE internal IMMUTABLE STRICT PARALLEL SAFE;

CREATE OPERATOR = (
    LEFTARG = xtc_hll, RIGHTARG = xtc_hll, FUNCTION = xtc_hll_eq,
    COMMUTATOR = =, NEGATOR = <>, RESTRICT = eqsel, JOIN = eqjoinsel, HASHES
);
CREATE OPERATOR <> (
    LEFTARG = xtc_hll, RIGHTARG = xtc_hll, FUNCTION = xtc_hll_ne,
    COMMUTATOR = <>, NEGATOR = =, RESTRICT = neqsel, JOIN = neqjoinsel
);
CREATE OPERATOR CLASS xtc_hll_ops DEFAULT FOR TYPE xtc_hll USING hash AS
    OPERATOR 1 =, FUNCTION 1 xtc_hll_hash(xtc_hll);

-- Functions of sketches. Those that are not strict take NULL as a sketch of no keys.

CREATE FUNCTION xtc_hll_count(xtc_hll) RETURNS bigint
    AS 'MODULE_PATHNAME', 'pg_xtc_hll_count' LANGUAGE c IMMUTABLE PARALLEL SAFE COST 100;
COMMENT ON FUNCTION xtc_hll_count(xtc_hll) IS 'the number of distinct values in a sketch';

CREATE FUNCTION xtc_hll_estimate(xtc_hll, OUT value float8, OUT low float8, OUT high float8)
    AS 'MODULE_PATHNAME', 'pg_xtc_hll_estimate' LANGUAGE c IMMUTABLE PARALLEL SAFE COST 100;
COMMENT ON FUNCTION xtc_hll_estimate(xtc_hll) IS 'the count of a sketch, with its 95% interval';

CREATE FUNCTION xtc_hll_overlap(xtc_hll, xtc_hll, OUT value float8, OUT low float8, OUT high float8)
    AS 'MODULE_PATHNAME', 'pg_xtc_hll_overlap' LANGUAGE c IMMUTABLE PARALLEL SAFE COST 100;
COMMENT ON FUNCTION xtc_hll_overlap(xtc_hll, xtc_hll)
    IS 'the values that two sketches share, with a 95% interval';

CREATE FUNCTION xtc_hll_fold(xtc_hll, integer) RETURNS xtc_hll
    AS 'MODULE_PATHNAME', 'pg_xtc_hll_fold' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE COST 100;
COMMENT ON FUNCTION xtc_hll_fold(xtc_hll, integer) IS 'the same sketch at a lower precision';

CREATE FUNCTION xtc_hll_merge(xtc_hll, xtc_hll) RETURNS xtc_hll
    AS 'MODULE_PATHNAME', 'pg_xtc_hll_merge' LANGUAGE c IMMUTABLE PARALLEL SAFE COST 100;
COMMENT ON FUNCTION xtc_hll_merge(xtc_hll, xtc_hll) IS 'the union of two sketches';
CREATE OPERATOR || (
    LEFTARG = xtc_hll, RIGHTARG = xtc_hll, FUNCTION = xtc_hll_merge, COMMUTATOR = ||
);

-- The aggregates.

CREATE FUNCTION xtc_hll_combine(internal, internal) RETURNS internal
    AS 'MODULE_PATHNAME', 'pg_xtc_hll_combine' LANGUAGE c IMMUTABLE PARALLEL SAFE;
CREATE FUNCTION xtc_hll_serialize(internal) RETURNS bytea
    AS 'MODULE_PATHNAME', 'pg_xtc_hll_serialize' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE;
CREATE FUNCTION xtc_hll_deserialize(bytea, internal) RETURNS internal
    AS 'MODULE_PATHNAME', 'pg_xtc_hll_deserialize' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE;
CREATE FUNCTION xtc_hll_final_sketch(internal) RETURNS xtc_hll
    AS 'MODULE_PATHNAME', 'pg_xtc_hll_final_sketch' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE;
CREATE FUNCTION xtc_hll_final_count(internal) RETURNS bigint
    AS 'MODULE_PATHNAME', 'pg_xtc_hll_final_count' LANGUAGE c IMMUTABLE PARALLEL SAFE;

-- A hash aggregate checks work_mem only when it starts a group, and a sketch grows after that. So
-- SSPACE declares the most that a state can take: 5/4 of its registers, and 17 kB for its handle
-- and the small blocks that it outgrew, which stay in the memory context. Where the precision is
-- not known in advance, that is the space for 18.
DO $$
DECLARE
    step_template constant text := $sql$
        CREATE FUNCTION xtc_hll_add(internal, %s) RETURNS internal
            AS 'MODULE_PATHNAME', %L LANGUAGE c IMMUTABLE PARALLEL SAFE
    $sql$;
    aggregate_template constant text := $sql$
        CREATE AGGREGATE %I(%s) (
            STYPE = internal, SSPACE = %s, SFUNC = xtc_hll_add, FINALFUNC = %I,
            COMBINEFUNC = xtc_hll_combine, SERIALFUNC = xtc_hll_serialize,
            DESERIALFUNC = xtc_hll_deserialize, PARALLEL = SAFE
        )
    $sql$;
    default_space constant integer := 38000;
    largest_space constant integer := 346000;
    input record;
BEGIN
    FOR input IN
        SELECT pg_catalog.concat(type, precision_argument) AS arguments, step, space
        FROM (VALUES ('text', 'pg_xtc_hll_add_bytes'), ('bytea', 'pg_xtc_hll_add_bytes'),
                     ('uuid', 'pg_xtc_hll_add_uuid'), ('bigint', 'pg_xtc_hll_add_integer'))
                 AS types(type, step),
             (VALUES ('', default_space), (', integer', largest_space))
                 AS forms(precision_argument, space)
    LOOP
        EXECUTE pg_catalog.format(step_template, input.arguments, input.step);
        EXECUTE pg_catalog.format(aggregate_template, 'xtc_count_distinct', input.arguments,
                                  input.space, 'xtc_hll_final_count');
        EXECUTE pg_catalog.format(aggregate_template, 'xtc_hll_agg', input.arguments,
                                  input.space, 'xtc_hll_final_sketch');
    END LOOP;

    EXECUTE pg_catalog.format(step_template, 'xtc_hll', 'pg_xtc_hll_add_sketch');
    EXECUTE pg_catalog.format(aggregate_template, 'xtc_hll_union', 'xtc_hll', largest_space,
                              'xtc_hll_final_sketch');
END
$$;
