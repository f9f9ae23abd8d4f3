/* The packed form: small, the same for the same keys, and read back with nothing lost. */
#include "support/guard.h"
#include "support/subject.h"

enum {
	EXPORT_HEADER = 64,
	EXPORT_CHECKSUM = 8
};

/* Compares the payloads of their exports, which leave out the flags and additions. */
static bool same_contents(struct subject a, struct subject b)
{
	struct bytes x = exported(a), y = exported(b);
	const size_t payload = x.len - EXPORT_HEADER - EXPORT_CHECKSUM;
	const bool equal =
	    x.len == y.len && memcmp(x.data + EXPORT_HEADER, y.data + EXPORT_HEADER, payload) == 0;

	free(x.data);
	free(y.data);
	return equal;
}

static bool packs_to(struct subject s, struct bytes want)
{
	struct bytes got = packed(s.sketch);
	const bool equal = same_bytes(got, want);

	free(got.data);
	return equal;
}

static void check_comes_back(struct variant v, uint64_t keys, bool from_file)
{
	struct subject s = empty(v), back = unmade(SKETCH);

	note("%llu keys at precision %d", (unsigned long long)keys, v.precision);
	add_integers(s, 0, keys);
	struct bytes stored = packed(s.sketch);
	if (from_file)
		write_file("packed", stored.data, stored.len);
	CHECK_OK(from_file ? load("packed", &back) : import(stored.data, stored.len, &back));

	const xtc_hll_info_t info = sketch_info(back.sketch);
	const uint64_t sparse_limit = v.flags == XTC_HLL_SPARSE ? (1u << v.precision) / 4 : 0;
	CHECK_EQ(info.precision, v.precision);
	CHECK_EQ(info.hash, sketch_info(s.sketch).hash);
	CHECK_EQ(info.seed, v.seed);
	CHECK_EQ(info.additions, 0);
	CHECK_EQ(info.flags, keys <= 100 || keys <= sparse_limit ? XTC_HLL_SPARSE : 0);
	CHECK_EQ(xtc_hll_count(back.sketch), xtc_hll_count(s.sketch));
	CHECK(same_contents(back, s));
	CHECK(packs_to(back, stored));
	CHECK(stored.len < export_size(s));
	free(stored.data);
	destroy(back);
	destroy(s);
}

TEST(packed_sketch_comes_back_with_every_hash, ANYWHERE)
{
	EACH_VARIANT (v, SKETCH)
		EACH (n, fills)
			check_comes_back(v, *n, false);
}

TEST(packed_file_comes_back_at_every_precision, HEAVY)
{
	enter_scratch();
	EACH_VARIANT (v, SKETCH | ONE_HASH)
		for (v.precision = 4; v.precision <= 18; v.precision++) {
			const uint64_t m = UINT64_C(1) << v.precision;
			const uint64_t counts[] = {0, 5, 101, m / 4, m / 3, 6 * m};

			EACH (n, counts)
				check_comes_back(v, *n, true);
		}
}

TEST(packed_bytes_ignore_order_repeats_and_merges, ANYWHERE)
{
	EACH_VARIANT (v, SKETCH | ONE_HASH)
		EACH (n, fills) {
			struct subject plain = holding(v, 0, *n), mixed = holding(v, *n / 2, *n),
			               part = holding(v, 0, *n - *n / 4);
			struct bytes want = packed(plain.sketch), piece = packed(part.sketch);

			note("%llu keys", (unsigned long long)*n);
			CHECK_OK(xtc_hll_merge_bytes(mixed.sketch, piece.data, piece.len));
			CHECK(packs_to(mixed, want));
			CHECK_OK(merge(mixed, part));
			add_range(mixed, *n / 3, *n);
			CHECK(packs_to(mixed, want));
			free(want.data);
			free(piece.data);
			destroy(plain);
			destroy(mixed);
			destroy(part);
		}
}

static size_t packed_size(struct subject s)
{
	struct bytes stored = packed(s.sketch);

	free(stored.data);
	return stored.len;
}

TEST(packed_sizes_at_precision_14, HEAVY)
{
	const struct {
		uint32_t flags;
		uint64_t keys;
		size_t most;
	} limits[] = {{0, 0, 10},      {0, 3, 22},      {0, 100, 310}, {XTC_HLL_SPARSE, 1000, 2550},
	              {0, 1000, 1050}, {0, 10000, 4900}};
	struct variant v = {SKETCH, .precision = 14};

	EACH (limit, limits)
		for (uint64_t first = 0; first < 20 * 10000; first += 10000) {
			v.flags = limit->flags;
			struct subject s = holding(v, first, first + limit->keys);
			CHECK_RANGE(packed_size(s), 9, limit->most);
			destroy(s);
		}
	struct subject s = empty(v);
	for (uint64_t n = 0; n < 5000000; n += 1000 + n / 30) {
		add_integers(s, n, n + 1000 + n / 30);
		CHECK_RANGE(packed_size(s), 9, 8400);
	}
	destroy(s);
}

TEST(pack_writes_only_what_it_reports, ANYWHERE)
{
	struct guarded pages = guarded_map(10000);

	EACH_VARIANT (v, SKETCH)
		EACH (n, fills) {
			struct subject s = holding(v, 0, *n);
			struct bytes want = packed(s.sketch);
			uint8_t *space = memset(pages.end - want.len, 0xa5, want.len);
			const size_t capacities[] = {want.len, xtc_hll_pack_size(s.sketch),
			                             SIZE_MAX};
			size_t written = 7;

			note("%llu keys", (unsigned long long)*n);
			CHECK_EQ(xtc_hll_pack(s.sketch, space, want.len - 1, &written),
			         XTC_E_RANGE);
			CHECK_EQ(xtc_hll_pack(s.sketch, NULL, 0, &written), XTC_E_RANGE);
			CHECK_EQ(written, 7);
			for (size_t i = 0; i < want.len; i++)
				CHECK_EQ(space[i], 0xa5);
			EACH (capacity, capacities) {
				memset(space, 0xa5, want.len);
				CHECK_OK(xtc_hll_pack(s.sketch, space, *capacity, &written));
				CHECK(same_bytes((struct bytes){space, written}, want));
			}
			free(want.data);
			destroy(s);
		}
	guarded_unmap(pages);
}

TEST(pack_size_of_a_concurrent_sketch_outlasts_adds, ANYWHERE)
{
	struct variant v = usual(SKETCH, XTC_PROB_CONCURRENT);

	for (v.precision = 4; v.precision <= 10; v.precision += 3) {
		struct subject s = empty(v);
		const size_t capacity = xtc_hll_pack_size(s.sketch);

		for (uint64_t n = 0; n < 5000; n += 20) {
			add_range(s, n, n + 20);
			CHECK_RANGE(packed_size(s), 9, capacity);
		}
		destroy(s);
	}
}

TEST(pack_refuses_null_arguments, ANYWHERE)
{
	xtc_hll_t *h = new_sketch(8);
	uint8_t space[64];
	size_t written = 7;

	CHECK_EQ(xtc_hll_pack_size(NULL), 0);
	CHECK_EQ(xtc_hll_pack(NULL, space, sizeof(space), &written), XTC_E_INVAL);
	CHECK_EQ(xtc_hll_pack(h, NULL, sizeof(space), &written), XTC_E_INVAL);
	CHECK_EQ(xtc_hll_pack(h, space, sizeof(space), NULL), XTC_E_INVAL);
	CHECK_EQ(written, 7);
	xtc_hll_destroy(h);
}
