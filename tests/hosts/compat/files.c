/*
 * Stores filters and sketches of many options in the current folder, or examines the stored ones.
 * It is built with the header of an earlier release, and runs on that library and on today's.
 *
 * files write    stores each, in every form that the release has
 * files answer   loads each, and prints what it answers
 * files merge    loads each, and merges it with new handles of the same options
 */
#include <inttypes.h>
#include <math.h>
#include <string.h>

#include <xtc_prob.h>

#include "../exercise.h"

#define LENGTH(array) (sizeof(array) / sizeof((array)[0]))

enum {
	LONGEST_KEY = 300,
	MORE_KEYS = 150,
	MOST_EXACT = 100
};

static enum {
	WRITE,
	ANSWER,
	MERGE
} task;
static char path[100];

#ifdef XTC_BLOOM_GROW
#define SINCE_1_1
#define LAST_FORM PACKED
#else
#define LAST_FORM SAVED
#endif

static enum {
	SAVED,
	PLACED,
	PACKED
} form;
static const char *const form_names[] = {"saved", "placed", "packed"};

/* Every third key is an integer for the _hash calls, and the others have all lengths from 4. */
static int is_integer(uint32_t number)
{
	return number % 3 == 0;
}

static xtc_prob_key_t text_of(uint32_t number)
{
	static char text[LONGEST_KEY];

	memset(text, (int)number, sizeof text);
	memcpy(text, &number, sizeof number);
	return (xtc_prob_key_t){text, sizeof number + number * 7 % (LONGEST_KEY - 3)};
}

static xtc_bloom_t *fill_filter(xtc_bloom_t *filter, uint32_t first, uint32_t end)
{
	for (uint32_t i = first; i < end; i++) {
		xtc_prob_key_t key = text_of(i);
		if (is_integer(i))
			xtc_bloom_add_hash(filter, i);
		else
			xtc_bloom_add(filter, key.data, key.len);
	}
	return filter;
}

static xtc_hll_t *fill_sketch(xtc_hll_t *sketch, uint32_t first, uint32_t end)
{
	for (uint32_t i = first; i < end; i++) {
		xtc_prob_key_t key = text_of(i);
		if (is_integer(i))
			xtc_hll_add_hash(sketch, i);
		else
			xtc_hll_add(sketch, key.data, key.len);
	}
	return sketch;
}

static xtc_bloom_t *filter_of(const xtc_bloom_opts_t *opts, uint32_t first, uint32_t end)
{
	xtc_bloom_t *filter;

	REQUIRE(xtc_bloom_create_ex(opts, &filter) == XTC_OK);
	return fill_filter(filter, first, end);
}

static xtc_hll_t *sketch_of(const xtc_hll_opts_t *opts, uint32_t first, uint32_t end)
{
	xtc_hll_t *sketch;

	REQUIRE(xtc_hll_create_ex(opts, &sketch) == XTC_OK);
	return fill_sketch(sketch, first, end);
}

static int has(const xtc_bloom_t *filter, uint32_t number)
{
	xtc_prob_key_t key = text_of(number);

	return is_integer(number) ? xtc_bloom_maybe_contains_hash(filter, number)
	                          : xtc_bloom_maybe_contains(filter, key.data, key.len);
}

#ifdef SINCE_1_1
static _Alignas(64) uint8_t contents[1 << 19];

static void write_contents(size_t len)
{
	FILE *file = fopen(path, "w");

	REQUIRE(file && len > 0 && fwrite(contents, 1, len, file) == len && fclose(file) == 0);
}

static size_t read_contents(void)
{
	FILE *file = fopen(path, "r");

	REQUIRE(file);
	size_t len = fread(contents, 1, sizeof contents, file);
	REQUIRE(len < sizeof contents && fclose(file) == 0);
	return len;
}
#endif

