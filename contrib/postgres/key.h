/*
 * Turns SQL values into keys: two values get the same bytes exactly when count(DISTINCT) takes
 * them as one. Stored sketches depend on these bytes, which docs/postgres.md defines.
 */
#ifndef KEY_H
#define KEY_H

#include "postgres.h"

#include "fmgr.h"

#include "xtc_prob.h"

#pragma GCC visibility push(hidden)

typedef struct KeyWriter KeyWriter;

KeyWriter *key_writer_create(FunctionCallInfo fcinfo, int argument);

/*
 * Returns the writer for an argument of the function being called, and keeps it in fn_extra. It
 * fails if the argument's type has no keys.
 */
static inline KeyWriter *key_writer_for(FunctionCallInfo fcinfo, int argument)
{
	if (unlikely(fcinfo->flinfo->fn_extra == NULL))
		fcinfo->flinfo->fn_extra = key_writer_create(fcinfo, argument);
	return fcinfo->flinfo->fn_extra;
}

/* The key lasts until the next call, or until the current memory context is reset. */
xtc_prob_key_t key_of(KeyWriter *writer, Datum value);

#pragma GCC visibility pop

#endif
