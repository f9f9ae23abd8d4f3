/* The life of a handle, on every variant. */
#include "support/process.h"
#include "support/subject.h"

TEST(handle_that_is_null_is_refused_or_ignored, ANYWHERE)
{
	const xtc_prob_key_t key = {"key", 3};

	enter_scratch();
	EACH_VARIANT (v, BOTH | ONE_HASH) {
		struct subject none = {.kind = v.kind}, out = unmade(v.kind), s = holding(v, 0, 10);
		uint8_t buffer[5000];
		size_t written = 7;

		clear(none);
		add_hash(none, 1);
		add_many(none, &key, 1);
		add_fixed(none, key.data, key.len, 1);
		CHECK_EQ(export_size(none), 0);
		CHECK_EQ(copy(none, &out), XTC_E_INVAL);
		CHECK_EQ(merge(none, s), XTC_E_INVAL);
		CHECK_EQ(merge(s, none), XTC_E_INVAL);
		CHECK_EQ(export_to(none, buffer, sizeof(buffer), &written), XTC_E_INVAL);
		CHECK_EQ(save(none, "never"), XTC_E_INVAL);
		CHECK_EQ(load("never", &out), XTC_E_NOTFOUND);
		CHECK(out.handle == UNTOUCHED && written == 7 && holds(s, v, 0, 10));
		destroy(s);
	}
}

TEST(handle_or_output_of_a_filter_is_null, ANYWHERE)
{
	struct subject s = holding(usual(FILTER, 0), 0, 10);
	struct bytes stored = exported(s);
	const xtc_bloom_opts_t opts = XTC_BLOOM_OPTS_INIT;
	xtc_bloom_info_t info = XTC_BLOOM_INFO_INIT;

	CHECK_EQ(xtc_bloom_test_and_add(NULL, "1", 1), 0);
	CHECK_EQ(xtc_bloom_maybe_contains_hash(NULL, 1), 0);
	CHECK_EQ(xtc_bloom_maybe_contains_many(NULL, &(xtc_prob_key_t){"1", 1}, 1, NULL), 0);
	CHECK_EQ(xtc_bloom_maybe_contains_fixed(NULL, "1", 1, 1, NULL), 0);
	const int codes[] = {
	    xtc_bloom_create_ex(&opts, NULL),
	    xtc_bloom_copy(s.filter, NULL),
	    xtc_bloom_intersect(s.filter, NULL),
	    xtc_bloom_intersect(NULL, s.filter),
	    xtc_bloom_info(NULL, &info),
	    xtc_bloom_info(s.filter, NULL),
	    xtc_bloom_import(stored.data, stored.len, NULL),
	    xtc_bloom_load("Makefile.missing", NULL),
	};
	EACH (code, codes)
		CHECK_EQ(*code, XTC_E_INVAL);
	CHECK(exports(s, stored));
	destroy(s);
	free(stored.data);
}

TEST(handle_or_output_of_a_sketch_is_null, ANYWHERE)
{
	struct subject s = holding(usual(SKETCH, 0), 0, 10);
	const xtc_hll_t *h = s.sketch;
	xtc_hll_t *out = UNTOUCHED;
	struct bytes stored = exported(s);
	xtc_prob_estimate_t estimate = {-1, -1, -1};
	const int codes[] = {
	    xtc_hll_create_ex(&(xtc_hll_opts_t)XTC_HLL_OPTS_INIT, NULL),
	    xtc_hll_copy(h, NULL),
	    xtc_hll_estimate(NULL, XTC_HLL_BEST, &estimate),
	    xtc_hll_estimate(h, XTC_HLL_BEST, NULL),
	    xtc_hll_intersection(NULL, h, &estimate),
	    xtc_hll_intersection(h, NULL, &estimate),
	    xtc_hll_intersection(h, h, NULL),
	    xtc_hll_fold(NULL, 4, &out),
	    xtc_hll_fold(h, 4, NULL),
	    xtc_hll_merge_many(NULL, &h, 1, 1),
	    xtc_hll_merge_many(s.sketch, NULL, 1, 1),
	    xtc_hll_info(NULL, &(xtc_hll_info_t)XTC_HLL_INFO_INIT),
	    xtc_hll_info(h, NULL),
	    xtc_hll_import(stored.data, stored.len, NULL),
	    xtc_hll_load("Makefile.missing", NULL),
	};

	EACH (code, codes) {
		note("call %td", code - codes);
		CHECK_EQ(*code, XTC_E_INVAL);
	}
	CHECK(out == UNTOUCHED && estimate.value == -1 && exports(s, stored));
	free(stored.data);
	destroy(s);
}

TEST(handle_state_ignores_the_order_of_adds, ANYWHERE)
{
	EACH_VARIANT (v, BOTH) {
		EACH (n, fills) {
			struct subject backwards = empty(v);
			for (uint64_t i = *n; i > 0; i--)
				add_range(backwards, i - 1, i);
			note("%u keys", (unsigned)*n);
			CHECK(holds(backwards, v, 0, *n));
			destroy(backwards);
		}
	}
}

TEST(handle_copy_is_equal_and_independent, ANYWHERE)
{
	EACH_VARIANT (v, BOTH | GROWING) {
		EACH (n, fills) {
			struct subject s = holding(v, 0, *n), twin = unmade(v.kind);
			note("%u keys", (unsigned)*n);
			CHECK_OK(copy(s, &twin));
			CHECK(same(twin, s));
			add_range(s, ABSENT, ABSENT + 30);
			destroy(s);
			add_range(twin, *n, *n + 70);
			CHECK(holds(twin, v, 0, *n + 70));
			destroy(twin);
		}
	}
}

TEST(handle_is_as_new_after_clear, ANYWHERE)
{
	EACH_VARIANT (v, BOTH | GROWING) {
		struct subject s = holding(v, ABSENT, ABSENT + 5000);
		EACH (n, fills) {
			note("%u keys", (unsigned)*n);
			clear(s);
			add_range(s, *n, 2 * *n);
			CHECK(holds(s, v, *n, 2 * *n));
		}
		destroy(s);
	}
}

TEST(handle_answers_test_and_add_as_a_lookup_before_it, ANYWHERE)
{
	EACH_VARIANT (v, FILTER | GROWING) {
		struct subject s = empty(v);
		/* Overfilled, so that some new keys look old. */
		for (uint64_t i = 0; i < 3 * v.capacity; i++) {
			xtc_prob_key_t key = decimal(i);
			int before = xtc_bloom_maybe_contains(s.filter, key.data, key.len);
			CHECK_EQ(xtc_bloom_test_and_add(s.filter, key.data, key.len), before);
			CHECK_EQ(xtc_bloom_test_and_add(s.filter, key.data, key.len), 1);
		}
		CHECK(holds(s, v, 0, 3 * v.capacity));
		destroy(s);
	}
}

static struct variant travelling_variant;
static struct subject traveller;

static void make_traveller(unsigned thread)
{
	traveller = holding(travelling_variant, thread, 50);
}

static void finish_traveller(unsigned thread)
{
	add_range(traveller, 500, 2000);
	CHECK(holds(traveller, travelling_variant, thread, 2000));
	destroy(traveller);
}

TEST(handle_moves_between_threads, ANYWHERE)
{
	EACH_VARIANT (v, BOTH | GROWING | ONE_HASH) {
		travelling_variant = v;
		run_threads(1, make_traveller);
		add_range(traveller, 50, 500);
		run_threads(1, finish_traveller);
	}
}
