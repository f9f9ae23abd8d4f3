/* Marks the module as built for this version of the server. */
#include "postgres.h"

#include "fmgr.h"

PG_MODULE_MAGIC;
