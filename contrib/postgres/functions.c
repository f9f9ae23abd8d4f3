/*
 * Functions of xtc_hll values. NULL stands for a sketch of no keys. Each frees the sketches that it
 * unpacks, since one row can make thousands of calls before its memory context is reset.
 */
#include "postgres.h"

#include "access/htup_details.h"
#include "fmgr.h"
#include "funcapi.h"

#include "key.h"
#include "sketch.h"

static Sketch *sketch_argument(FunctionCallInfo fcinfo, int index)
{
	return sketch_read(CurrentMemoryContext, PG_GETARG_BYTEA_PP(index));
}

static Datum estimate_row(FunctionCallInfo fcinfo, xtc_prob_estimate_t estimate)
{
	TupleDesc columns;
	if (get_call_result_type(fcinfo, NULL, &columns) != TYPEFUNC_COMPOSITE)
		elog(ERROR, "return type must be a row type");
	Datum values[] = {Float8GetDatum(estimate.value), Float8GetDatum(estimate.low),
	                  Float8GetDatum(estimate.high)};
	bool nulls[lengthof(values)] = {false};
	return HeapTupleGetDatum(heap_form_tuple(BlessTupleDesc(columns), values, nulls));
}

PG_FUNCTION_INFO_V1(pg_xtc_hll_count);
Datum pg_xtc_hll_count(PG_FUNCTION_ARGS)
{
	if (PG_ARGISNULL(0))
		PG_RETURN_INT64(0);
	Sketch *sketch = sketch_argument(fcinfo, 0);
	int64 count = sketch_count(sketch);
	sketch_free(sketch);
	PG_RETURN_INT64(count);
}

PG_FUNCTION_INFO_V1(pg_xtc_hll_estimate);
Datum pg_xtc_hll_estimate(PG_FUNCTION_ARGS)
{
	xtc_prob_estimate_t estimate = {0};
	if (!PG_ARGISNULL(0)) {
		Sketch *sketch = sketch_argument(fcinfo, 0);
		estimate = sketch_estimate(sketch);
		sketch_free(sketch);
	}
	return estimate_row(fcinfo, estimate);
}

PG_FUNCTION_INFO_V1(pg_xtc_hll_overlap);
Datum pg_xtc_hll_overlap(PG_FUNCTION_ARGS)
{
	xtc_prob_estimate_t estimate = {0};
	if (!PG_ARGISNULL(0) && !PG_ARGISNULL(1)) {
		Sketch *a = sketch_argument(fcinfo, 0), *b = sketch_argument(fcinfo, 1);
		estimate = sketch_overlap(a, b);
		sketch_free(a);
		sketch_free(b);
	}
	return estimate_row(fcinfo, estimate);
}

PG_FUNCTION_INFO_V1(pg_xtc_hll_merge);
Datum pg_xtc_hll_merge(PG_FUNCTION_ARGS)
{
	if (PG_ARGISNULL(0) && PG_ARGISNULL(1))
		PG_RETURN_NULL();
	if (PG_ARGISNULL(0) || PG_ARGISNULL(1))
		return PG_GETARG_DATUM(PG_ARGISNULL(0) ? 1 : 0);
	Sketch *sketch = sketch_argument(fcinfo, 0);
	sketch_merge_stored(sketch, PG_GETARG_BYTEA_PP(1));
	PG_RETURN_BYTEA_P(sketch_finish(sketch));
}

PG_FUNCTION_INFO_V1(pg_xtc_hll_fold);
Datum pg_xtc_hll_fold(PG_FUNCTION_ARGS)
{
	PG_RETURN_BYTEA_P(sketch_finish(sketch_fold(PG_GETARG_BYTEA_PP(0), PG_GETARG_INT32(1))));
}

static Datum with_value(FunctionCallInfo fcinfo, int sketch_index, int value_index)
{
	KeyWriter *writer = key_writer_for(fcinfo, value_index);
	if (PG_ARGISNULL(value_index)) {
		fcinfo->isnull = PG_ARGISNULL(sketch_index);
		return PG_GETARG_DATUM(sketch_index);
	}
	xtc_hll_opts_t defaults = sketch_options(DEFAULT_PRECISION);
	Sketch *sketch = PG_ARGISNULL(sketch_index) ? sketch_create(CurrentMemoryContext, &defaults)
	                                            : sketch_argument(fcinfo, sketch_index);
	sketch_add(sketch, key_of(writer, PG_GETARG_DATUM(value_index)));
	PG_RETURN_BYTEA_P(sketch_finish(sketch));
}

PG_FUNCTION_INFO_V1(pg_xtc_hll_append);
Datum pg_xtc_hll_append(PG_FUNCTION_ARGS)
{
	return with_value(fcinfo, 0, 1);
}

PG_FUNCTION_INFO_V1(pg_xtc_hll_prepend);
Datum pg_xtc_hll_prepend(PG_FUNCTION_ARGS)
{
	return with_value(fcinfo, 1, 0);
}
