/* Crashes inside a call, in the way that its argument names, for a debugger to find the line. */
#include <string.h>

#include <xtc_prob.h>

#include "exercise.h"

static void *const bad_address = (void *)16;

static void *crashing_allocate(void *context, size_t size)
{
	*(volatile size_t *)context = size;
	return NULL;
}

static void release(void *context, void *block, size_t size)
{
	(void)context;
	(void)block;
	(void)size;
}

__attribute__((noinline)) static void crash(const char *way)
{
	const xtc_prob_allocator_t allocator = {crashing_allocate, release, bad_address};
	xtc_hll_opts_t opts = XTC_HLL_OPTS_INIT;
	xtc_hll_t *sketch;
	xtc_bloom_t *filter;

	REQUIRE(xtc_hll_create(10, &sketch) == XTC_OK);
	REQUIRE(xtc_bloom_create(10, 0.01, &filter) == XTC_OK);
	opts.allocator = &allocator;
	if (strcmp(way, "entry") == 0)
		xtc_bloom_add(filter, bad_address, 50); /* entry */
	if (strcmp(way, "single") == 0)
		xtc_hll_add(sketch, bad_address, 50); /* single */
	if (strcmp(way, "batch") == 0)
		xtc_hll_add_fixed(sketch, bad_address, 300, 100); /* batch */
	if (strcmp(way, "callback") == 0)
		xtc_hll_create_ex(&opts, &sketch); /* callback */
	xtc_hll_destroy(sketch);
	xtc_bloom_destroy(filter);
}

int main(int argc, char **argv)
{
	REQUIRE(argc == 2);
	crash(argv[1]); /* main */
	return 0;
}
