/* Our own rows, against the build of this library that BEFORE names. */
#include <dlfcn.h>
#include <stdlib.h>

#include "bench.h"

#define FUNCTIONS(DO)                                                                              \
	DO(xtc_bloom_create_ex);                                                                   \
	DO(xtc_bloom_create);                                                                      \
	DO(xtc_hll_create);                                                                        \
	DO(xtc_bloom_test_and_add_column);                                                         \
	DO(xtc_hll_add_column);                                                                    \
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

int load_before(void)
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
#define xtc_bloom_create their_xtc_bloom_create
#define xtc_hll_create their_xtc_hll_create
#define xtc_bloom_test_and_add_column their_xtc_bloom_test_and_add_column
#define xtc_hll_add_column their_xtc_hll_add_column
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

#define RACE_BUILDS(name, width, n) RACE_RANDOM(width, n, 1, ours_##name, before_##name)

static void race_batches(const struct workload *keys)
{
	RACE(keys, 1, ours_hll_spans, before_hll_spans);
	RACE(keys, 1, ours_spans, before_spans);
	RACE(keys, 1, ours_blocked_spans, before_blocked_spans);
}

void bench_before(void)
{
	if (!load_before())
		return;
	on_each_kind("Batches, against the build named by BEFORE", race_batches);
	RACE_BUILDS(hll_fixed, 4, TEXT_KEYS);
	RACE_BUILDS(hll_fixed, 8, TEXT_KEYS);
	RACE_BUILDS(hll_fixed, 36, TEXT_KEYS);
	RACE_BUILDS(fixed, 8, MILLION);
	RACE_BUILDS(blocked_fixed, 8, MILLION);
}

#define RACE_VARIANTS(name, label, n, ...)                                                         \
	RACE_RANDOM(8, n, 1, variant(ours_##name, label, (struct options){__VA_ARGS__}),           \
	            variant(before_##name, "BEFORE", (struct options){__VA_ARGS__}))

/* The keys are few, so that cache misses do not hide the cost of the call. */
void bench_before_single(void)
{
	static const size_t widths[] = {8, 36, 300};
	const size_t n = 50000, most_tokens = (1 << PRECISION) / 4;

	if (!load_before())
		return;
	print_heading("Single calls, against the build named by BEFORE", "ns");
	for (size_t i = 0; i < COUNT(widths); i++) {
		RACE_BUILDS(hll, widths[i], n);
		RACE_BUILDS(single, widths[i], n);
		RACE_BUILDS(blocked_single, widths[i], n);
	}
	RACE_BUILDS(hll, 4000, n / 10);
	RACE_BUILDS(by_hash, 8, n);
	RACE_BUILDS(hll_by_hash, 8, n);
	RACE_BUILDS(test_and_add, 8, n);
	RACE_BUILDS(view, 8, n);
	RACE_VARIANTS(single, "classic, concurrent", n, .flags = XTC_PROB_CONCURRENT);
	RACE_VARIANTS(single, "classic, growing", n, .flags = XTC_BLOOM_GROW);
	RACE_VARIANTS(single, "classic, XXH128", n, .hash = XTC_PROB_HASH_XXH128);
	RACE_VARIANTS(single, "classic, FNV-1a", n, .hash = XTC_PROB_HASH_FNV1A);
	RACE_VARIANTS(hll, "HLL, concurrent", n, .flags = XTC_PROB_CONCURRENT);
	RACE_VARIANTS(hll, "HLL, sparse", most_tokens, .flags = XTC_HLL_SPARSE);
	RACE_VARIANTS(hll, "HLL, MurmurHash3", n, .hash = XTC_PROB_HASH_MURMUR3);
}

/* The adds pay for first touching the filter's memory. */
static struct contender untouched(struct contender c)
{
	c.clear = NULL;
	return c;
}

#define RACE_FILLING(name, keys) RACE(keys, 1, untouched(ours_##name), untouched(before_##name))

void bench_before_fill(void)
{
	if (!load_before())
		return;
	const struct workload keys = random_workload(8, 10 * MILLION);

	print_heading("Filling a new filter of 1e7 keys, against the build named by BEFORE", "ns");
	RACE_FILLING(single, &keys);
	RACE_FILLING(blocked_single, &keys);
	RACE_FILLING(fixed, &keys);
	RACE_FILLING(blocked_fixed, &keys);
	free_workload(keys);
}
