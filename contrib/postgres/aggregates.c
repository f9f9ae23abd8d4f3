/*
 * The steps of the aggregates. The state is a Sketch in the aggregate's memory context, or NULL
 * until a value comes. Final functions only read it, since a window goes on adding to it.
 */
#include "postgres.h"

#include <endian.h>

#include "fmgr.h"
#include "utils/uuid.h"

#include "sketch.h"

enum {
	STATE_ARG,
	VALUE_ARG,
	PRECISION_ARG
};

enum {
	DEFAULT_PRECISION = 14
};

static MemoryContext aggregate_context(FunctionCallInfo fcinfo)
{
	MemoryContext context;
	if (!AggCheckCallContext(fcinfo, &context))
		elog(ERROR, "a step of an xtc_prob aggregate was called outside an aggregate");
	return context;
}

static Sketch *current_state(FunctionCallInfo fcinfo)
{
	return PG_ARGISNULL(STATE_ARG) ? NULL : (Sketch *)PG_GETARG_POINTER(STATE_ARG);
}

static Datum unchanged_state(FunctionCallInfo fcinfo)
{
	fcinfo->isnull = PG_ARGISNULL(STATE_ARG);
	return PG_GETARG_DATUM(STATE_ARG);
}

static int requested_precision(FunctionCallInfo fcinfo)
{
	if (PG_NARGS() <= PRECISION_ARG)
		return DEFAULT_PRECISION;
	if (PG_ARGISNULL(PRECISION_ARG))
		ereport(ERROR, errcode(ERRCODE_NULL_VALUE_NOT_ALLOWED),
		        errmsg("precision must not be null"));
	return PG_GETARG_INT32(PRECISION_ARG);
}

static Datum add_key(FunctionCallInfo fcinfo, const void *key, size_t len)
{
	Sketch *state = current_state(fcinfo);
	int precision = requested_precision(fcinfo);
	if (state == NULL) {
		xtc_hll_opts_t options = sketch_options(precision);
		state = sketch_create(aggregate_context(fcinfo), &options);
	} else if (precision != state->options.precision) {
		ereport(ERROR, errcode(ERRCODE_INVALID_PARAMETER_VALUE),
		        errmsg("precision changed from %d to %d within a group",
		               state->options.precision, precision));
	}
	sketch_add(state, key, len);
	PG_RETURN_POINTER(state);
}

PG_FUNCTION_INFO_V1(pg_xtc_hll_add_bytes);
Datum pg_xtc_hll_add_bytes(PG_FUNCTION_ARGS)
{
	if (PG_ARGISNULL(VALUE_ARG))
		return unchanged_state(fcinfo);
	const bytea *value = PG_GETARG_BYTEA_PP(VALUE_ARG);
	return add_key(fcinfo, VARDATA_ANY(value), VARSIZE_ANY_EXHDR(value));
}

PG_FUNCTION_INFO_V1(pg_xtc_hll_add_uuid);
Datum pg_xtc_hll_add_uuid(PG_FUNCTION_ARGS)
{
	if (PG_ARGISNULL(VALUE_ARG))
		return unchanged_state(fcinfo);
	return add_key(fcinfo, PG_GETARG_UUID_P(VALUE_ARG)->data, UUID_LEN);
}

PG_FUNCTION_INFO_V1(pg_xtc_hll_add_integer);
Datum pg_xtc_hll_add_integer(PG_FUNCTION_ARGS)
{
	if (PG_ARGISNULL(VALUE_ARG))
		return unchanged_state(fcinfo);
	uint64 little_endian = htole64(PG_GETARG_INT64(VALUE_ARG));
	return add_key(fcinfo, &little_endian, sizeof little_endian);
}

PG_FUNCTION_INFO_V1(pg_xtc_hll_add_sketch);
Datum pg_xtc_hll_add_sketch(PG_FUNCTION_ARGS)
{
	if (PG_ARGISNULL(VALUE_ARG))
		return unchanged_state(fcinfo);
	Sketch *state = current_state(fcinfo);
	const bytea *value = PG_GETARG_BYTEA_PP(VALUE_ARG);
	if (state == NULL)
		PG_RETURN_POINTER(sketch_read(aggregate_context(fcinfo), value));
	sketch_merge_stored(state, value);
	PG_RETURN_POINTER(state);
}

PG_FUNCTION_INFO_V1(pg_xtc_hll_combine);
Datum pg_xtc_hll_combine(PG_FUNCTION_ARGS)
{
	if (PG_ARGISNULL(VALUE_ARG))
		return unchanged_state(fcinfo);
	Sketch *state = current_state(fcinfo);
	const Sketch *partial = (Sketch *)PG_GETARG_POINTER(VALUE_ARG);
	/* The partial state lasts only for this row, so it cannot become the state. */
	if (state == NULL)
		state = sketch_create(aggregate_context(fcinfo), &partial->options);
	sketch_merge(state, partial);
	PG_RETURN_POINTER(state);
}

PG_FUNCTION_INFO_V1(pg_xtc_hll_serialize);
Datum pg_xtc_hll_serialize(PG_FUNCTION_ARGS)
{
	PG_RETURN_BYTEA_P(sketch_export(current_state(fcinfo)));
}

PG_FUNCTION_INFO_V1(pg_xtc_hll_deserialize);
Datum pg_xtc_hll_deserialize(PG_FUNCTION_ARGS)
{
	PG_RETURN_POINTER(sketch_read(CurrentMemoryContext, PG_GETARG_BYTEA_PP(0)));
}

PG_FUNCTION_INFO_V1(pg_xtc_hll_final_sketch);
Datum pg_xtc_hll_final_sketch(PG_FUNCTION_ARGS)
{
	PG_RETURN_BYTEA_P(sketch_pack(current_state(fcinfo)));
}

PG_FUNCTION_INFO_V1(pg_xtc_hll_final_count);
Datum pg_xtc_hll_final_count(PG_FUNCTION_ARGS)
{
	const Sketch *state = current_state(fcinfo);
	PG_RETURN_INT64(state == NULL ? 0 : sketch_count(state));
}
