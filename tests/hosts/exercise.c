#include "exercise.h"

#include <string.h>

#include <xtc_prob.h>

/* Few enough to count exactly, then enough to fill registers. */
enum {
	FEW = 100,
	MANY = 3000
};

/* Each length takes its own path through the hash. Its own block lets a checker see an overread. */
static void add_keys_of_many_lengths(xtc_bloom_t *filter, xtc_hll_t *sketch)
{
	for (size_t i = 0; i < FEW; i++) {
		size_t len = 1 + i + i * i / 4;
		void *key = malloc(len);
		REQUIRE(key);
		memset(key, (int)i, len);
		xtc_bloom_add(filter, key, len);
		xtc_hll_add(sketch, key, len);
		REQUIRE(xtc_bloom_maybe_contains(filter, key, len) == 1);
		free(key);
	}
}

static void use_the_drop_in(void)
{
	xtc_bloom_t *small, *mapped;
	xtc_hll_t *part, *all;
	REQUIRE(xtc_bloom_init(&small, FEW, 1e-6) == XTC_OK);
	REQUIRE(xtc_bloom_create(10000000, 0.01, &mapped) == XTC_OK);
	REQUIRE(xtc_hll_init(&part, 12) == XTC_OK);
	REQUIRE(xtc_hll_create(12, &all) == XTC_OK);
	add_keys_of_many_lengths(small, part);
	xtc_bloom_add(mapped, "present", 7);
	REQUIRE(xtc_bloom_maybe_contains(mapped, "present", 7) == 1);
	REQUIRE(xtc_bloom_maybe_contains(small, "absent", 6) == 0);
	REQUIRE(xtc_hll_merge(all, part) == XTC_OK);
	REQUIRE(xtc_hll_count(all) == FEW);
	REQUIRE(strcmp(xtc_prob_strerror(xtc_hll_merge(all, NULL)), "invalid argument") == 0);
	xtc_bloom_fini(small);
	xtc_bloom_destroy(mapped);
	xtc_hll_fini(part);
	xtc_hll_destroy(all);
}

struct batch {
	uint64_t ids[MANY];
	xtc_prob_key_t spans[MANY];
	uint8_t found[MANY];
};

static void use_a_filter(struct batch *keys, uint32_t hash, uint32_t flags, const char *path)
{
	xtc_bloom_opts_t opts = XTC_BLOOM_OPTS_INIT;
	opts.n_expected = 10 * MANY;
	opts.hash = hash;
	opts.flags = flags;
	xtc_bloom_t *filter, *copy, *imported, *loaded;
	REQUIRE(xtc_bloom_create_ex(&opts, &filter) == XTC_OK);
	REQUIRE(xtc_bloom_test_and_add(filter, "key", 3) == 0);
	xtc_bloom_add_hash(filter, 7);
	xtc_bloom_add_many(filter, keys->spans, FEW);
	xtc_bloom_add_fixed(filter, keys->ids + FEW, sizeof *keys->ids, MANY - FEW);

	size_t size = xtc_bloom_export_size(filter), written;
	void *bytes = malloc(size);
	REQUIRE(xtc_bloom_export(filter, bytes, size, &written) == XTC_OK);
	REQUIRE(xtc_bloom_import(bytes, written, &imported) == XTC_OK);
	free(bytes);
	REQUIRE(xtc_bloom_save(imported, path) == XTC_OK);
	REQUIRE(xtc_bloom_load(path, &loaded) == XTC_OK);
	REQUIRE(xtc_bloom_copy(loaded, &copy) == XTC_OK);

	xtc_bloom_clear(filter);
	REQUIRE(xtc_bloom_maybe_contains_hash(filter, 7) == 0);
	REQUIRE(xtc_bloom_merge(filter, copy) == XTC_OK);
	REQUIRE(xtc_bloom_intersect(filter, loaded) == XTC_OK);
	REQUIRE(xtc_bloom_maybe_contains_hash(filter, 7) == 1);
	REQUIRE(xtc_bloom_maybe_contains_many(filter, keys->spans, MANY, keys->found) == MANY);
	REQUIRE(xtc_bloom_maybe_contains_fixed(filter, keys->ids, sizeof *keys->ids, MANY, NULL) ==
	        MANY);
	xtc_bloom_info_t info = XTC_BLOOM_INFO_INIT;
	REQUIRE(xtc_bloom_info(filter, &info) == XTC_OK);
	REQUIRE(info.n_estimated > 0.9 * MANY && info.n_estimated < 1.1 * MANY);

	xtc_bloom_destroy(filter);
	xtc_bloom_destroy(copy);
	xtc_bloom_destroy(imported);
	xtc_bloom_destroy(loaded);
}

