/* Our own rows, against the build of this library that BEFORE names. */
#include <dlfcn.h>
#include <stdlib.h>

#include "bench.h"

#define FUNCTIONS(DO)                                                                              \
	DO(xtc_bloom_create_ex);                                                                   \
	DO(xtc_bloom_clear);                                                                       \
	DO(xtc_bloom_destroy);                                                                     \
	DO(xtc_bloom_add);                                                                         \
	DO(xtc_bloom_maybe_contains);                                                              \
	DO(xtc_bloom_add_fixed);                                                                   \
	DO(xtc_bloom_maybe_contains_fixed);                                                        \
	DO(xtc_bloom_add_many);                                                                    \
	DO(xtc_bloom_maybe_contains_many);                                                         \
	DO(xtc_bloom_merge);                                                                       \
	DO(xtc_bloom_add_hash);                                                                    \
	DO(xtc_bloom_maybe_contains_hash);                                                         \
	DO(xtc_bloom_test_and_add);                                                                \
	DO(xtc_bloom_export_size);                                                                 \
	DO(xtc_bloom_export);                                                                      \
	DO(xtc_bloom_view);                                                                        \
	DO(xtc_hll_add_hash);                                                                      \
	DO(xtc_hll_create_ex);                                                                     \
	DO(xtc_hll_clear);                                                                         \
	DO(xtc_hll_destroy);                                                                       \
	DO(xtc_hll_add);                                                                           \
	DO(xtc_hll_add_fixed);                                                                     \
	DO(xtc_hll_add_many);                                                                      \
	DO(xtc_hll_count);                                                                         \
	DO(xtc_hll_merge)
#define DECLARE(function) static __typeof__(function) *their_##function
#define FIND(function) require((their_##function = dlsym(library, #function)) != NULL, #function)

static void *library;
FUNCTIONS(DECLARE);

/* Reports false if BEFORE is not set. */
static int load(void)
{
	const char *path = getenv("BEFORE");

	if (!path || !*path)
		return 0;
	library = dlopen(path, RTLD_NOW | RTLD_LOCAL);
	require(library != NULL, path);
	FUNCTIONS(FIND);
	return 1;
}

#define xtc_bloom_create_ex their_xtc_bloom_create_ex
#define xtc_bloom_clear their_xtc_bloom_clear
#define xtc_bloom_destroy their_xtc_bloom_destroy
#define xtc_bloom_add their_xtc_bloom_add
#define xtc_bloom_maybe_contains their_xtc_bloom_maybe_contains
#define xtc_bloom_add_fixed their_xtc_bloom_add_fixed
#define xtc_bloom_maybe_contains_fixed their_xtc_bloom_maybe_contains_fixed
#define xtc_bloom_add_many their_xtc_bloom_add_many
#define xtc_bloom_maybe_contains_many their_xtc_bloom_maybe_contains_many
#define xtc_bloom_merge their_xtc_bloom_merge
#define xtc_bloom_add_hash their_xtc_bloom_add_hash
#define xtc_bloom_maybe_contains_hash their_xtc_bloom_maybe_contains_hash
#define xtc_bloom_test_and_add their_xtc_bloom_test_and_add
#define xtc_bloom_export_size their_xtc_bloom_export_size
#define xtc_bloom_export their_xtc_bloom_export
#define xtc_bloom_view their_xtc_bloom_view
#define xtc_hll_add_hash their_xtc_hll_add_hash
#define xtc_hll_create_ex their_xtc_hll_create_ex
#define xtc_hll_clear their_xtc_hll_clear
#define xtc_hll_destroy their_xtc_hll_destroy
#define xtc_hll_add their_xtc_hll_add
#define xtc_hll_add_fixed their_xtc_hll_add_fixed
#define xtc_hll_add_many their_xtc_hll_add_many
#undef xtc_hll_count
#define xtc_hll_count their_xtc_hll_count
#define xtc_hll_merge their_xtc_hll_merge

#define OF_BUILD(name) before_##name
#define LABEL(name) "BEFORE"
#include "contenders.h"

#define RACE_BUILDS(name, width, n) RACE_RANDOM(width, n, 1, &ours_##name, &before_##name)

void bench_before(void)
{
	static const size_t single_widths[] = {8, 36, 1000}, fixed_widths[] = {4, 8, 16, 36};

	if (!load())
		return;
	print_heading("Against the build named by BEFORE, 1e6 keys", "ns");
	for (size_t i = 0; i < COUNT(single_widths); i++) {
		RACE_BUILDS(single, single_widths[i], MILLION);
		RACE_BUILDS(hll, single_widths[i], MILLION);
	}
	for (size_t i = 0; i < COUNT(fixed_widths); i++)
		RACE_BUILDS(hll_batch, fixed_widths[i], MILLION);
	RACE_BUILDS(hll_spans, 8, MILLION);
	RACE_BUILDS(hll_concurrent, 8, MILLION);
	RACE_BUILDS(spans, 8, MILLION);
	RACE_BUILDS(batch, 8, MILLION);
	RACE_BUILDS(blocked_single, 8, MILLION);
	RACE_BUILDS(blocked_batch, 8, MILLION);
	bench_whole_before();
}

static void race_variant(const char *name, int is_filter, struct variant how, size_t width,
                         size_t n)
{
	struct contender ours = is_filter ? ours_single : ours_hll;
	struct contender before = is_filter ? before_single : before_hll;

	variant = how;
	ours.name = name;
	ours.create = is_filter ? ours_variant_filter : ours_variant_sketch;
	before.create = is_filter ? before_variant_filter : before_variant_sketch;
	RACE_RANDOM(width, n, 1, &ours, &before);
}

/* The keys are few, so that cache misses do not hide the cost of the call. */
void bench_before_single(void)
{
	const size_t n = 50000, most_tokens = (1 << PRECISION) / 4;

	if (!load())
		return;
	print_heading("Against the build named by BEFORE, other single calls", "ns");
	RACE_BUILDS(by_hash, 8, n);
	RACE_BUILDS(hll_by_hash, 8, n);
	RACE_BUILDS(test_and_add, 8, n);
	RACE_BUILDS(view, 8, n);
	RACE_BUILDS(single, 300, n);
	RACE_BUILDS(hll, 300, n);
	RACE_BUILDS(hll, 4000, n / 10);
	race_variant("classic, concurrent", 1, (struct variant){.flags = XTC_PROB_CONCURRENT}, 8,
	             n);
	race_variant("classic, growing", 1, (struct variant){.flags = XTC_BLOOM_GROW}, 8, n);
	race_variant("classic, XXH128", 1, (struct variant){.hash = XTC_PROB_HASH_XXH128}, 8, n);
	race_variant("classic, FNV-1a", 1, (struct variant){.hash = XTC_PROB_HASH_FNV1A}, 8, n);
	race_variant("HLL, concurrent", 0, (struct variant){.flags = XTC_PROB_CONCURRENT}, 8, n);
	race_variant("HLL, sparse", 0, (struct variant){.flags = XTC_HLL_SPARSE}, 8, most_tokens);
	race_variant("HLL, MurmurHash3", 0, (struct variant){.hash = XTC_PROB_HASH_MURMUR3}, 8, n);
}

void bench_before_large(void)
{
	if (!load())
		return;
	print_heading("Against the build named by BEFORE, 1e8 keys", "ns");
	RACE_BUILDS(batch, 8, 100 * MILLION);
	RACE_BUILDS(blocked_batch, 8, 100 * MILLION);
}
