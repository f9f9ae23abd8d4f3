/* Functions of xtc_hll values. NULL stands for a sketch of no keys. */
#include "postgres.h"

#include "access/htup_details.h"
#include "fmgr.h"
#include "funcapi.h"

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
	PG_RETURN_INT64(PG_ARGISNULL(0) ? 0 : sketch_count(sketch_argument(fcinfo, 0)));
}

PG_FUNCTION_INFO_V1(pg_xtc_hll_estimate);
Datum pg_xtc_hll_estimate(PG_FUNCTION_ARGS)
{
	xtc_prob_estimate_t estimate = {0};
	if (!PG_ARGISNULL(0))
		estimate = sketch_estimate(sketch_argument(fcinfo, 0));
	return estimate_row(fcinfo, estimate);
}

PG_FUNCTION_INFO_V1(pg_xtc_hll_overlap);
Datum pg_xtc_hll_overlap(PG_FUNCTION_ARGS)
{
	xtc_prob_estimate_t estimate = {0};
	if (!PG_ARGISNULL(0) && !PG_ARGISNULL(1))
		estimate = sketch_overlap(sketch_argument(fcinfo, 0), sketch_argument(fcinfo, 1));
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
	PG_RETURN_BYTEA_P(sketch_pack(sketch));
}

PG_FUNCTION_INFO_V1(pg_xtc_hll_fold);
Datum pg_xtc_hll_fold(PG_FUNCTION_ARGS)
{
	PG_RETURN_BYTEA_P(sketch_pack(sketch_fold(PG_GETARG_BYTEA_PP(0), PG_GETARG_INT32(1))));
}
