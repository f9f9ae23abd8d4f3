/* A sparse sketch is small, agrees with a plain one, and owns up to a key that it lost. */
#include <math.h>

#include "support/heap.h"
#include "support/subject.h"

static struct variant sparse(int precision)
{
	struct variant v = usual(SKETCH, XTC_HLL_SPARSE);

	v.precision = precision;
	return v;
}

/* A table of 4-byte tokens that doubles takes 5 to 11 bytes per key, as it is fuller or emptier. */
TEST(sparse_memory_follows_the_keys, ANYWHERE)
{
	for (int precision = 4; precision <= 18; precision++) {
		struct subject s = empty(sparse(precision));
		const uint64_t m = 1 << precision, most = m / 2 + 200;

		CHECK_RANGE(sketch_info(s.sketch).bytes, 1, 64);
		for (uint64_t n = 1; n <= most; n += 1 + n / 64) {
			note("precision %d, %u keys", precision, (unsigned)n);
			add_range(s, sketch_info(s.sketch).additions, n);
			uint64_t bytes = sketch_info(s.sketch).bytes;
			CHECK_RANGE(bytes, 1, 96 + 11 * n);
			CHECK_RANGE(bytes, 1, 1.25 * m + 1024);
		}
		clear(s);
		CHECK_RANGE(sketch_info(s.sketch).bytes, 1, 64);
		destroy(s);
	}
}

TEST(sparse_agrees_with_plain_at_every_size, ANYWHERE)
{
	EACH_VARIANT (v, SKETCH) {
		if (v.flags != 0)
			continue;
		v.precision = 10;
		struct subject plain = empty(v), converted = empty(v);
		v.flags = XTC_HLL_SPARSE;
		struct subject s = empty(v);
		for (uint64_t n = 1; n <= 400; n++) {
			note("%u keys", (unsigned)n);
			add_range(plain, n - 1, n);
			add_range(s, n - 1, n);
			clear(converted);
			CHECK_OK(merge(converted, s));
			CHECK(same(converted, plain));
			if (n > 1024 / 4)
				CHECK_EQ(xtc_hll_count(s.sketch), xtc_hll_count(plain.sketch));
		}
		destroy(plain);
		destroy(converted);
		destroy(s);
	}
}

/* Two keys share a token with a chance of 1 in 3 * 2^26. */
TEST(sparse_is_nearly_exact_while_it_has_tokens, ANYWHERE)
{
	struct subject s = empty(sparse(18));

	for (uint64_t n = 1024; n <= 65536; n += 1024) {
		double margin = 1 + 4 * sqrt(n * n / 2 / (3 * 0x1p26));
		add_range(s, n - 1024, n);
		CHECK_RANGE(xtc_hll_count(s.sketch), n - margin, n + margin);
	}
	destroy(s);
}

TEST(sparse_turns_dense_under_10000_merges_of_one_key, ANYWHERE)
{
	const struct variant v = sparse(12);
	struct subject all = empty(v);

	for (uint64_t i = 0; i < 10000; i++) {
		struct subject one = holding(v, i, i + 1);
		CHECK_OK(merge(all, one));
		CHECK_RANGE(export_size(all), 1, 4096 + 96);
		CHECK_RANGE(sketch_info(all.sketch).bytes, 1, 1.25 * 4096 + 1024);
		destroy(one);
	}
	CHECK(holds(all, v, 0, 10000));
	destroy(all);
}

static void check_owns_up(struct subject lossy, struct variant v)
{
	struct subject out = unmade(SKETCH), other = holding(v, 0, 3);
	const xtc_hll_t *h = lossy.sketch;
	xtc_prob_estimate_t estimate = {-1, -1, -1};
	uint8_t buffer[5000];
	size_t written = 7;
	const int codes[] = {
	    xtc_hll_estimate(h, XTC_HLL_BEST, &estimate),
	    xtc_hll_intersection(h, other.sketch, &estimate),
	    xtc_hll_intersection(other.sketch, h, &estimate),
	    xtc_hll_fold(h, 8, &out.sketch),
	    xtc_hll_merge_many(other.sketch, &h, 1, 2),
	    merge(other, lossy),
	    copy(lossy, &out),
	    export_to(lossy, buffer, sizeof(buffer), &written),
	    save(lossy, "never"),
	};

	EACH (code, codes)
		CHECK_EQ(*code, XTC_E_NOMEM);
	CHECK_EQ(load("never", &out), XTC_E_NOTFOUND);
	CHECK(out.handle == UNTOUCHED && estimate.value == -1 && written == 7);
	CHECK(holds(other, v, 0, 3) && export_size(lossy) > 0);
	CHECK_EQ(sketch_info(h).precision, v.precision);
	destroy(other);
}

TEST(sparse_remembers_a_failure_to_grow_until_cleared, UNINSTRUMENTED)
{
	void (*const adders[])(struct subject, uint64_t, uint64_t) = {add_range, add_integers};
	const struct variant v = sparse(12);

	enter_scratch();
	heap_watch();
	EACH (add_keys, adders) {
		struct subject s = empty(v);
		size_t before = heap.requests;
		(*add_keys)(s, 0, 2000);
		const size_t growths = heap.requests - before;
		CHECK(growths > 0);
		destroy(s);

		for (size_t nth = 1; nth <= growths; nth++) {
			note("growth %zu", nth);
			s = empty(v);
			heap_refuse(nth);
			(*add_keys)(s, 0, 2000);
			CHECK(heap.requests >= heap.refusal);
			check_owns_up(s, v);
			clear(s);
			add_range(s, 0, 2000);
			CHECK(holds(s, v, 0, 2000));
			destroy(s);
			CHECK_EQ(heap.blocks, 0);
		}
	}
}

TEST(sparse_fails_the_column_that_lost_a_key, UNINSTRUMENTED)
{
	static uint64_t keys[2000];
	const struct variant v = sparse(12);
	xtc_prob_column_t column = XTC_PROB_COLUMN_INIT;
	size_t nth = 0;

	for (size_t i = 0; i < LENGTH(keys); i++)
		keys[i] = i;
	column.shape = XTC_PROB_FIXED;
	column.width = sizeof(*keys);
	column.data = keys;
	column.n = LENGTH(keys);
	enter_scratch();
	heap_watch();
	for (bool refused = true; refused;) {
		struct subject s = empty(v);

		heap_refuse(++nth);
		const int code = xtc_hll_add_column(s.sketch, &column);
		refused = heap.requests >= heap.refusal;
		CHECK_EQ(code, refused ? XTC_E_NOMEM : XTC_OK);
		/* The other rows went in: four standard errors at this precision are 3.5%. */
		CHECK_RANGE(xtc_hll_count(s.sketch), 1930, 2070);
		if (refused) {
			CHECK_OK(xtc_hll_add_column(s.sketch, &column));
			check_owns_up(s, v);
		}
		destroy(s);
	}
	CHECK(nth > 5);
}
