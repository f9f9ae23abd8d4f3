#include "libc.h"

#include <stdlib.h>

#define UNUSED __attribute__((unused))

void *xtc_libc_calloc(UNUSED void *unused, size_t size, UNUSED size_t unused2)
{
	return calloc(1, size);
}

void *xtc_libc_free(void *block, UNUSED size_t unused, UNUSED size_t unused2)
{
	free(block);
	return NULL;
}
