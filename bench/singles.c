/* Single calls, against the floor, the fastest peers, and themselves with a seed. */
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
static void *create_filter(const struct contender *ours, size_t n, uint64_t bits_per_unit)
{
	xtc_bloom_info_t info = XTC_BLOOM_INFO_INIT;
	void *filter = ours->create(n);

	require(xtc_bloom_info(filter, &info) == XTC_OK, "xtc_bloom_info");
	ours->destroy(filter);
	return floor_create(info.bits / bits_per_unit, info.probes, (info.bits + 63) / 64 * 8);
}

static void *create_classic(size_t n)
{
	return create_filter(&ours_single, n, 1);
}

static void *create_blocked(size_t n)
{
	return create_filter(&ours_blocked_single, n, BLOCK_BITS);
}

static void *create_sketch(size_t n)
{
	(void)n;
	return floor_create(1 << PRECISION, 0, 1 << PRECISION);
}

ADD_EACH(add_to_sketch, floor_sketch_add(handle, key, length))
ADD_EACH(add_to_classic, floor_classic_add(handle, key, length))
ADD_EACH(add_to_blocked, floor_blocked_add(handle, key, length))
LOOK_UP_EACH(look_in_classic, floor_classic_has(handle, key, length))
LOOK_UP_EACH(look_in_blocked, floor_blocked_has(handle, key, length))

#define FLOOR(create, add, lookup)                                                                 \
	{                                                                                          \
		"C floor", create, add, lookup, floor_destroy, floor_clear                         \
	}
static const struct contender floor_sketch = FLOOR(create_sketch, add_to_sketch, NULL),
                              floor_classic =
                                  FLOOR(create_classic, add_to_classic, look_in_classic),
                              floor_blocked =
                                  FLOOR(create_blocked, add_to_blocked, look_in_blocked);

/* A floor that did other work than we do would prove nothing. */
static void require_same_state(const struct contender *ours, const struct contender *floor,
                               struct keys keys)
{
	struct floor_handle *theirs = floor->create(keys.n);
	void *handle = ours->create(keys.n);
	size_t size = ours->lookup ? xtc_bloom_export_size(handle) : 2 << PRECISION;
	char *export = malloc(size);

	floor->clear(theirs);
	floor->add(theirs, keys);
	ours->add(handle, keys);
	require(export && (ours->lookup ? xtc_bloom_export(handle, export, size, &size)
	                                : xtc_hll_export(handle, export, size, &size)) == XTC_OK,
	        "an export");
	require(memcmp(export + EXPORT_HEADER, theirs->floor.state, theirs->bytes) == 0,
	        "the same state in the floor");
	free(export);
	floor->destroy(theirs);
	ours->destroy(handle);
}

/* The peer may be null. */
static void race_singles(const struct workload *workload, const struct contender *ours,
                         const struct contender *floor, const struct contender *peer)
{
	struct contender seeded = *ours;
	const struct contender *const entrants[] = {ours, floor, &seeded, peer};

	variant = (struct variant){.seed = SEED};
	if (ours == &ours_blocked_single)
		variant.flags = XTC_BLOOM_BLOCKED;
	seeded.name = "ours with a seed";
	seeded.create = ours->lookup ? ours_variant_filter : ours_variant_sketch;
	require_same_state(ours, floor, workload->present);
	race(entrants, COUNT(entrants) - !peer, 1, workload);
}

static void race_sketch(const struct workload *workload)
{
	race_singles(workload, &ours_hll, &floor_sketch, &textbook_hll);
}

static void race_classic(const struct workload *workload)
{
	const struct contender *boost = NULL;

	BOOST(boost = workload->present.spans ? &boost_text_single : &boost_single);
	race_singles(workload, &ours_single, &floor_classic, boost);
}

static void race_blocked(const struct workload *workload)
{
	race_singles(workload, &ours_blocked_single, &floor_blocked, NULL);
}

static void on_each_kind(const char *title, void (*races)(const struct workload *))
{
	struct workload integers = random_workload(8, TEXT_KEYS);

	on_each_text(title, races);
	races(&integers);
	free_workload(integers);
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
