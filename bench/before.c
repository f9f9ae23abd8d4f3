/* Another build of this library, through the functions that every release has. */
#include <dlfcn.h>

#include <xtc_prob.h>

#include "bench.h"

#define FUNCTIONS(DO)                                                                              \
	DO(xtc_bloom_create);                                                                      \
	DO(xtc_bloom_add);                                                                         \
	DO(xtc_bloom_maybe_contains);                                                              \
	DO(xtc_bloom_destroy);                                                                     \
	DO(xtc_hll_create);                                                                        \
	DO(xtc_hll_add);                                                                           \
	DO(xtc_hll_destroy)
#define DECLARE(function) static __typeof__(function) *before_##function
#define FIND(function) require((before_##function = dlsym(library, #function)) != NULL, #function)

static void *library;
FUNCTIONS(DECLARE);

int load_before(const char *path)
{
	if (!path || !*path)
		return 0;
	library = dlopen(path, RTLD_NOW | RTLD_LOCAL);
	require(library != NULL, path);
	FUNCTIONS(FIND);
	return 1;
}

/* Not every build can clear a filter, so a few keys touch its pages instead. */
static void *filter_create(size_t n)
{
	xtc_bloom_t *filter = NULL;

	require(before_xtc_bloom_create(n, RATE, &filter) == XTC_OK, "xtc_bloom_create");
	for (size_t i = 0; i < n / 1000; i++)
		before_xtc_bloom_add(filter, &i, sizeof(i));
	return filter;
}

static void filter_add(void *filter, struct keys keys)
{
	EACH_KEY (key, keys)
		before_xtc_bloom_add(filter, key, keys.width);
}

static size_t filter_lookup(void *filter, struct keys keys)
{
	size_t hits = 0;

	EACH_KEY (key, keys)
		hits += before_xtc_bloom_maybe_contains(filter, key, keys.width);
	return hits;
}

static void filter_destroy(void *filter)
{
	before_xtc_bloom_destroy(filter);
}

static void *sketch_create(size_t n)
{
	xtc_hll_t *sketch = NULL;

	(void)n;
	require(before_xtc_hll_create(PRECISION, &sketch) == XTC_OK, "xtc_hll_create");
	return sketch;
}

static void sketch_add(void *sketch, struct keys keys)
{
	EACH_KEY (key, keys)
		before_xtc_hll_add(sketch, key, keys.width);
}

static void sketch_destroy(void *sketch)
{
	before_xtc_hll_destroy(sketch);
}

const struct contender before_single = {"BEFORE",      filter_create,  filter_add,
                                        filter_lookup, filter_destroy, NULL},
                       before_hll = {"BEFORE", sketch_create,  sketch_add,
                                     NULL,     sketch_destroy, NULL};