/* Four standard errors of the weakest method, at precision 10. */
static int is_near_many(xtc_prob_estimate_t estimate)
{
	return estimate.value > 0.85 * MANY && estimate.value < 1.15 * MANY;
}

static void use_a_sketch(const struct batch *keys, uint32_t hash, uint32_t flags, const char *path)
{
	xtc_hll_opts_t opts = XTC_HLL_OPTS_INIT;
	opts.precision = 12;
	opts.hash = hash;
	opts.flags = flags;
	xtc_hll_t *sketch, *copy, *imported, *loaded, *folded;
	REQUIRE(xtc_hll_create_ex(&opts, &sketch) == XTC_OK);
	xtc_hll_add_hash(sketch, 7);
	xtc_hll_add_many(sketch, keys->spans, FEW);
	xtc_hll_add_fixed(sketch, keys->ids + FEW, sizeof *keys->ids, MANY - FEW);

	size_t size = xtc_hll_export_size(sketch), written;
	void *bytes = malloc(size);
	REQUIRE(xtc_hll_export(sketch, bytes, size, &written) == XTC_OK);
	REQUIRE(xtc_hll_import(bytes, written, &imported) == XTC_OK);
	free(bytes);
	REQUIRE(xtc_hll_save(imported, path) == XTC_OK);
	REQUIRE(xtc_hll_load(path, &loaded) == XTC_OK);
	REQUIRE(xtc_hll_copy(loaded, &copy) == XTC_OK);

	xtc_hll_clear(sketch);
	const xtc_hll_t *sources[FEW];
	for (int i = 0; i < FEW; i++)
		sources[i] = copy;
	REQUIRE(xtc_hll_merge_many(sketch, sources, FEW, 2) == XTC_OK);
	xtc_hll_info_t info = XTC_HLL_INFO_INIT;
	REQUIRE(xtc_hll_info(sketch, &info) == XTC_OK && info.additions == FEW * (MANY + 1));
	xtc_prob_estimate_t estimate;
	REQUIRE(xtc_hll_intersection(sketch, copy, &estimate) == XTC_OK && is_near_many(estimate));
	REQUIRE(xtc_hll_fold(sketch, 10, &folded) == XTC_OK);
	for (int method = XTC_HLL_BEST; method <= XTC_HLL_SUPERLOGLOG; method++) {
		REQUIRE(xtc_hll_estimate(folded, (xtc_hll_method_t)method, &estimate) == XTC_OK);
		REQUIRE(is_near_many(estimate));
	}

	xtc_hll_destroy(sketch);
	xtc_hll_destroy(copy);
	xtc_hll_destroy(imported);
	xtc_hll_destroy(loaded);
	xtc_hll_destroy(folded);
}

static xtc_prob_column_t column_of(const struct batch *keys)
{
	xtc_prob_column_t column = XTC_PROB_COLUMN_INIT;
	column.shape = XTC_PROB_IDS;
	column.data = keys->ids;
	column.n = MANY;
	return column;
}

/* The context counts the bytes that are held. */
static void *allocate(void *context, size_t size)
{
	*(size_t *)context += size;
	return malloc(size);
}

static void release(void *context, void *block, size_t size)
{
	*(size_t *)context -= size;
	free(block);
}

