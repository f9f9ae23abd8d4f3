/* Option and info structs: their defaults, their limits, and how they can grow. */
#include <math.h>

#include "support/guard.h"
#include "support/subject.h"

TEST(options_version_is_that_of_the_header, ANYWHERE)
{
	CHECK(strcmp(xtc_prob_version(), XTC_PROB_VERSION) == 0);
}

/* An explicit 0 is one key, as in xtc_bloom_create. */
static const xtc_bloom_opts_t filter_defaults = {.size = sizeof(filter_defaults), .fp_rate = 0.01};
static const xtc_hll_opts_t sketch_defaults = XTC_HLL_OPTS_INIT;

static int create_from(const void *opts, struct subject *out)
{
	return out->kind == FILTER ? xtc_bloom_create_ex(opts, &out->filter)
	                           : xtc_hll_create_ex(opts, &out->sketch);
}

static void check_placing(enum kind kind, const void *opts, int code)
{
	static _Alignas(64) uint8_t memory[1 << 15];
	const size_t size = kind == FILTER ? xtc_bloom_footprint(opts) : xtc_hll_footprint(opts);
	struct subject s = {.kind = kind};

	CHECK_EQ(size > 0, code == XTC_OK);
	CHECK_EQ(kind == FILTER ? xtc_bloom_create_in(opts, memory, sizeof(memory), &s.filter)
	                        : xtc_hll_create_in(opts, memory, sizeof(memory), &s.sketch),
	         code);
	destroy(s);
}

static void check_options(enum kind kind, const void *opts, int code)
{
	struct subject s = unmade(kind), dropin = {.kind = kind};

	CHECK_EQ(create_from(opts, &s), code);
	check_placing(kind, opts, code);
	if (code != XTC_OK) {
		CHECK(s.handle == UNTOUCHED);
		return;
	}
	dropin.handle = kind == FILTER ? (void *)new_filter(0, 0.01) : (void *)new_sketch(14);
	add_range(s, 0, 20);
	add_range(dropin, 0, 20);
	CHECK(same(s, dropin));
	destroy(s);
	destroy(dropin);
}

TEST(options_by_default_are_those_of_the_dropin, ANYWHERE)
{
	check_options(FILTER, &filter_defaults, XTC_OK);
	check_options(SKETCH, &sketch_defaults, XTC_OK);
	check_options(FILTER, NULL, XTC_E_INVAL);
	check_options(SKETCH, NULL, XTC_E_INVAL);
}

TEST(options_without_a_size_make_a_filter_that_keeps_its_rate, ANYWHERE)
{
	const uint64_t sizes[] = {1000, 100000}, probes = 100000;
	const uint32_t layouts[] = {0, XTC_BLOOM_BLOCKED, XTC_BLOOM_GROW};
	xtc_bloom_opts_t opts = XTC_BLOOM_OPTS_INIT;
	struct subject s = unmade(FILTER);

	EACH (flags, layouts) {
		opts.flags = *flags;
		check_placing(FILTER, &opts, XTC_E_INVAL);
		CHECK_OK(create_from(&opts, &s));
		CHECK_EQ(filter_info(s.filter).flags, *flags | XTC_BLOOM_GROW);
		EACH (n, sizes) {
			add_integers(s, 0, *n);
			CHECK_EQ(integer_hits(s.filter, 0, *n), *n);
			CHECK_RANGE(integer_hits(s.filter, ABSENT, ABSENT + probes), 0,
			            0.01 * probes);
		}
		destroy(s);
	}
	opts.flags = XTC_PROB_CONCURRENT;
	check_options(FILTER, &opts, XTC_E_INVAL);
}

/* Even a struct that claims less holds its size. */
static size_t bytes_held(size_t size)
{
	return size < sizeof(size) ? sizeof(size) : size;
}

/*
 * Release 1.0 had `first` bytes, and this one has `known`. Each struct ends at a guard page, so
 * nothing past its stated size can be read.
 */
