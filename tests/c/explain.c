/* Every stored kind, sound and damaged: what explain and peek say, and that readers refuse it. */
#include "support/guard.h"
#include "support/subject.h"

#define FOREIGN "not a filter or sketch"
#define CUT_SHORT "cut short"
#define TRAILING "trailing bytes"
#define DAMAGED "damaged"
#define NEWER "newer release"

enum {
	HEADER = 64,
	MAGIC = 8,
	PACKED_MAGIC = 2,
	VERSION = 8
};

static struct guarded pages;

static bool explained_as(const char *cause, const uint8_t *data, size_t len)
{
	const char *sentence = xtc_prob_explain(guarded_place(pages, data, len), len);

	return cause ? sentence && strstr(sentence, cause) : !sentence;
}

/* dst is a sketch that the sound bytes would change, or a filter. */
static void check_refused(struct subject dst, const char *cause, const uint8_t *data, size_t len)
{
	const int code = strcmp(cause, NEWER) == 0 ? XTC_E_VERSION : XTC_E_INVAL;
	const void *bytes = guarded_place(pages, data, len);
	struct subject out = unmade(dst.kind);

	CHECK(explained_as(cause, data, len));
	CHECK_EQ(import(bytes, len, &out), code);
	CHECK(out.handle == UNTOUCHED);
	if (dst.kind == SKETCH)
		CHECK_EQ(xtc_hll_merge_bytes(dst.sketch, bytes, len), code);
}

/* In an export or in placed memory. Nothing else can be checked if the version is unknown. */
static const char *cause_of_flip(const uint8_t *flipped, size_t byte, unsigned latest_version)
{
	if (byte < MAGIC)
		return FOREIGN;
	return flipped[VERSION] + 256u * flipped[VERSION + 1] > latest_version ? NEWER : DAMAGED;
}

static void check_damage(struct variant v, struct bytes stored, bool is_packed)
{
	struct subject dst = holding(v, ABSENT - 5, ABSENT);
	uint8_t *data = memcpy(allocate(stored.len + 200), stored.data, stored.len);

	CHECK(explained_as(NULL, data, stored.len));
	for (size_t len = 0; len < stored.len + 200; len++) {
		note("%zu bytes of %zu, packed %d", len, stored.len, is_packed);
		if (len != stored.len)
			check_refused(dst, len < stored.len ? CUT_SHORT : TRAILING, data, len);
	}
	for (size_t bit = 0; bit < 8 * stored.len; bit++) {
		const char *in_packed = bit / 8 < PACKED_MAGIC ? FOREIGN : DAMAGED;

		note("bit %zu of %zu bytes, packed %d", bit, stored.len, is_packed);
		data[bit / 8] ^= (uint8_t)(1 << bit % 8);
		check_refused(dst, is_packed ? in_packed : cause_of_flip(data, bit / 8, 3), data,
		              stored.len);
		data[bit / 8] = stored.data[bit / 8];
	}
	CHECK(holds(dst, v, ABSENT - 5, ABSENT));
	free(data);
	free(stored.data);
	destroy(dst);
}

TEST(explain_names_every_prefix_bit_and_trailing_byte, ANYWHERE)
{
	const uint64_t one_for_each_encoding[] = {0, 2, 9, 110, 2000};

	pages = guarded_map(20000);
	EACH_VARIANT (v, BOTH | ONE_HASH | GROWING)
		EACH (n, one_for_each_encoding) {
			v.capacity = 40;
			v.precision = 9;
			v.seed = v.flags & XTC_PROB_CONCURRENT ? 1 : 0;
			struct subject s = holding(v, 0, v.kind == FILTER ? *n / 10 : *n);
			check_damage(v, exported(s), false);
			if (v.kind == SKETCH)
				check_damage(v, packed(s.sketch), true);
			destroy(s);
		}
}

TEST(explain_judges_placed_memory_by_its_header_and_length, ANYWHERE)
{
	struct guarded memory = guarded_map(20000);

	pages = guarded_map(20000);
	EACH_VARIANT (v, BOTH | ONE_HASH) {
		const size_t size = footprint(v);
		struct subject s = unmade(v.kind);

		if (v.flags == XTC_HLL_SPARSE)
			continue;
		CHECK_OK(create_in(v, memory.start, size, &s));
		add_range(s, 0, 500);
		destroy(s);
		for (size_t len = 0; len <= size + 1; len++)
			CHECK(explained_as(len < size ? CUT_SHORT : NULL, memory.start, len));
		for (size_t bit = 0; bit < 8 * HEADER; bit++) {
			note("bit %zu", bit);
			memory.start[bit / 8] ^= (uint8_t)(1 << bit % 8);
			CHECK(explained_as(cause_of_flip(memory.start, bit / 8, 1), memory.start,
			                   size));
			memory.start[bit / 8] ^= (uint8_t)(1 << bit % 8);
		}
	}
}

