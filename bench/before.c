/* Every row of release 1.0, against the build of this library that BEFORE names. */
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
#define xtc_hll_create_ex their_xtc_hll_create_ex
#define xtc_hll_clear their_xtc_hll_clear
#define xtc_hll_destroy their_xtc_hll_destroy
#define xtc_hll_add their_xtc_hll_add
#define xtc_hll_add_fixed their_xtc_hll_add_fixed
#define xtc_hll_add_many their_xtc_hll_add_many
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

void bench_before_large(void)
{
	if (!load())
		return;
	print_heading("Against the build named by BEFORE, 1e8 keys", "ns");
	RACE_BUILDS(batch, 8, 100 * MILLION);
	RACE_BUILDS(blocked_batch, 8, 100 * MILLION);
}