static void check_option_sizes(enum kind kind, const void *defaults, size_t first, size_t known)
{
	struct guarded pages = guarded_map(1024);
	size_t opts[64] = {0};

	memcpy(opts, defaults, known);
	for (size_t size = 0; size <= sizeof(opts); size += size < 2 * known ? 1 : 64) {
		note("size %zu", size);
		opts[0] = size;
		uint8_t *placed = guarded_place(pages, opts, bytes_held(size));
		check_options(kind, placed, size < first ? XTC_E_INVAL : XTC_OK);
		/* Part of a field is no field that the library knows. */
		const size_t whole = size < known ? size - size % sizeof(size_t) : known;
		for (size_t i = whole; size >= first && i < size; i += 7) {
			placed[i] = 1;
			check_options(kind, placed, XTC_E_VERSION);
			placed[i] = 0;
		}
	}
	opts[0] = SIZE_MAX;
	check_options(kind, opts, XTC_E_INVAL);
	guarded_unmap(pages);
}

TEST(options_may_be_longer_only_by_zeros, ANYWHERE)
{
	xtc_hll_opts_t reserved = sketch_defaults;

	check_option_sizes(FILTER, &filter_defaults, offsetof(xtc_bloom_opts_t, allocator),
	                   sizeof(filter_defaults));
	check_option_sizes(SKETCH, &sketch_defaults, offsetof(xtc_hll_opts_t, allocator),
	                   sizeof(sketch_defaults));
	reserved.reserved = 1;
	check_options(SKETCH, &reserved, XTC_E_VERSION);
}

static void check_refused(struct variant v, int code)
{
	struct subject out = unmade(v.kind);

	note("flags %#x, hash %u, %zu keys at %g, precision %d", v.flags, v.hash, v.capacity,
	     v.rate, v.precision);
	CHECK_EQ(create_ex(v, &out), code);
	CHECK(out.handle == UNTOUCHED);
}

#define CHECK_REFUSED_WITH(v, field, value, code)                                                  \
	do {                                                                                       \
		struct variant changed = v;                                                        \
		changed.field = value;                                                             \
		check_refused(changed, code);                                                      \
	} while (0)

TEST(options_refuse_unknown_flags_and_hashes, ANYWHERE)
{
	const uint32_t hashes[] = {XTC_PROB_HASH_FNV1A + 1, 256, 256 + XTC_PROB_HASH_XXH3,
	                           UINT32_MAX};

	EACH_VARIANT (v, BOTH | ONE_HASH) {
		const uint32_t own =
		    v.kind == FILTER ? XTC_BLOOM_BLOCKED | XTC_BLOOM_GROW : XTC_HLL_SPARSE;
		for (uint32_t flag = XTC_PROB_CONCURRENT << 1; flag != 0; flag <<= 1)
			if (!(flag & own))
				CHECK_REFUSED_WITH(v, flags, v.flags | flag, XTC_E_INVAL);
		EACH (hash, hashes)
			CHECK_REFUSED_WITH(v, hash, *hash, XTC_E_INVAL);
	}
	check_refused(usual(SKETCH, XTC_HLL_SPARSE | XTC_PROB_CONCURRENT), XTC_E_INVAL);
	check_refused(usual(FILTER, XTC_BLOOM_GROW | XTC_PROB_CONCURRENT), XTC_E_INVAL);
}

TEST(options_refuse_impossible_sizes, ANYWHERE)
{
	const double rates[] = {0, 1, 2, -1, NAN};
	const int precisions[] = {-1, 0, 3, 19, 256 + 14};

	EACH_VARIANT (v, FILTER | GROWING | ONE_HASH) {
		EACH (rate, rates)
			CHECK_REFUSED_WITH(v, rate, *rate, XTC_E_INVAL);
		if (!(v.flags & XTC_BLOOM_FINGERPRINTS))
			CHECK_REFUSED_WITH(v, capacity, SIZE_MAX, XTC_E_NOMEM);
		if (v.flags & XTC_BLOOM_BLOCKED)
			CHECK_REFUSED_WITH(v, rate, 1e-300, XTC_E_NOMEM);
	}
	EACH_VARIANT (v, SKETCH | ONE_HASH)
		EACH (precision, precisions)
			CHECK_REFUSED_WITH(v, precision, *precision, XTC_E_INVAL);
}