static xtc_bloom_t *stored_filter(const xtc_bloom_opts_t *opts, uint32_t keys)
{
	xtc_bloom_t *filter;

#ifdef SINCE_1_1
	if (form == PLACED && task == WRITE) {
		REQUIRE(xtc_bloom_create_in(opts, contents, sizeof contents, &filter) == XTC_OK);
		fill_filter(filter, 0, keys);
		write_contents(xtc_bloom_footprint(opts));
		return filter;
	}
	if (form == PLACED) {
		REQUIRE(xtc_bloom_attach(contents, read_contents(), &filter) == XTC_OK);
		return filter;
	}
#endif
	if (task == WRITE) {
		filter = filter_of(opts, 0, keys);
		REQUIRE(xtc_bloom_save(filter, path) == XTC_OK);
	} else {
		REQUIRE(xtc_bloom_load(path, &filter) == XTC_OK);
	}
	return filter;
}

static xtc_hll_t *stored_sketch(const xtc_hll_opts_t *opts, uint32_t keys)
{
	xtc_hll_t *sketch;

#ifdef SINCE_1_1
	if (form == PLACED && task == WRITE) {
		REQUIRE(xtc_hll_create_in(opts, contents, sizeof contents, &sketch) == XTC_OK);
		fill_sketch(sketch, 0, keys);
		write_contents(xtc_hll_footprint(opts));
		return sketch;
	}
	if (form == PLACED) {
		REQUIRE(xtc_hll_attach(contents, read_contents(), &sketch) == XTC_OK);
		return sketch;
	}
	if (form == PACKED && task == WRITE) {
		size_t len;
		sketch = sketch_of(opts, 0, keys);
		REQUIRE(xtc_hll_pack(sketch, contents, sizeof contents, &len) == XTC_OK);
		write_contents(len);
		return sketch;
	}
#endif
	if (task == WRITE) {
		sketch = sketch_of(opts, 0, keys);
		REQUIRE(xtc_hll_save(sketch, path) == XTC_OK);
	} else {
		REQUIRE(xtc_hll_load(path, &sketch) == XTC_OK);
	}
	return sketch;
}

static void print_filter(const xtc_bloom_t *filter, uint32_t keys)
{
	xtc_bloom_info_t info = XTC_BLOOM_INFO_INIT;

	REQUIRE(xtc_bloom_info(filter, &info) == XTC_OK);
	printf("%s: hash %u, flags %u, seed %" PRIu64 ", %u probes, %" PRIu64 " of %" PRIu64
	       " bits, %" PRIu64 " of %" PRIu64 " keys, rate %.12g for %.12g, finds ",
	       path, info.hash, info.flags, info.seed, info.probes, info.bits_set, info.bits,
	       info.n_estimated, info.n_expected, info.fp_rate_now, info.fp_rate);
	for (uint32_t i = 0; i < keys + 1000; i++) {
		int found = has(filter, i);
		REQUIRE(found || i >= keys);
		if (found && i >= keys)
			printf("%u ", i);
	}
	putchar('\n');
}

static void print_sketch(const xtc_hll_t *sketch)
{
	xtc_hll_info_t info = XTC_HLL_INFO_INIT;
	xtc_prob_estimate_t count;

	REQUIRE(xtc_hll_info(sketch, &info) == XTC_OK);
	/* Release 1.0 could answer less than the sketch had proved, and later ones do not. */
	const double least = info.exact ? 0 : MOST_EXACT + 1;
	printf("%s: hash %u, flags %u, seed %" PRIu64 ", precision %d, %" PRIu64
	       " additions, exact %u, count %.0f",
	       path, info.hash, info.flags, info.seed, info.precision, info.additions, info.exact,
	       fmax(least, (double)xtc_hll_count(sketch)));
	for (xtc_hll_method_t method = XTC_HLL_BEST; method <= XTC_HLL_SUPERLOGLOG; method++) {
		REQUIRE(xtc_hll_estimate(sketch, method, &count) == XTC_OK);
		printf(", %.12g", fmax(least, count.value));
	}
	putchar('\n');
}