TEST(explain_knows_what_is_not_ours, ANYWHERE)
{
	const char *const texts[] = {"a", "HYLL", "\x89PNG\r\n\x1a\n", "\x89XTCPRB\r\n",
	                             "one\ntwo\n"};

	pages = guarded_map(100);
	EACH (text, texts)
		CHECK(explained_as(FOREIGN, (const uint8_t *)*text, strlen(*text)));
	CHECK(strstr(xtc_prob_explain(NULL, 0), CUT_SHORT) != NULL);
	CHECK(strstr(xtc_prob_explain(NULL, 100), FOREIGN) != NULL);
}

/* Peek must set every field but these, and nothing when it fails. */
static const xtc_prob_allocator_t readers_allocator;
static const xtc_bloom_opts_t stale_filter = {sizeof(stale_filter), 1, 1, 1, 9, 9,
                                              &readers_allocator};
static const xtc_hll_opts_t stale_sketch = {sizeof(stale_sketch), 1, 1, 9, 9, 9,
                                            &readers_allocator};

/* Peeks as both kinds, of which only want's may succeed. Kind 0 means that neither may. */
static void check_peek(struct variant want, const uint8_t *data, size_t len)
{
	const void *bytes = guarded_place(pages, data, len);
	xtc_bloom_opts_t filter = stale_filter;
	xtc_hll_opts_t sketch = stale_sketch;

	want.allocator = &readers_allocator;
	const xtc_bloom_opts_t due_filter = want.kind == FILTER ? filter_options(want) : filter;
	const xtc_hll_opts_t due_sketch = want.kind == SKETCH ? sketch_options(want) : sketch;
	CHECK_EQ(xtc_bloom_peek(bytes, len, &filter), want.kind == FILTER ? XTC_OK : XTC_E_INVAL);
	CHECK_EQ(xtc_hll_peek(bytes, len, &sketch), want.kind == SKETCH ? XTC_OK : XTC_E_INVAL);
	CHECK(memcmp(&filter, &due_filter, sizeof(filter)) == 0);
	CHECK(memcmp(&sketch, &due_sketch, sizeof(sketch)) == 0);
}

TEST(peek_reads_the_options_from_the_header, ANYWHERE)
{
	const struct variant none = {0};

	pages = guarded_map(100000);
	EACH_VARIANT (v, BOTH | GROWING)
		for (uint64_t keys = 30; keys <= 3000; keys *= 100) {
			struct subject s = holding(v, 0, keys);
			struct bytes stored = exported(s);

			v = as_stored(v, keys);
			check_peek(v, stored.data, stored.len);
			for (size_t len = 0; len <= HEADER; len++)
				check_peek(len == HEADER ? v : none, stored.data, len);
			free(stored.data);
			if (v.kind == SKETCH) {
				struct variant imported = v;

				imported.flags = keys <= 100 ? XTC_HLL_SPARSE : 0;
				stored = packed(s.sketch);
				check_peek(imported, stored.data, HEADER);
				check_peek(none, stored.data, v.seed ? 12 : 4);
				free(stored.data);
			}
			destroy(s);
		}
}

TEST(peek_refuses_bad_arguments_and_newer_versions, ANYWHERE)
{
	struct subject f = holding(usual(FILTER, 0), 0, 5), s = holding(usual(SKETCH, 0), 0, 5);
	struct bytes filter = exported(f), sketch = exported(s);
	xtc_bloom_opts_t filter_opts = XTC_BLOOM_OPTS_INIT, unsized_filter = {0};
	xtc_hll_opts_t sketch_opts = XTC_HLL_OPTS_INIT, unsized_sketch = {0};

	CHECK_EQ(xtc_bloom_peek(filter.data, HEADER, NULL), XTC_E_INVAL);
	CHECK_EQ(xtc_hll_peek(sketch.data, HEADER, NULL), XTC_E_INVAL);
	CHECK_EQ(xtc_bloom_peek(filter.data, HEADER, &unsized_filter), XTC_E_INVAL);
	CHECK_EQ(xtc_hll_peek(sketch.data, HEADER, &unsized_sketch), XTC_E_INVAL);
	CHECK_EQ(xtc_bloom_peek(NULL, HEADER, &filter_opts), XTC_E_INVAL);
	CHECK_EQ(xtc_hll_peek(NULL, HEADER, &sketch_opts), XTC_E_INVAL);
	filter.data[VERSION] = sketch.data[VERSION] = 4;
	CHECK_EQ(xtc_bloom_peek(filter.data, HEADER, &filter_opts), XTC_E_VERSION);
	CHECK_EQ(xtc_hll_peek(sketch.data, HEADER, &sketch_opts), XTC_E_VERSION);
	free(filter.data);
	free(sketch.data);
	destroy(f);
	destroy(s);
}

TEST(strerror_is_the_inline_one, ANYWHERE)
{
	for (int code = -20; code <= 2; code++)
		CHECK(strcmp(xtc_prob_strerror(code), xtc_strerror(code)) == 0);
}