TEST(options_of_hash_and_seed_each_move_the_keys, ANYWHERE)
{
	enum {
		HEADER = 64,
		CHECKSUM = 8
	};

	EACH_VARIANT (v, BOTH) {
		struct subject s = holding(v, 0, 2000);
		struct bytes own = exported(s);
		struct variant others[] = {v, v, v};
		others[0].hash = v.hash % XTC_PROB_HASH_FNV1A + 1;
		others[1].seed ^= 1;
		others[2].seed ^= UINT64_C(1) << 63;
		EACH (other, others) {
			struct subject t = holding(*other, 0, 2000);
			struct bytes theirs = exported(t);
			note("change %td", other - others);
			CHECK_EQ(theirs.len, own.len);
			CHECK(memcmp(own.data + HEADER, theirs.data + HEADER,
			             own.len - HEADER - CHECKSUM));
			free(theirs.data);
			destroy(t);
		}
		free(own.data);
		destroy(s);
	}
}

union output {
	size_t size;
	uint8_t bytes[160];
};

static int describe(struct subject s, void *info)
{
	return s.kind == FILTER ? xtc_bloom_info(s.filter, info) : xtc_hll_info(s.sketch, info);
}

static int peek(struct subject s, void *opts)
{
	struct bytes stored = exported(s);
	int code = s.kind == FILTER ? xtc_bloom_peek(stored.data, stored.len, opts)
	                            : xtc_hll_peek(stored.data, stored.len, opts);

	free(stored.data);
	return code;
}

/* As check_option_sizes. Only whole fields within the first `known` bytes may be written. */
static void check_output_sizes(int (*fill_in)(struct subject, void *), struct subject s,
                               size_t first, size_t known)
{
	struct guarded pages = guarded_map(sizeof(union output));
	union output full = {known}, before;

	CHECK_OK(fill_in(s, &full));
	memset(&before, 0x5a, sizeof(before));
	for (before.size = 0; before.size <= sizeof(before); before.size++) {
		const size_t size = before.size, word = sizeof(size);
		uint8_t *placed = guarded_place(pages, &before, bytes_held(size));
		union output due = before;
		note("size %zu", size);
		CHECK_EQ(fill_in(s, placed), size < first ? XTC_E_INVAL : XTC_OK);
		if (size >= first)
			memcpy(due.bytes + word, full.bytes + word,
			       (size < known ? size - size % word : known) - word);
		CHECK(memcmp(placed, due.bytes, bytes_held(size)) == 0);
	}
	/* Release 1.0 takes any size that is not too small. */
	before.size = SIZE_MAX;
	CHECK_OK(fill_in(s, &before));
	CHECK(before.size == SIZE_MAX);
	CHECK(memcmp(before.bytes + sizeof(size_t), full.bytes + sizeof(size_t),
	             known - sizeof(size_t)) == 0);
	guarded_unmap(pages);
}

TEST(options_for_info_may_be_longer_but_not_shorter, ANYWHERE)
{
	EACH_VARIANT (v, BOTH | GROWING | ONE_HASH) {
		struct subject s = holding(v, 0, 10);
		if (v.kind == FILTER)
			check_output_sizes(describe, s,
			                   offsetof(xtc_bloom_info_t, reserved) + sizeof(uint32_t),
			                   sizeof(xtc_bloom_info_t));
		else
			check_output_sizes(describe, s,
			                   offsetof(xtc_hll_info_t, exact) + sizeof(uint32_t),
			                   sizeof(xtc_hll_info_t));
		destroy(s);
	}
}

TEST(options_from_a_peek_keep_their_size_and_allocator, ANYWHERE)
{
	EACH_VARIANT (v, BOTH | GROWING | ONE_HASH) {
		struct subject s = holding(v, 0, 10);
		const size_t size = v.kind == FILTER ? offsetof(xtc_bloom_opts_t, allocator)
		                                     : offsetof(xtc_hll_opts_t, allocator);
		check_output_sizes(peek, s, size, size);
		destroy(s);
	}
}
