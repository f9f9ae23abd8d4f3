/* Batches, against the fastest peers and against our own single calls. */
#include <stdio.h>
#include <stdlib.h>

#include "bench.h"

/* Keys of one width can also go by _fixed. */
#define RACE_BATCHES(keys, fixed, spans, ...)                                                      \
	do {                                                                                       \
		if ((keys)->present.width)                                                         \
			RACE(keys, 2, fixed, spans, __VA_ARGS__);                                  \
		else                                                                               \
			RACE(keys, 1, spans, __VA_ARGS__);                                         \
	} while (0)

static void race_sketch(const struct workload *keys)
{
	RACE_BATCHES(keys, ours_hll_fixed, ours_hll_spans, ours_hll, textbook_hll);
}

static void race_classic(const struct workload *keys)
{
	RACE_BATCHES(keys, ours_fixed, ours_spans, ours_single, BOOST(boost_bulk));
}

static void race_blocked(const struct workload *keys)
{
	RACE_BATCHES(keys, ours_blocked_fixed, ours_blocked_spans, ours_blocked_single,
	             BOOST(boost_blocked_bulk));
}

static void race_test_and_add(const struct workload *keys)
{
	RACE(keys, 1, ours_test_and_add_batch, ours_test_and_add);
	RACE(keys, 1, ours_blocked_test_and_add_batch, ours_blocked_test_and_add);
}

void bench_batch_sketch(void)
{
	on_each_kind("A sketch, in batches", race_sketch);
}

void bench_batch_classic(void)
{
	on_each_kind("A classic filter, in batches", race_classic);
}

void bench_batch_blocked(void)
{
	on_each_kind("A blocked filter, in batches", race_blocked);
}

void bench_batch_test_and_add(void)
{
	on_each_kind("Test-and-add, in batches", race_test_and_add);
}

void bench_batch_widths(void)
{
	print_heading("A sketch, in batches of other widths", "ns");
	RACE_RANDOM(8, TEXT_KEYS, 1, ours_hll_ids, ours_hll_by_hash);
	RACE_RANDOM(4, TEXT_KEYS, 1, ours_hll_fixed, ours_hll, textbook_hll);
	RACE_RANDOM(16, TEXT_KEYS, 1, ours_hll_fixed, ours_hll, textbook_hll);
	RACE_RANDOM(128, TEXT_KEYS / 4, 1, ours_hll_spans, ours_hll, textbook_hll);
	RACE_RANDOM(200, TEXT_KEYS / 4, 1, ours_hll_spans, ours_hll, textbook_hll);
	RACE_RANDOM(300, TEXT_KEYS / 4, 1, ours_hll_spans, ours_hll, textbook_hll);
	RACE_RANDOM(1000, TEXT_KEYS / 4, 1, ours_hll_spans, ours_hll, textbook_hll, libxxhash);
}

static void shuffle(struct keys keys)
{
	xtc_prob_key_t *spans = (xtc_prob_key_t *)keys.spans;
	unsigned short state[3] = {1, 2, 3};

	for (size_t i = 1; i < keys.n; i++) {
		xtc_prob_key_t *other = &spans[(size_t)nrand48(state) % (i + 1)], moved = *other;

		*other = spans[i];
		spans[i] = moved;
	}
}

/* A program's strings seldom lie in the order in which it passes them. */
static void race_scattered(const struct workload *keys)
{
	shuffle(keys->present);
	shuffle(keys->absent);
	race_sketch(keys);
	race_blocked(keys);
}

void bench_batch_scattered(void)
{
	on_each_text("Batches of keys that are scattered in memory", race_scattered);
}

void bench_batch_large(void)
{
	print_heading("Filters of 1e8 keys, in batches", "ns");
	RACE_RANDOM(8, 100 * MILLION, 1, ours_fixed, ours_single, BOOST(boost_bulk));
	RACE_RANDOM(8, 100 * MILLION, 1, ours_blocked_fixed, ours_blocked_single,
	            BOOST(boost_blocked_bulk));
}

enum {
	SKETCH,
	CLASSIC,
	BLOCKED
};

static const struct handle {
	const char *name;
	const struct contender *batch, *single;
} handles[] = {{"HLL", &ours_hll_spans, &ours_hll},
               {"classic", &ours_spans, &ours_single},
               {"blocked", &ours_blocked_spans, &ours_blocked_single}};

/* The first two are what most users choose. */
static const struct option {
	const char *name;
	struct options options;
} options[] = {{"a seed", {.seed = SEED}},
               {"concurrent", {.flags = XTC_PROB_CONCURRENT}},
               {"XXH128", {.hash = XTC_PROB_HASH_XXH128}},
               {"MurmurHash3", {.hash = XTC_PROB_HASH_MURMUR3}},
               {"FNV-1a", {.hash = XTC_PROB_HASH_FNV1A}}};

static struct workload some_lines(void)
{
	struct workload lines = text_workload("lines");

	lines.present.n = lines.absent.n = 100000;
	return lines;
}

static void race_singles_with(const struct workload *keys, const struct handle *handle,
                              struct option option)
{
	char name[32];

	snprintf(name, sizeof(name), "%s, %s", handle->name, option.name);
	RACE(keys, 1, variant(*handle->batch, name, option.options),
	     variant(*handle->single, "single calls", option.options));
}

void bench_batch_options(void)
{
	struct workload lines = some_lines();

	print_heading("Batches with an option, against single calls with it", "ns");
	for (size_t i = 0; i < COUNT(handles); i++)
		for (size_t j = 0; j < COUNT(options); j++)
			race_singles_with(&lines, &handles[i], options[j]);
	race_singles_with(&lines, &handles[CLASSIC],
	                  (struct option){"growing", {.flags = XTC_BLOOM_GROW}});
	race_singles_with(&lines, &handles[BLOCKED],
	                  (struct option){"growing", {.flags = XTC_BLOOM_GROW}});
	race_singles_with(&lines, &(struct handle){"filter", &ours_spans, &ours_single},
	                  (struct option){"fingerprints", {.flags = XTC_BLOOM_FINGERPRINTS}});
	lines.present.n = lines.absent.n = (1 << PRECISION) / 4;
	race_singles_with(&lines, &handles[SKETCH],
	                  (struct option){"sparse", {.flags = XTC_HLL_SPARSE}});
	free_workload(lines);
}

static void race_options(const struct workload *keys, struct contender plain)
{
	RACE(keys, 2, variant(plain, options[0].name, options[0].options),
	     variant(plain, options[1].name, options[1].options), plain);
}

void bench_options(void)
{
	const struct workload lines = some_lines();

	print_heading("With an option, against the same calls without it", "ns");
	for (size_t i = 0; i < COUNT(handles); i++) {
		race_options(&lines, *handles[i].single);
		race_options(&lines, *handles[i].batch);
	}
	RACE(&lines, 1, variant(ours_test_and_add_batch, "test-and-add", (struct options){0}),
	     ours_spans);
	RACE(&lines, 1,
	     variant(ours_blocked_test_and_add_batch, "test-and-add", (struct options){0}),
	     ours_blocked_spans);
	free_workload(lines);
}

/* libbloom has no batches, and is slow enough to need a section of its own. */
static void race_libbloom(const struct workload *keys)
{
	struct workload fewer = *keys;

	fewer.absent.n = 50000;
	RACE(&fewer, 2, ours_single, ours_spans, libbloom);
}

void bench_libbloom(void)
{
	on_each_kind("A classic filter, against libbloom", race_libbloom);
}
