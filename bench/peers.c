/* The peers that are C libraries. */
#include <bloom.h>
#include <stdlib.h>
#include <xxhash.h>

#include "bench.h"
#include "textbook.h"

static void *libbloom_create(size_t n, UNUSED struct options options)
{
	struct bloom *filter = malloc(sizeof(*filter));

	require(filter && bloom_init(filter, (int)n, RATE) == 0, "bloom_init");
	return filter;
}

ADD_EACH(libbloom_add, bloom_add(handle, key, (int)length))
LOOK_UP_EACH(libbloom_lookup, bloom_check(handle, key, (int)length))

static void libbloom_clear(void *filter)
{
	bloom_reset(filter);
}

static void libbloom_destroy(void *filter)
{
	bloom_free(filter);
	free(filter);
}

const struct contender libbloom = {"libbloom",       libbloom_create, libbloom_add, libbloom_lookup,
                                   libbloom_destroy, libbloom_clear,  {0},          0};

static void *baseline_create(UNUSED size_t n, UNUSED struct options options)
{
	struct textbook *sketch = textbook_create(PRECISION);

	require(sketch != NULL, "textbook_create");
	return sketch;
}

ADD_EACH(baseline_add, textbook_add(handle, key, length))

const struct contender textbook_hll = {.name = "C baseline",
                                       .create = baseline_create,
                                       .add = baseline_add,
                                       .destroy = free,
                                       .is_sketch = 1};

static void *sum_create(UNUSED size_t n, UNUSED struct options options)
{
	uint64_t *sum = calloc(1, sizeof(*sum));

	require(sum != NULL, "calloc");
	return sum;
}

ADD_EACH(hash_only, *(uint64_t *)handle += XXH3_64bits(key, length))

const struct contender libxxhash = {
    .name = "libxxhash, hash alone", .create = sum_create, .add = hash_only, .destroy = free};