static void use_a_growing_filter(struct batch *keys, const char *path)
{
	const xtc_prob_column_t column = column_of(keys);
	size_t held = 0, hits;
	const xtc_prob_allocator_t allocator = {allocate, release, &held};
	xtc_bloom_opts_t opts = XTC_BLOOM_OPTS_INIT;
	opts.n_expected = FEW;
	opts.flags = XTC_BLOOM_GROW;
	opts.allocator = &allocator;
	xtc_bloom_t *filter, *mapped;
	REQUIRE(xtc_bloom_create_ex(&opts, &filter) == XTC_OK);
	REQUIRE(xtc_bloom_test_and_add_column(filter, &column, keys->found, &hits) == XTC_OK);
	REQUIRE(hits < 0.02 * MANY && held > MANY);
	REQUIRE(xtc_bloom_save(filter, path) == XTC_OK);
	xtc_bloom_destroy(filter);
	REQUIRE(held == 0);

	REQUIRE(xtc_bloom_map(path, 0, &mapped) == XTC_OK);
	REQUIRE(xtc_bloom_maybe_contains_column(mapped, &column, NULL, &hits) == XTC_OK);
	REQUIRE(hits == MANY);
	xtc_bloom_destroy(mapped);
}

/* C99 has no aligned allocation, so a block has this many bytes more than is needed. */
enum {
	ALIGNMENT = 64
};

static void *aligned_in(char *block)
{
	REQUIRE(block);
	return block + -(uintptr_t)block % ALIGNMENT;
}

static void view_an_export(const xtc_bloom_t *filter)
{
	size_t size = xtc_bloom_export_size(filter);
	void *bytes = malloc(size);
	REQUIRE(xtc_bloom_export(filter, bytes, size, &size) == XTC_OK);
	xtc_bloom_opts_t opts = XTC_BLOOM_OPTS_INIT;
	REQUIRE(xtc_bloom_peek(bytes, size, &opts) == XTC_OK && opts.n_expected == MANY);
	xtc_bloom_view_t storage;
	const xtc_bloom_t *view;
	REQUIRE(xtc_bloom_view(bytes, size, XTC_PROB_TRUSTED, &storage, &view) == XTC_OK);
	REQUIRE(xtc_bloom_maybe_contains_hash(view, MANY - 1) == 1);
	free(bytes);
}

static void use_a_placed_filter(const struct batch *keys)
{
	const xtc_prob_column_t column = column_of(keys);
	xtc_bloom_opts_t opts = XTC_BLOOM_OPTS_INIT;
	opts.n_expected = MANY;
	const size_t size = xtc_bloom_footprint(&opts);
	char *block = (char *)malloc(size + ALIGNMENT);
	xtc_bloom_t *filter;
	REQUIRE(xtc_bloom_create_in(&opts, aligned_in(block), size, &filter) == XTC_OK);
	REQUIRE(xtc_bloom_add_column(filter, &column) == XTC_OK);
	xtc_bloom_destroy(filter);
	REQUIRE(xtc_bloom_attach(aligned_in(block), size, &filter) == XTC_OK);
	view_an_export(filter);
	xtc_bloom_destroy(filter);
	free(block);
}

static void merge_its_packed_form(const xtc_hll_t *sketch)
{
	size_t size = xtc_hll_pack_size(sketch);
	void *bytes = malloc(size);
	REQUIRE(xtc_hll_pack(sketch, bytes, size, &size) == XTC_OK);
	REQUIRE(xtc_prob_explain(bytes, size) == NULL && xtc_prob_explain(bytes, size - 1) != NULL);
	xtc_hll_opts_t opts = XTC_HLL_OPTS_INIT;
	xtc_hll_t *total;
	REQUIRE(xtc_hll_peek(bytes, size, &opts) == XTC_OK);
	REQUIRE(xtc_hll_create_ex(&opts, &total) == XTC_OK);
	REQUIRE(xtc_hll_merge_bytes(total, bytes, size) == XTC_OK);
	xtc_prob_estimate_t estimate;
	REQUIRE(xtc_hll_estimate(total, XTC_HLL_BEST, &estimate) == XTC_OK &&
	        is_near_many(estimate));
	xtc_hll_destroy(total);
	free(bytes);
}

