#include "libc.h"

#include <errno.h>
#include <stdlib.h>

#include "../../include/xtc_prob.h"

void *xtc_libc_calloc(XTC_UNUSED void *unused, size_t size, XTC_UNUSED size_t unused2)
{
	return calloc(1, size);
}

void *xtc_libc_free(void *block, XTC_UNUSED size_t unused, XTC_UNUSED size_t unused2)
{
	free(block);
	return NULL;
}

void *xtc_libc_set_errno(XTC_UNUSED void *unused, size_t value, XTC_UNUSED size_t unused2)
{
	errno = (int)value;
	return NULL;
}

void *xtc_libc_allocate(void *allocator, size_t size, XTC_UNUSED size_t unused)
{
	const xtc_prob_allocator_t *theirs = allocator;
	return theirs->allocate(theirs->context, size);
}

void *xtc_libc_release(void *allocator, size_t block, size_t size)
{
	const xtc_prob_allocator_t *theirs = allocator;
	theirs->release(theirs->context, (void *)block, size);
	return NULL;
}
