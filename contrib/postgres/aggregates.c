/*
 * The steps of the aggregates. The state is a Sketch in the aggregate's memory context, or NULL
 * until a value comes. Final functions only read it, since a window goes on adding to it.
 */
#include "postgres.h"

#include "catalog/pg_aggregate.h"
#include "fmgr.h"
#include "nodes/execnodes.h"
#include "optimizer/optimizer.h"
#include "parser/parsetree.h"
#include "utils/syscache.h"

#include "key.h"
#include "sketch.h"

enum {
	STATE_ARG,
	VALUE_ARG,
	PRECISION_ARG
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

static bool has_step(Oid aggregate, Oid step)
{
	return step ==
	       GetSysCacheOid1(AGGFNOID, Anum_pg_aggregate_aggtransfn, ObjectIdGetDatum(aggregate));
}

static const Plan *first_input(const Plan *plan)
{
	if (IsA(plan, Append))
		return linitial(((Append *)plan)->appendplans);
	if (IsA(plan, MergeAppend))
		return linitial(((MergeAppend *)plan)->mergeplans);
	return outerPlan(plan);
}

/*
 * If a query groups or sorts by an expression, such as a parameter, the planner passes its value up
 * as a Var without a varnosyn. This follows such a Var down the plan to that expression.
 */
static bool is_column(const Plan *plan, Node *value)
{
	if (castNode(Var, value)->varnosyn != 0)
		return true;
	while (IsA(value, Var) && ((Var *)value)->varno == OUTER_VAR &&
	       (plan = first_input(plan)) != NULL)
		value = (Node *)get_tle_by_resno(plan->targetlist, ((Var *)value)->varattno)->expr;
	return contain_var_clause(value);
}

static bool reads_a_column(FunctionCallInfo fcinfo, Node *argument)
{
	const List *variables = pull_var_clause(argument, 0);
	ListCell *cell;
	foreach (cell, variables)
		if (is_column(((PlanState *)fcinfo->context)->plan, lfirst(cell)))
			return true;
	return false;
}

static bool precision_reads_a_column(FunctionCallInfo fcinfo)
{
	const Aggref *aggregate = AggGetAggref(fcinfo);
	if (aggregate != NULL)
		return reads_a_column(fcinfo, lsecond(aggregate->args));
	if (AggCheckCallContext(fcinfo, NULL) != AGG_CONTEXT_WINDOW)
		return false;

	/* A window does not say which of its functions is running, so this checks them all. */
	ListCell *cell;
	foreach (cell, ((WindowAggState *)fcinfo->context)->funcs) {
		const WindowFunc *call = ((WindowFuncExprState *)lfirst(cell))->wfunc;
		if (has_step(call->winfnoid, fcinfo->flinfo->fn_oid) &&
		    reads_a_column(fcinfo, lsecond(call->args)))
			return true;
	}
	return false;
}

static Datum add_value(FunctionCallInfo fcinfo)
{
	KeyWriter *writer = key_writer_for(fcinfo, VALUE_ARG);
	if (PG_ARGISNULL(VALUE_ARG))
		return unchanged_state(fcinfo);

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
	sketch_add(state, key_of(writer, PG_GETARG_DATUM(VALUE_ARG)));
	PG_RETURN_POINTER(state);
}

PG_FUNCTION_INFO_V1(pg_xtc_hll_add_value);
Datum pg_xtc_hll_add_value(PG_FUNCTION_ARGS)
{
	bool is_first_call = fcinfo->flinfo->fn_extra == NULL;
	if (is_first_call && PG_NARGS() > PRECISION_ARG && precision_reads_a_column(fcinfo))
		ereport(
		    ERROR, errcode(ERRCODE_INVALID_PARAMETER_VALUE),
		    errmsg("the second argument is the precision, and cannot come from a column"),
		    errhint("To count pairs, put both columns in brackets, as in "
		            "xtc_count_distinct((visitor, site))."));
	return add_value(fcinfo);
}

/* The steps that xtc_prob--1.1.sql names. Views from that version may take a column's precision. */
#define STEP_OF_1_1(name)                                                                          \
	PG_FUNCTION_INFO_V1(name);                                                                 \
	Datum name(PG_FUNCTION_ARGS)                                                               \
	{                                                                                          \
		return add_value(fcinfo);                                                          \
	}
STEP_OF_1_1(pg_xtc_hll_add_bytes)
STEP_OF_1_1(pg_xtc_hll_add_uuid)
STEP_OF_1_1(pg_xtc_hll_add_integer)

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