static void use_a_placed_sketch(const struct batch *keys)
{
	const xtc_prob_column_t column = column_of(keys);
	xtc_hll_opts_t opts = XTC_HLL_OPTS_INIT;
	opts.precision = 12;
	opts.flags = XTC_PROB_CONCURRENT;
	const size_t size = xtc_hll_footprint(&opts);
	char *block = (char *)malloc(size + ALIGNMENT);
	xtc_hll_t *sketch;
	REQUIRE(xtc_hll_create_in(&opts, aligned_in(block), size, &sketch) == XTC_OK);
	REQUIRE(xtc_hll_add_column(sketch, &column) == XTC_OK);
	xtc_hll_destroy(sketch);
	REQUIRE(xtc_hll_attach(aligned_in(block), size, &sketch) == XTC_OK);
	merge_its_packed_form(sketch);
	xtc_hll_destroy(sketch);
	free(block);
}

static void use_shared_files(const char *path)
{
	xtc_bloom_opts_t filter_opts = XTC_BLOOM_OPTS_INIT;
	filter_opts.n_expected = MANY;
	xtc_bloom_t *filter;
	REQUIRE(xtc_bloom_open(path, &filter_opts, &filter) == XTC_OK);
	xtc_bloom_add(filter, "fig", 3);
	xtc_bloom_destroy(filter);
	REQUIRE(xtc_bloom_open(path, NULL, &filter) == XTC_OK && remove(path) == 0);
	REQUIRE(xtc_bloom_maybe_contains(filter, "fig", 3));
	xtc_bloom_destroy(filter);

	const xtc_hll_opts_t sketch_opts = XTC_HLL_OPTS_INIT;
	xtc_hll_t *sketch;
	REQUIRE(xtc_hll_open(path, &sketch_opts, &sketch) == XTC_OK && remove(path) == 0);
	xtc_hll_add(sketch, "fig", 3);
	REQUIRE(xtc_hll_count(sketch) == 1);
	xtc_hll_destroy(sketch);
}

void exercise(void)
{
	REQUIRE(strcmp(xtc_prob_version(), XTC_PROB_VERSION) == 0);
	REQUIRE(strcmp(xtc_prob_strerror(XTC_E_IO), "I/O error") == 0);
	use_the_drop_in();

	struct batch *keys = (struct batch *)malloc(sizeof *keys);
	REQUIRE(keys);
	for (size_t i = 0; i < MANY; i++) {
		keys->ids[i] = i;
		keys->spans[i].data = &keys->ids[i];
		keys->spans[i].len = sizeof *keys->ids;
	}
	/* The address keeps apart the files of threads that are here at once. */
	char path[64];
	snprintf(path, sizeof path, "saved-%p", (void *)keys);
	use_a_filter(keys, XTC_PROB_HASH_DEFAULT, 0, path);
	use_a_filter(keys, XTC_PROB_HASH_XXH128, XTC_BLOOM_BLOCKED, path);
	use_a_filter(keys, XTC_PROB_HASH_MURMUR3, XTC_PROB_CONCURRENT, path);
	use_a_sketch(keys, XTC_PROB_HASH_DEFAULT, 0, path);
	use_a_sketch(keys, XTC_PROB_HASH_FNV1A, XTC_HLL_SPARSE, path);
	use_a_sketch(keys, XTC_PROB_HASH_MURMUR3, XTC_PROB_CONCURRENT, path);
	use_a_growing_filter(keys, path);
	use_a_placed_filter(keys);
	use_a_placed_sketch(keys);
	REQUIRE(remove(path) == 0);
	use_shared_files(path);
	free(keys);
}
