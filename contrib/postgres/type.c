/* The ways into the type xtc_hll. Each checks the bytes and packs them. */
#include "postgres.h"

#include "fmgr.h"
#include "utils/builtins.h"
#if PG_VERSION_NUM >= 160000
#include "nodes/miscnodes.h"
#endif

#include "sketch.h"

PG_FUNCTION_INFO_V1(pg_xtc_hll_from_bytea);
Datum pg_xtc_hll_from_bytea(PG_FUNCTION_ARGS)
{
	PG_RETURN_BYTEA_P(sketch_finish(sketch_read(CurrentMemoryContext, PG_GETARG_BYTEA_PP(0))));
}

/* With a context, as from pg_input_is_valid, bad input is noted there and the result is ignored. */
PG_FUNCTION_INFO_V1(pg_xtc_hll_in);
Datum pg_xtc_hll_in(PG_FUNCTION_ARGS)
{
	Datum bytes = byteain(fcinfo);
#if PG_VERSION_NUM >= 160000
	if (SOFT_ERROR_OCCURRED(fcinfo->context))
		PG_RETURN_NULL();
#endif
	Sketch *sketch = sketch_read_input(DatumGetByteaPP(bytes), fcinfo->context);
	if (sketch == NULL)
		PG_RETURN_NULL();
	PG_RETURN_BYTEA_P(sketch_finish(sketch));
}

PG_FUNCTION_INFO_V1(pg_xtc_hll_recv);
Datum pg_xtc_hll_recv(PG_FUNCTION_ARGS)
{
	return DirectFunctionCall1(pg_xtc_hll_from_bytea, bytearecv(fcinfo));
}
