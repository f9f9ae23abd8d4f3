/* The ways into the type xtc_hll. Each checks the bytes and packs them. */
#include "postgres.h"

#include "fmgr.h"
#include "utils/builtins.h"

#include "sketch.h"

/* COPY and array input convert many values before they reset their context. */
static Datum value_of(const bytea *stored)
{
	Sketch *sketch = sketch_read(CurrentMemoryContext, stored);
	bytea *value = sketch_pack(sketch);
	sketch_free(sketch);
	return PointerGetDatum(value);
}

PG_FUNCTION_INFO_V1(pg_xtc_hll_from_bytea);
Datum pg_xtc_hll_from_bytea(PG_FUNCTION_ARGS)
{
	return value_of(PG_GETARG_BYTEA_PP(0));
}

PG_FUNCTION_INFO_V1(pg_xtc_hll_in);
Datum pg_xtc_hll_in(PG_FUNCTION_ARGS)
{
	return value_of(DatumGetByteaPP(DirectFunctionCall1(byteain, PG_GETARG_DATUM(0))));
}

PG_FUNCTION_INFO_V1(pg_xtc_hll_recv);
Datum pg_xtc_hll_recv(PG_FUNCTION_ARGS)
{
	return value_of(DatumGetByteaPP(DirectFunctionCall1(bytearecv, PG_GETARG_DATUM(0))));
}
