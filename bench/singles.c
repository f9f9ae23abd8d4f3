/* Single calls, against the floor and the fastest peers. */
#include <stdlib.h>
#include <string.h>

#include "bench.h"
#include "floor.h"

enum {
	CACHE_LINE = 64,
	BLOCK_BITS = 8 * CACHE_LINE,
	EXPORT_HEADER = 64
};

struct floor_handle {
	struct floor floor;
	size_t bytes;
};

static void floor_clear(void *handle)
{
	struct floor_handle *h = handle;

	memset(h->floor.state, 0, h->bytes);
}

static void *floor_create(uint64_t size, unsigned probes, size_t bytes)
{
	struct floor_handle *h = malloc(sizeof(*h));

	require(h && posix_memalign(&h->floor.state, CACHE_LINE, bytes) == 0,
	        "memory for the floor");
	h->floor.size = size;
	h->floor.probes = probes;
	h->bytes = bytes;
	return h;
}

static void floor_destroy(void *handle)
{
	free(((struct floor *)handle)->state);
	free(handle);
}

/* The floor's filter has the size that ours would. */
static void *create_filter(size_t n, struct options options)
{
	xtc_bloom_info_t info = XTC_BLOOM_INFO_INIT;
	xtc_bloom_t *filter = ours_filter_with(n, options.flags);

	require(xtc_bloom_info(filter, &info) == XTC_OK, "xtc_bloom_info");
	xtc_bloom_destroy(filter);
	return floor_create(info.bits / (options.flags & XTC_BLOOM_BLOCKED ? BLOCK_BITS : 1),
	                    info.probes, (info.bits + 63) / 64 * 8);
}

static void *create_sketch(UNUSED size_t n, UNUSED struct options options)
{
	return floor_create(1 << PRECISION, 0, 1 << PRECISION);
}

ADD_EACH(add_to_sketch, floor_sketch_add(handle, key, length))
ADD_EACH(add_to_classic, floor_classic_add(handle, key, length))
ADD_EACH(add_to_blocked, floor_blocked_add(handle, key, length))
ADD_EACH(test_and_add_to_classic, floor_classic_test_and_add(handle, key, length))
ADD_EACH(test_and_add_to_blocked, floor_blocked_test_and_add(handle, key, length))
LOOK_UP_EACH(look_in_classic, floor_classic_has(handle, key, length))
LOOK_UP_EACH(look_in_blocked, floor_blocked_has(handle, key, length))

/* A floor that did other work than we do would prove nothing. */
static void require_same_state(const struct contender *ours, const struct contender *floor,
                               struct keys keys)
{
	struct floor_handle *theirs = floor->create(keys.n, floor->options);
	void *handle = ours->create(keys.n, ours->options);
	size_t size = ours->is_sketch ? 2 << PRECISION : xtc_bloom_export_size(handle);
	char *export = malloc(size);

	floor->clear(theirs);
	floor->add(theirs, keys);
	ours->add(handle, keys);
	require(export &&
	            (ours->is_sketch ? xtc_hll_export(handle, export, size, &size)
	                             : xtc_bloom_export(handle, export, size, &size)) == XTC_OK,
	        "an export");
	require(memcmp(export + EXPORT_HEADER, theirs->floor.state, theirs->bytes) == 0,
	        "the same state in the floor");
	free(export);
	floor->destroy(theirs);
	ours->destroy(handle);
}

/* The floor does what our contender does, with these loops. */
static struct contender floor_of(struct contender ours, void (*add)(void *, struct keys),
                                 size_t (*lookup)(void *, struct keys), struct keys keys)
{
	const struct contender floor = {
	    "C floor",     ours.is_sketch ? create_sketch : create_filter,
	    add,           lookup,
	    floor_destroy, floor_clear,
	    ours.options,  ours.is_sketch};

	require_same_state(&ours, &floor, keys);
	return floor;
}

static void race_sketch(const struct workload *keys)
{
	RACE(keys, 1, ours_hll, floor_of(ours_hll, add_to_sketch, NULL, keys->present),
	     textbook_hll);
}

static void race_classic(const struct workload *keys)
{
	RACE(keys, 1, ours_single,
	     floor_of(ours_single, add_to_classic, look_in_classic, keys->present),
	     BOOST(boost_single));
}

static void race_blocked(const struct workload *keys)
{
	RACE(keys, 1, ours_blocked_single,
	     floor_of(ours_blocked_single, add_to_blocked, look_in_blocked, keys->present),
	     BOOST(boost_blocked_single));
}

static void race_test_and_add(const struct workload *keys)
{
	RACE(keys, 1, ours_test_and_add,
	     floor_of(ours_test_and_add, test_and_add_to_classic, NULL, keys->present));
	RACE(keys, 1, ours_blocked_test_and_add,
	     floor_of(ours_blocked_test_and_add, test_and_add_to_blocked, NULL, keys->present));
}

void bench_single_sketch(void)
{
	on_each_kind("A sketch, by single calls", race_sketch);
}

void bench_single_classic(void)
{
	on_each_kind("A classic filter, by single calls", race_classic);
}

void bench_single_blocked(void)
{
	on_each_kind("A blocked filter, by single calls", race_blocked);
}

void bench_test_and_add(void)
{
	on_each_kind("Test-and-add, by single calls", race_test_and_add);
}
