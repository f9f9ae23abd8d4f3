/* The peers that are C libraries. */
#include <bloom.h>
#include <stdlib.h>
#include <xxhash.h>

#include "bench.h"
#include "textbook.h"

static void *libbloom_create(size_t n)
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

const struct contender libbloom = {"libbloom",      libbloom_create,  libbloom_add,
                                   libbloom_lookup, libbloom_destroy, libbloom_clear};

static void *baseline_create(size_t n)
{
	struct textbook *sketch = textbook_create(PRECISION);

	(void)n;
	require(sketch != NULL, "textbook_create");
	return sketch;
}

ADD_EACH(baseline_add, textbook_add(handle, key, length))

const struct contender textbook_hll = {"C baseline", baseline_create, baseline_add, NULL, free,
                                       NULL};

static void *sum_create(size_t n)
{
	uint64_t *sum = calloc(1, sizeof(*sum));

	(void)n;
	require(sum != NULL, "calloc");
	return sum;
}

ADD_EACH(hash_only, *(uint64_t *)handle += XXH3_64bits(key, length))

const struct contender libxxhash = {
    "libxxhash, hash alone", sum_create, hash_only, NULL, free, NULL};