/* A stored form ends in a checksum of all the rest. */
static uint64_t checksum_of(const xtc_bloom_t *filter, const xtc_hll_t *sketch)
{
	static uint8_t stored[1 << 19];
	uint64_t checksum;
	size_t len;

	REQUIRE((filter ? xtc_bloom_export(filter, stored, sizeof stored, &len)
	                : xtc_hll_export(sketch, stored, sizeof stored, &len)) == XTC_OK);
#ifdef SINCE_1_1
	/* A packed sketch has lost its flags and its count of additions. */
	if (form == PACKED)
		REQUIRE(xtc_hll_pack(sketch, stored, sizeof stored, &len) == XTC_OK);
#endif
	memcpy(&checksum, stored + len - sizeof checksum, sizeof checksum);
	return checksum;
}

static void merge_filter(xtc_bloom_t *old, const xtc_bloom_opts_t *opts, uint32_t keys)
{
	xtc_bloom_t *rest = filter_of(opts, keys, keys + MORE_KEYS),
	            *into = filter_of(opts, keys, keys + MORE_KEYS),
	            *whole = filter_of(opts, 0, keys + MORE_KEYS);

	REQUIRE(xtc_bloom_merge(into, old) == XTC_OK && xtc_bloom_merge(old, rest) == XTC_OK);
	for (uint32_t i = 0; i < keys + MORE_KEYS; i++)
		REQUIRE(has(into, i) && has(old, i));
	/* Above this rate, release 1.2 gives a classic filter more bits than earlier ones did. */
	if (opts->fp_rate <= 0.5) {
		REQUIRE(checksum_of(into, NULL) == checksum_of(whole, NULL));
		REQUIRE(checksum_of(old, NULL) == checksum_of(whole, NULL));
	}
	xtc_bloom_destroy(rest);
	xtc_bloom_destroy(into);
	xtc_bloom_destroy(whole);
}

/* Growing filters do not merge, but one goes on growing as if it had never been stored. */
static void grow_filter(xtc_bloom_t *old, const xtc_bloom_opts_t *opts, uint32_t keys)
{
	xtc_bloom_t *whole = filter_of(opts, 0, 3 * keys);

	fill_filter(old, keys, 3 * keys);
	REQUIRE(checksum_of(old, NULL) == checksum_of(whole, NULL));
	xtc_bloom_destroy(whole);
}

static void merge_sketch(xtc_hll_t *old, const xtc_hll_opts_t *opts, uint32_t keys)
{
	xtc_hll_t *rest = sketch_of(opts, keys, keys + MORE_KEYS),
	          *into = sketch_of(opts, keys, keys + MORE_KEYS),
	          *whole = sketch_of(opts, 0, keys + MORE_KEYS);

	REQUIRE(xtc_hll_merge(into, old) == XTC_OK && xtc_hll_merge(old, rest) == XTC_OK);
	REQUIRE(checksum_of(NULL, into) == checksum_of(NULL, whole));
	REQUIRE(checksum_of(NULL, old) == checksum_of(NULL, whole));
	xtc_hll_destroy(rest);
	xtc_hll_destroy(into);
	xtc_hll_destroy(whole);
}

static void visit_filter(const xtc_bloom_opts_t *opts, uint32_t keys)
{
	snprintf(path, sizeof path, "%s-filter-%u-%u-%" PRIx64 "-%u-%g", form_names[form],
	         opts->flags, opts->hash, opts->seed, keys, opts->fp_rate);
	xtc_bloom_t *filter = stored_filter(opts, keys);
	if (task == ANSWER)
		print_filter(filter, keys);
	if (task == MERGE)
		(keys > opts->n_expected ? grow_filter : merge_filter)(filter, opts, keys);
	xtc_bloom_destroy(filter);
}

static void visit_sketch(const xtc_hll_opts_t *opts, uint32_t keys)
{
	snprintf(path, sizeof path, "%s-sketch-%u-%u-%" PRIx64 "-%d-%u", form_names[form],
	         opts->flags, opts->hash, opts->seed, opts->precision, keys);
	xtc_hll_t *sketch = stored_sketch(opts, keys);
	if (task == ANSWER)
		print_sketch(sketch);
	if (task == MERGE)
		merge_sketch(sketch, opts, keys);
	xtc_hll_destroy(sketch);
}

static void visit_filters(uint32_t hash, uint64_t seed)
{
	/* The last rate is too strict for a 64-bit hash, and for a blocked filter. */
	const struct {
		size_t keys;
		double rate;
	} sizes[] = {{0, 0.01}, {10, 0.5}, {5000, 0.9}, {1000, 0.01}, {12345, 1e-4}, {1000, 1e-18}};
	xtc_bloom_opts_t opts = XTC_BLOOM_OPTS_INIT;

	opts.hash = hash;
	opts.seed = seed;
	for (opts.flags = 0; opts.flags <= (XTC_PROB_CONCURRENT | XTC_BLOOM_BLOCKED);
	     opts.flags++) {
		for (size_t i = 0; i < LENGTH(sizes) - !!(opts.flags & XTC_BLOOM_BLOCKED); i++) {
			opts.n_expected = sizes[i].keys;
			opts.fp_rate = sizes[i].rate;
			visit_filter(&opts, (uint32_t)opts.n_expected);
		}
	}
#ifdef SINCE_1_1
	opts.n_expected = 100;
	opts.fp_rate = 0.01;
	for (uint32_t layout = 0; form == SAVED && layout <= XTC_BLOOM_BLOCKED;
	     layout += XTC_BLOOM_BLOCKED) {
		opts.flags = XTC_BLOOM_GROW | layout;
		visit_filter(&opts, 101);
		visit_filter(&opts, 5000);
	}
#endif
#ifdef XTC_BLOOM_FINGERPRINTS
	opts.flags = XTC_BLOOM_FINGERPRINTS;
	const int has_128_bits = hash != XTC_PROB_HASH_XXH3 && hash != XTC_PROB_HASH_FNV1A;
	for (uint32_t keys = 0; form == SAVED && has_128_bits && keys < 6000;
	     keys = 7 * keys + 100) {
		opts.n_expected = keys;
		visit_filter(&opts, keys);
	}
#endif
}

static void visit_sketches(uint32_t hash, uint64_t seed)
{
	const uint32_t flags[] = {0, XTC_PROB_CONCURRENT, XTC_HLL_SPARSE};
	const uint32_t keys[] = {0, 3, MOST_EXACT, MOST_EXACT + 1, 1000, 4097, 20000};
	const int precisions[] = {4, 9, 14, 18};
	xtc_hll_opts_t opts = XTC_HLL_OPTS_INIT;

	opts.hash = hash;
	opts.seed = seed;
	for (size_t i = 0; i < LENGTH(flags) * LENGTH(precisions); i++) {
		opts.flags = flags[i % LENGTH(flags)];
		opts.precision = precisions[i / LENGTH(flags)];
		if (form == PLACED && opts.flags == XTC_HLL_SPARSE)
			continue;
		for (size_t j = 0; j < LENGTH(keys); j++)
			visit_sketch(&opts, keys[j]);
	}
}

int main(int argc, char **argv)
{
	const char *tasks[] = {[WRITE] = "write", [ANSWER] = "answer", [MERGE] = "merge"};

	REQUIRE(argc == 2);
	for (task = WRITE; strcmp(argv[1], tasks[task]) != 0; task++)
		REQUIRE(task < MERGE);
	for (uint32_t hash = XTC_PROB_HASH_DEFAULT; hash <= XTC_PROB_HASH_FNV1A; hash++) {
		const uint64_t seeds[] = {0, UINT64_C(0xfedcba9876543210)};
		for (size_t i = 0; i < LENGTH(seeds); i++) {
			for (form = SAVED; form <= LAST_FORM; form++) {
				if (form != PACKED)
					visit_filters(hash, seeds[i]);
				visit_sketches(hash, seeds[i]);
			}
		}
	}
	return 0;
}
